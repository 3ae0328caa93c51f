"""The centre of mass and the footholds, from the timing of the contacts.

With c the centre of mass, p the ZMP and L the angular momentum per unit mass,

    c_z c̈_xy = (c̈_z + g) (c_xy − p) + (−L̇_y, L̇_x).

The height is solved first. Each horizontal axis is then linear in the path and the footholds together.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter1d

from zmptrack_ros.arrays import Bools, Floats
from zmptrack_ros.motion.synthetic.body import GRAVITY, angular_momentum
from zmptrack_ros.motion.synthetic.least_squares import LeastSquares

WEIGHT_SHIFT = 0.2  # s for a contact to take up or give up its load
EXACT = 1e-4  # the tolerance, in m or m/s, of what must hold
BALLISTIC = 0.02  # m/s², the same for free flight
ZMP_TOLERANCE = 0.02  # m from the middle of a single support; weak ankles allow little more


@dataclass(frozen=True)
class Stance:
    """One limb's stay on the floor. Infinite times mean that it was already there, or stays."""

    side: int
    land: float
    lift: float


class Pendulum:
    """Least-squares problems over a path sampled every `dt`, from a given state to rest.

    The unknowns are the samples, one more beyond each end, and then (horizontally) a foothold per stance.
    """

    def __init__(self, stances: list[Stance], duration: float, dt: float) -> None:
        self.stances, self.dt = stances, dt
        self.times = dt * np.arange(round(duration / dt) + 1, dtype=np.float64)
        count = len(self.times)
        before, self.position, after = (np.eye(count, count + 2 + len(stances), k) for k in range(3))
        self.velocity = (after - before) / (2 * dt)
        self.acceleration = (after - 2 * self.position + before) / dt**2
        self.footholds = np.eye(len(stances), count + 2 + len(stances), count + 2)

    @cached_property
    def _inside(self) -> Floats:
        """(samples, stances): the time to the nearer end of each stance, negative outside it."""
        land, lift = np.array([(stance.land, stance.lift) for stance in self.stances]).T
        return np.round(np.minimum(self.times[:, None] - land, lift - self.times[:, None]), 6)

    @property
    def touching(self) -> Bools:
        return self._inside >= 0

    @cached_property
    def loads(self) -> Floats:
        """Each stance's share of the weight."""
        weights = np.clip(self._inside, 0.0, WEIGHT_SHIFT)
        return weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-12)

    @cached_property
    def supported(self) -> Bools:
        return self.loads.sum(axis=1) > 0.5

    def at(self, time: float) -> Floats:
        """The row that picks the position at the nearest sample."""
        return self.position[round(min(max(time, 0.0), self.times[-1]) / self.dt)]

    def vertical(self, start: Floats, wanted: Floats, ceiling: Floats) -> tuple[Floats, float]:
        """The solution, and its cost, that keeps near a wanted height and under a ceiling.

        `start` is the first height and vertical speed. The floor only pushes.
        """
        problem = self._from(start)
        on = self.supported
        problem.near(self.footholds, 0.0, 1.0)
        problem.near(self.position[-1], wanted[-1], EXACT)
        problem.near(self.position[on], wanted[on], 0.02)
        problem.near(self.acceleration, np.where(on, 0.0, -GRAVITY), np.where(on, 8.0, BALLISTIC))
        problem.near(np.diff(self.acceleration, axis=0) / self.dt, 0.0, 120.0)
        problem.at_least(self.acceleration[on], -0.9 * GRAVITY, 0.3)
        problem.at_most(self.position, ceiling, 0.004)
        return problem.solve()

    def horizontal(self, start: Floats, vertical: Floats, moment: Floats | float = 0.0) -> LeastSquares:
        """The dynamics of one axis. The caller adds where the footholds may be, and solves.

        `moment` is that axis's column of `moments`.
        """
        height = np.maximum(self.position @ vertical, 0.2)
        stiffness = np.maximum(self.acceleration @ vertical + GRAVITY, 0.0) * self.supported / height
        lever = self.position - self.loads @ self.footholds
        # On two supports the ZMP has the room between them too.
        room = ZMP_TOLERANCE * (1 + 3 * (1 - np.sum(self.loads**2, axis=1)))
        problem = self._from(start)
        problem.near(self.acceleration - stiffness[:, None] * lever, moment / height, room * stiffness + BALLISTIC)
        problem.near(lever[-1], 0.0, EXACT)
        return problem

    def moments(self, positions: Floats) -> Floats:
        """(samples, 2): what swinging the limbs and turning the body ask of the floor, −L̇_y and L̇_x."""
        momentum = angular_momentum(positions, self.dt)
        rate = gaussian_filter1d(momentum, 0.04 / self.dt, axis=0, order=1, mode="nearest") / self.dt
        return self.supported[:, None] * np.column_stack([-rate[:, 1], rate[:, 0]])

    def _from(self, start: Floats) -> LeastSquares:
        problem = LeastSquares(self.position.shape[1])
        problem.near(np.array([self.position[0], self.velocity[0]]), start, EXACT)
        problem.near(self.velocity[-1], 0.0, EXACT)
        return problem
