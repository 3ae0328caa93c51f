import numpy as np
import pytest
from scipy.optimize import lsq_linear

from zmptrack_ros.numerics.box_qp import BOX_QP, solve_box_qp
from zmptrack_ros.numerics.jit import record


@pytest.mark.parametrize("seed", range(20))
def test_the_solution_is_that_of_bounded_least_squares(seed):
    random = np.random.default_rng(seed)
    count = random.integers(1, 30)
    matrix, wanted = random.normal(size=(3 * count, count)), 4 * random.normal(size=3 * count)
    low, high = -random.uniform(0.01, 1, count), random.uniform(0.01, 1, count)
    qp = record(BOX_QP, count=count)
    qp.hessian[:count, :count], qp.gradient[:count] = matrix.T @ matrix, -matrix.T @ wanted
    qp.low[:count], qp.high[:count], qp.side[:count] = low, high, random.integers(-1, 2, count)
    assert solve_box_qp(qp)
    np.testing.assert_allclose(qp.solution[:count], lsq_linear(matrix, wanted, (low, high), "bvls").x, atol=1e-8)


def test_an_indefinite_problem_is_refused():
    qp = record(BOX_QP, count=2, low=-1, high=1)
    qp.hessian[:2, :2] = [[1, 2], [2, 1]]
    assert not solve_box_qp(qp)
