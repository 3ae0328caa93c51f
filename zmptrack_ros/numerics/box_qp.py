"""Minimise ½ xᵀ H x + gᵀ x within bounds, by a primal-dual active-set method."""

import numpy as np

from zmptrack_ros.numerics.jit import Record, inline, kernel, layout
from zmptrack_ros.numerics.simd import dot, load4, store

SIZE = 40
MAX_PASSES = 8

BOX_QP = layout(
    ("count", np.int64),
    ("hessian", np.float64, (SIZE, SIZE)),  # symmetric
    ("gradient", np.float64, SIZE),
    ("low", np.float64, SIZE),
    ("high", np.float64, SIZE),
    ("side", np.int64, SIZE),  # −1 or 1 where held at a bound, else 0: a guess going in, the answer coming out
    ("solution", np.float64, SIZE),
    ("free_count", np.int64),
    ("free", np.int64, SIZE),
    # The free block is Uᵀ D U. Row i holds D_i U_i, and `pivot` 1 / D.
    ("factor", np.float64, (SIZE, SIZE + 4)),
    ("pivot", np.float64, SIZE),
    ("work", np.float64, SIZE + 4),
)


@inline
def _factorise_free_block(qp: Record) -> bool:
    count = qp.free_count
    for i in range(count):
        for j in range(i & ~3, count):
            qp.factor[i, j] = qp.hessian[qp.free[i], qp.free[j]]
    for i in range(count):
        for k in range(i):
            qp.work[k] = qp.factor[k, i] * qp.pivot[k]
        for j in range(i & ~3, count, 4):
            row = load4(qp.factor, (i, j))
            for k in range(i):
                row -= qp.work[k] * load4(qp.factor, (k, j))
            store(qp.factor, (i, j), row)
        if not qp.factor[i, i] > 0.0:
            return False
        qp.pivot[i] = 1.0 / qp.factor[i, i]
    return True


@inline
def _slope(qp: Record, i: int) -> float:
    slope = qp.gradient[i]
    for j in range(0, qp.count, 4):
        slope += dot(load4(qp.hessian, (i, j)), load4(qp.solution, j))
    return slope


@inline
def _solve_free_block(qp: Record) -> None:
    count = qp.free_count
    for i in range(count):
        qp.work[i] = -_slope(qp, qp.free[i])
    for i in range(count):
        scaled = qp.work[i] * qp.pivot[i]
        for j in range(i + 1, count):
            qp.work[j] -= qp.factor[i, j] * scaled
    for i in range(count - 1, -1, -1):
        total = qp.work[i]
        for j in range(i + 1, count):
            total -= qp.factor[i, j] * qp.work[j]
        qp.work[i] = total * qp.pivot[i]
        qp.solution[qp.free[i]] = qp.work[i]


@kernel
def solve_box_qp(qp: Record) -> bool:
    """False if the Hessian is not positive definite. The solution always respects the bounds."""
    for attempt in range(MAX_PASSES):
        qp.free_count = 0
        for i in range(qp.count):
            qp.solution[i] = 0.0 if qp.side[i] == 0 else qp.low[i] if qp.side[i] < 0 else qp.high[i]
            if qp.side[i] == 0:
                qp.free[qp.free_count] = i
                qp.free_count += 1
        if not _factorise_free_block(qp):
            return False
        _solve_free_block(qp)
        settled = True
        for i in range(qp.count):
            side = qp.side[i]
            if side == 0:
                qp.side[i] = int(qp.solution[i] > qp.high[i]) - int(qp.solution[i] < qp.low[i])
            # The last passes only add bounds, so that they cannot cycle.
            elif attempt < MAX_PASSES - 3 and side * _slope(qp, i) > 0.0:
                qp.side[i] = 0
            settled &= side == qp.side[i]
        if settled:
            break
    for i in range(qp.count):
        qp.solution[i] = min(max(qp.solution[i], qp.low[i]), qp.high[i])
    return True
