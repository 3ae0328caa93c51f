"""The cost of a knot, and its Gauss-Newton expansion."""

import math

import numpy as np

from zmptrack_ros.dynamics.knot import WIDTH, padded, stride, width
from zmptrack_ros.numerics.dense import add_lower_product, add_row, clear_row, scale_row
from zmptrack_ros.numerics.jit import Record, call, inline, kernel, layout
from zmptrack_ros.task.stage import orient
from zmptrack_ros.task.term import Reach

MAX_TERMS = 32

COST = layout(
    ("count", np.int64),
    ("address", np.int64, MAX_TERMS),
    ("weight", np.float64, MAX_TERMS),
    ("reach", np.int64, MAX_TERMS),
    ("group", np.int64, MAX_TERMS),
    ("knee", np.float64, MAX_TERMS),
    ("terminal", np.float64, MAX_TERMS),
    ("sums", np.float64, MAX_TERMS),  # each term's cost since they were last zeroed
    # Half the gradient and half the Hessian's lower triangle, by z.
    ("gradient", np.float32, (1, WIDTH)),
    ("hessian", np.float32, (WIDTH, WIDTH)),
)


@inline
def _expand(cost: Record, stage: Record, row: int, weight: float, reach: int) -> None:
    if reach == Reach.ENTRY.value:
        cost.gradient[0, stage.entry[row]] += weight * stage.entry_scale[row] * stage.value[row]
        cost.hessian[stage.entry[row], stage.entry[row]] += weight * stage.entry_scale[row] ** 2
    else:
        add_row(cost.gradient, 0, weight * stage.value[row], stage.jacobian, row, stage.columns)
        scale_row(stage.jacobian, row, math.sqrt(weight), stage.columns)


@inline
def _weigh_rows(cost: Record, stage: Record, term: int, weight: float) -> float:
    total, group, flatness = 0.0, cost.group[term], 1.0 / cost.knee[term] ** 2
    for first in range(0, stage.count, group):
        square = 0.0
        for row in range(first, first + group):
            square += stage.value[row] ** 2
        root = math.sqrt(1.0 + square * flatness) if flatness > 0.0 else 1.0
        total += 2.0 * square / (1.0 + root) if flatness > 0.0 else square
        if stage.linearise:
            for row in range(first, first + group):
                _expand(cost, stage, row, weight / root, cost.reach[term])
    if stage.linearise and stage.count and cost.reach[term] != Reach.ENTRY.value:
        add_lower_product(cost.hessian, stage.jacobian, stage.jacobian, stage.count, stage.columns)
    return weight * total


@kernel
def knot_cost(
    tree: Record, cost: Record, knot: Record, target: Record, stage: Record, time: float, last: bool
) -> float:
    """The cost of spending `time` at an accelerated knot; with `stage.linearise`, its expansion too."""
    orient(tree, knot, target, stage)
    if stage.linearise:
        clear_row(cost.gradient, 0, width(tree))
        for row in range(width(tree)):
            clear_row(cost.hessian, row, padded(row + 1))
    total, columns = 0.0, (0, padded(tree.nv), 2 * stride(tree), width(tree))
    for term in range(cost.count):
        weight = time * cost.weight[term] * (cost.terminal[term] if last else 1.0)
        if weight > 0.0:
            stage.count, stage.columns = 0, columns[cost.reach[term]]
            call(cost.address[term], (tree, knot, target, stage))
            value = _weigh_rows(cost, stage, term, weight)
            cost.sums[term] += value
            total += value
    return total
