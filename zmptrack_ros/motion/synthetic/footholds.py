"""Where to step, and the path of the centre of mass over those steps. The body faces along x."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.motion.synthetic.body import OUTWARD
from zmptrack_ros.motion.synthetic.feet import SETTLE, X, Y
from zmptrack_ros.motion.synthetic.least_squares import LeastSquares
from zmptrack_ros.motion.synthetic.pendulum import EXACT, Pendulum

STAND_WIDTH = 0.20
STEP_WIDTH = 0.18
NARROWEST = 0.165
# Of a foot from the centre of mass, in x and in y. A trailing foot reaches further, on its toe.
REACH_AHEAD, REACH_BEHIND = (0.38, 0.32), (0.48, 0.32)
SWING_ACCELERATION = 40.0  # m/s² that a swinging foot is steered with at ease


@dataclass(frozen=True)
class Start:
    """The state that a gait begins in. Each array holds the values and then their rates."""

    com: Floats  # (2, 3)
    feet: Floats  # (2, 2, 5): the channels of each foot's track


def place_feet(
    pendulum: Pendulum, start: Start, vertical: Floats, velocity: Floats, moments: Floats
) -> tuple[Floats, float]:
    """Solutions for x and y as columns, and their cost, given the wanted (samples, 2) velocity."""
    solutions, total = [], 0.0
    for axis in (X, Y):
        problem = pendulum.horizontal(start.com[:, axis], vertical, moments[:, axis])
        problem.near(pendulum.velocity, velocity[:, axis], 0.35)
        _continue_feet(problem, pendulum, start, axis)
        _keep_in_reach(problem, pendulum, axis)
        _space_steps(problem, pendulum, axis)
        solution, cost = problem.solve()
        solutions.append(solution)
        total += cost
    return np.column_stack(solutions), total


def _continue_feet(problem: LeastSquares, pendulum: Pendulum, start: Start, axis: int) -> None:
    """A foot that is down stays; one in the air can be steered further the later it lands."""
    sides = [stance.side for stance in pendulum.stances]
    for side, (place, speed) in enumerate(start.feet[:, :, axis].T):
        first = sides.index(side)
        land = pendulum.stances[first].land
        tolerance = SWING_ACCELERATION * land**2 / 6 * np.sqrt(pendulum.dt / land) if land > 0 else EXACT
        problem.near(pendulum.footholds[first], place + speed * max(land, SETTLE / 2) / 2, tolerance)


def _keep_in_reach(problem: LeastSquares, pendulum: Pendulum, axis: int) -> None:
    offsets = np.array(
        [
            foothold - pendulum.at(time)
            for stance, foothold in zip(pendulum.stances, pendulum.footholds, strict=True)
            for time in (stance.land, stance.lift)
            if time > 0
        ]
    )
    problem.near(offsets, 0.0, 0.3)
    problem.at_most(offsets, REACH_AHEAD[axis], 0.01)
    problem.at_least(offsets, -REACH_BEHIND[axis], 0.01)


def _space_steps(problem: LeastSquares, pendulum: Pendulum, axis: int) -> None:
    """Feet keep to their own sides, and are side by side wherever the body stands."""
    for (last, behind), (stance, foothold) in pairwise(zip(pendulum.stances, pendulum.footholds, strict=True)):
        if stance.land <= 0 or stance.side == last.side:
            continue
        gap = OUTWARD[stance.side] * (foothold - behind)
        if last.lift - stance.land > 0.5:
            problem.near(gap, (0.0, STAND_WIDTH)[axis], 1e-3)
        elif axis == Y:
            problem.near(gap, STEP_WIDTH, 0.03)
            problem.at_least(gap, NARROWEST, 2e-3)
