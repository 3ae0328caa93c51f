"""Footholds chosen on line, from a velocity command and the measured capture point.

The model is a pendulum with a share κ of each leg's swing counted against it. With c the centre of mass, L the
angular momentum about it per unit mass and f the feet, y = c + κ (2c − Σf) has the rate ċ + (L_y, −L_x) / z_c,
and is a plain pendulum of height (1 + 2κ) z_c over the point p + κ (2p − Σf).

Its capture point is linear in the footholds. A small QP takes the next steps as near to the commanded ones as
agrees with the measured capture point, and the landing is brought forward when that is not near enough.
"""

from dataclasses import dataclass, replace

import daqp
import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.walking.biped import Biped
from zmptrack_ros.walking.pendulum import Pendulum
from zmptrack_ros.walking.poses import YAW, heading, outward
from zmptrack_ros.walking.swing import SETTLING
from zmptrack_ros.walking.timeline import Timeline, eased

FREE_STEPS = 3  # that may differ from the commanded ones
ANKLE, MISS = 30.0, 300.0  # costs per m², against 1 for a step's change
ROOM = 0.6  # the share of the ankle's reach that a plan may use
FOOT_ACCELERATION = 50.0  # m/s², to change where a swinging foot goes


@dataclass(frozen=True)
class Plan:
    timeline: Timeline
    shift: Floats  # of the ZMP from the ankle, until the next landing
    cost: float = 0.0


class Placement:
    def __init__(self, biped: Biped) -> None:
        self.biped, self.share = biped, biped.swing_share
        self.pendulum = Pendulum((1 + 2 * self.share) * biped.pendulum.height, biped.gravity)

    def state(self, feet: Floats, momentum: Floats) -> Floats:
        """y and its rate, in x and y, from what `Biped.observe` gives."""
        com, velocity, spin = momentum[:, :2]
        position = com + self.share * (2 * com - feet[:, :2].sum(axis=0))
        return np.array([position, velocity + spin[::-1] * (1, -1) / self.biped.pendulum.height])

    def supports(self, points: Floats, shift: Floats) -> Floats:
        """The model's support at each knot of a timeline over these footholds."""
        sums = np.repeat(points[:-1] + points[1:], 2, axis=0)
        zmp = np.vstack([points[:1], np.repeat(points[1:-1], 2, axis=0), points[-1:]])
        zmp[1:3] += shift
        return zmp + self.share * (2 * zmp - sums)

    def place(self, timeline: Timeline, time: float, capture_point: Floats, aim: Floats | None) -> Plan:
        """The best change to a timeline's footholds. `aim` is where the swinging foot has been heading."""
        poses, style = timeline.footsteps.poses, timeline.style
        # Each unknown is a vector in the heading of its feet: the shift, then the steps.
        later = (np.arange(len(poses))[:, None] >= np.arange(2, FREE_STEPS + 2)).astype(float)
        columns = np.column_stack([poses[:, :2], np.zeros(len(poses)), later])
        supports = self.supports(columns, np.eye(columns.shape[1])[2])
        motion = self.pendulum.bounded_motion(eased(timeline.knots, supports), np.array([time]))
        gains = self.pendulum.capture_point(*motion)[0]
        yaws = poses[1 : FREE_STEPS + 2, YAW]
        frames = np.array([heading(yaw) for yaw in (yaws[0], *(yaws[:-1] + yaws[1:]) / 2)])
        effect, error = np.hstack(list(gains[2:, None, None] * frames)), capture_point - gains[:2]

        steps = np.einsum("ki,kij->kj", np.diff(poses[1 : FREE_STEPS + 2, :2], axis=0), frames[1:])
        sides = outward(timeline.footsteps.first) * (-1) ** np.arange(FREE_STEPS)
        across = np.sort(np.outer(sides, (style.narrowest, style.widest)))
        low = np.column_stack([np.full(FREE_STEPS, -style.longest), across[:, 0]]) - steps
        high = np.column_stack([np.full(FREE_STEPS, style.longest), across[:, 1]]) - steps
        if aim is not None:
            lift, landing = timeline.knots[1:3]
            leeway = FOOT_ACCELERATION * max(landing - SETTLING * (landing - lift) - time, 0.0) ** 2 / 4
            held = (aim - poses[2, :2]) @ frames[1]
            low[0], high[0] = np.clip([low[0], high[0]], held - leeway, held + leeway)
        low, high = (
            np.r_[ROOM * reach, bound.ravel()] for reach, bound in zip(self.biped.reach, (low, high), strict=True)
        )

        weights = np.r_[ANKLE, ANKLE, np.ones(2 * FREE_STEPS)]
        hessian, gradient = np.diag(weights) + MISS * effect.T @ effect, -MISS * error @ effect
        changes = daqp.solve(hessian, gradient, np.zeros((0, len(weights))), high, low)[0]
        cost = weights @ changes**2 + MISS * np.sum((effect @ changes - error) ** 2)
        moves, poses = np.einsum("kij,kj->ki", frames, changes.reshape(-1, 2)), poses.copy()
        poses[:, :2] += later @ moves[1:]
        return Plan(replace(timeline, footsteps=replace(timeline.footsteps, poses=poses)), moves[0], float(cost))
