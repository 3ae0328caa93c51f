"""iLQG's backward sweep, with control limits.

The state's last padding entry is read as the constant 1. Gradients are then the last row of the
Hessians, the feed-forward step is the last column of the gain, and the same products serve for both.
Positions follow from the new velocities, so only the velocity rows G = ∂v'/∂z enter those products.
"""

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.dynamics.derivatives import differentiate
from zmptrack_ros.dynamics.knot import STATE, WIDTH, padded, stride, width
from zmptrack_ros.numerics.box_qp import BOX_QP, solve_box_qp
from zmptrack_ros.numerics.dense import add_lower_product, add_product, add_row, clear_row, copy_row, scale_row
from zmptrack_ros.numerics.jit import Record, inline, kernel, layout
from zmptrack_ros.numerics.simd import Vec, load3, load4, store, vector
from zmptrack_ros.numerics.spatial import exp, rotated
from zmptrack_ros.planners.rollout import cost_at
from zmptrack_ros.robot.features import MAX_JOINTS
from zmptrack_ros.robot.tree import LINKS

SWEEP = layout(
    ("value", np.float32, (STATE, STATE)),  # half the cost-to-go's Hessian
    ("value_vv", np.float32, (LINKS, LINKS)),
    ("value_vq", np.float32, (LINKS, LINKS)),
    ("product", np.float32, (LINKS, WIDTH)),
    ("coupling", np.float32, (MAX_JOINTS, STATE)),  # Q_ux
    ("qp", BOX_QP),
)


@inline
def _turn_root(value: Floats, size: int, rotation: Vec) -> None:
    """Re-express the root's rotation, as δθ = R δθ_new."""
    x, y, z = (
        rotated(rotation, vector((1, 0, 0))),
        rotated(rotation, vector((0, 1, 0))),
        rotated(rotation, vector((0, 0, 1))),
    )
    for j in range(size):
        a, b, c = value[3, j], value[4, j], value[5, j]
        value[3, j], value[4, j] = x[0] * a + x[1] * b + x[2] * c, y[0] * a + y[1] * b + y[2] * c
        value[5, j] = z[0] * a + z[1] * b + z[2] * c
    for i in range(size):
        a, b, c = value[i, 3], value[i, 4], value[i, 5]
        value[i, 3], value[i, 4] = x[0] * a + x[1] * b + x[2] * c, y[0] * a + y[1] * b + y[2] * c
        value[i, 5] = z[0] * a + z[1] * b + z[2] * c


@inline
def _undo_position_step(tree: Record, value: Floats, duration: float, spin: Vec) -> None:
    """From a function of (δq', δv') to one of (δq, δv'). The root's tangent turns during the step."""
    v, half_turn = stride(tree), exp((-0.5 * duration) * spin)
    _turn_root(value, 2 * v, half_turn)
    for link in range(tree.nv):
        add_row(value, v + link, duration, value, link, 2 * v)
    for i in range(2 * v):
        for j in range(0, v, 4):
            store(value, (i, v + j), load4(value, (i, v + j)) + duration * load4(value, (i, j)))
    _turn_root(value, 2 * v, half_turn)


@inline
def _add_cost_to_go(tree: Record, sweep: Record, slopes: Floats, span: float, hessian: Floats) -> None:
    v, columns = stride(tree), width(tree)
    for link in range(v):
        if link < tree.nv:
            scale_row(slopes, link, span, columns)
        else:
            clear_row(slopes, link, columns)
        slopes[link, v + link] += 1.0
        clear_row(sweep.product, link, columns)
        for j in range(0, v, 4):
            store(sweep.value_vv, (link, j), load4(sweep.value, (v + link, v + j)))
            store(sweep.value_vq, (link, j), load4(sweep.value, (v + link, j)))
            store(sweep.product, (link, j), load4(sweep.value, (v + link, j)))
            store(hessian, (link, j), load4(hessian, (link, j)) + load4(sweep.value, (link, j)))
    for link in range(v, padded(v)):
        clear_row(sweep.product, link, columns)
    add_product(sweep.product, sweep.value_vv, slopes, v, v, columns)
    add_lower_product(hessian, slopes, sweep.product, v, columns)
    add_lower_product(hessian, sweep.value_vq, slopes, v, v)


