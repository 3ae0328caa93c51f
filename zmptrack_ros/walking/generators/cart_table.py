"""The cart-table model, solved for a whole walk at once."""

import numpy as np
from scipy.linalg import solve_banded

from zmptrack_ros.arrays import Floats
from zmptrack_ros.walking.generators.pattern import Pattern, raised
from zmptrack_ros.walking.pendulum import Pendulum
from zmptrack_ros.walking.timeline import DT, Timeline


def solve_cart_table(zmp: Floats, pendulum: Pendulum) -> Floats:
    """The path from rest to rest that has this ZMP: p = x − T_c² ẍ in second differences is tridiagonal."""
    coupling = (pendulum.time_constant / DT) ** 2
    bands = np.tile([[-coupling], [1 + 2 * coupling], [-coupling]], len(zmp))
    bands[1, [0, -1]] -= coupling
    return solve_banded((1, 1), bands, zmp)


def cart_table(timeline: Timeline, pendulum: Pendulum, _reach: Floats) -> Pattern:
    zmp = timeline.zmp(timeline.times)
    return Pattern(timeline, raised(solve_cart_table(zmp, pendulum), pendulum), zmp)
