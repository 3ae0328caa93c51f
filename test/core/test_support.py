import numpy as np
import pytest
from scipy.spatial import ConvexHull
from states import knot_at

from zmptrack_ros.numerics.jit import record
from zmptrack_ros.task.balance import Balance
from zmptrack_ros.task.support import SUPPORT, find_margin, polygon


def wrench_at(point, force):
    return np.r_[np.cross(point, force), force]


@pytest.mark.parametrize("seed", range(30))
def test_the_margin_is_the_distance_to_the_nearest_edge_of_the_grown_hull(seed):
    random = np.random.default_rng(seed)
    points, zmp = random.uniform(-0.2, 0.2, (1 + seed % 9, 2)), random.uniform(-0.2, 0.2, 2)
    support = record(SUPPORT, count=len(points), height=0.1 * (seed % 3))
    support.point[: len(points)] = points
    find_margin(support, wrench_at([*zmp, support.height], [40, -70, 400]))
    edges = ConvexHull(polygon(points)).equations
    np.testing.assert_allclose(support.zmp, zmp, atol=1e-12)
    assert support.margin == pytest.approx(-(edges @ [*zmp, 1]).max(), abs=1e-9)


def test_a_contact_joins_at_2_mm_and_leaves_above_8(robot):
    balance, qpos, wrenches = Balance(robot), robot.model.qpos0.copy(), np.zeros((4, 6))
    lowest = knot_at(robot, qpos, [], []).contact_point[:8, 2].min()
    wrenches[0] = wrench_at([0, 0, 0], [0, 0, 400])
    supported = []
    for height in (0.005, 0.0015, 0.007, 0.009, 0.005):
        qpos[2] = robot.model.qpos0[2] - lowest + height
        balance.update(qpos, wrenches, hands=False)
        supported.append(bool(balance.margin > 0))
    assert supported == [False, True, True, False, False]