@inline
def _add_gradient(tree: Record, cost: Record) -> None:
    one = 2 * stride(tree) - 1
    add_row(cost.hessian, one, 1.0, cost.gradient, 0, one + 1)
    for row in range(one + 1, width(tree)):
        cost.hessian[row, one] += cost.gradient[0, row]


@inline
def _solve_step(tree: Record, sweep: Record, knot: Record, hessian: Floats, regularisation: float) -> bool:
    qp, u = sweep.qp, 2 * stride(tree)
    qp.count = tree.nv - 6
    for i in range(qp.count):
        for j in range(i + 1):
            qp.hessian[i, j] = qp.hessian[j, i] = hessian[u + i, u + j]
        qp.gradient[i], qp.low[i], qp.high[i] = hessian[u + i, u - 1], -1.0 - knot.control[i], 1.0 - knot.control[i]
        qp.side[i] = int(qp.high[i] < 1e-3 and qp.gradient[i] < 0.0) - int(qp.low[i] > -1e-3 and qp.gradient[i] > 0.0)
    extra = regularisation * tree.strength**2 * knot.span
    for _ in range(8):
        for i in range(qp.count):
            qp.hessian[i, i] += extra
        if solve_box_qp(qp):
            return True
        extra = 10.0 * extra + 1e-3
    return False


@inline
def _solve_gain(tree: Record, sweep: Record, hessian: Floats, gain: Floats) -> None:
    """Controls at a limit get no feedback."""
    qp, u = sweep.qp, 2 * stride(tree)
    for i in range(qp.count):
        copy_row(sweep.coupling, i, hessian, u + i, u)
        clear_row(gain, i, u)
    for i in range(qp.free_count):
        row = qp.free[i]
        add_row(gain, row, -1.0, sweep.coupling, row, u)
        for k in range(i):
            add_row(gain, row, -qp.factor[k, i], gain, qp.free[k], u)
        scale_row(gain, row, qp.pivot[i], u)
    for i in range(qp.free_count - 1, -1, -1):
        for k in range(i + 1, qp.free_count):
            add_row(gain, qp.free[i], -qp.factor[i, k] * qp.pivot[i], gain, qp.free[k], u)
    for i in range(qp.count):
        gain[i, u - 1] = qp.solution[i]


@inline
def _keep_value(size: int, hessian: Floats, value: Floats) -> None:
    for i in range(size):
        for j in range(i + 1):
            value[i, j] = value[j, i] = hessian[i, j]
    value[size - 1, size - 1] = 0.0


@kernel
def sweep_back(problem: Record, sweep: Record, plan: Record, regularisation: float) -> float:
    """New gains for `plan`, whose rollout kept its knots. Returns the fall in cost that a full step promises.

    `regularisation` is a cost on each control's step, per second.
    """
    tree, cost, stage = problem.tree, problem.cost, problem.stage
    size, promise = 2 * stride(tree), 0.0
    stage.linearise = True
    cost_at(problem, problem.knot[problem.steps], problem.steps)
    _add_gradient(tree, cost)
    for k in range(problem.steps - 1, -1, -1):
        _keep_value(size, cost.hessian, sweep.value)
        knot, gain = problem.knot[k], problem.gain[k]
        differentiate(tree, knot, problem.work, stage.slopes)
        cost_at(problem, knot, k)
        _add_gradient(tree, cost)
        _undo_position_step(tree, sweep.value, knot.duration, load3(problem.knot[k + 1].qvel, 3))
        _add_cost_to_go(tree, sweep, stage.slopes.acceleration, knot.span, cost.hessian)
        if not _solve_step(tree, sweep, knot, cost.hessian, regularisation):
            return np.nan
        _solve_gain(tree, sweep, cost.hessian, gain)
        add_lower_product(cost.hessian, gain, sweep.coupling, tree.nv - 6, size)
        plan.gain_index[k] = k
        for i in range(tree.nv - 6):
            promise -= sweep.qp.solution[i] * sweep.qp.gradient[i]
    return promise
