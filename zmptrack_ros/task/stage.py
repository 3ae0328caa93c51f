"""What a residual is given at one knot, and the rows that it writes."""

import math

import numpy as np

from zmptrack_ros.dynamics.knot import SLOPES, WIDTH
from zmptrack_ros.numerics.dense import clear_row
from zmptrack_ros.numerics.jit import Record, inline, layout
from zmptrack_ros.numerics.simd import Vec, dot, load3, load4, load6, store, vector
from zmptrack_ros.numerics.spatial import angular, compose, conjugate
from zmptrack_ros.robot.features import MAX_JOINTS
from zmptrack_ros.robot.kinematics import pelvis_rotation
from zmptrack_ros.robot.tree import GUARDS
from zmptrack_ros.task.support import SUPPORT

ROWS = 2 * GUARDS

STAGE = layout(
    ("linearise", np.int64),  # whether slopes are wanted
    ("slopes", SLOPES),
    ("safe_margin", np.float64),
    ("start_yaw", np.float64),  # `yaw` when the clip began
    ("neighbours", np.float64, (2, MAX_JOINTS)),  # the controls before and after, held during a tick
    # The pelvis's rotation from the target's: a turn by `yaw` about z, after a tilt.
    ("rotation_error", np.float64, 4),
    ("yaw", np.float64),
    ("yaw_cosine", np.float64),
    ("yaw_sine", np.float64),
    ("yaw_gain", np.float64, 3),  # ∂yaw / ∂(a turn of the pelvis)
    ("support", SUPPORT),
    # One residual's rows.
    ("count", np.int64),
    ("columns", np.int64),
    ("value", np.float64, ROWS),
    ("jacobian", np.float32, (ROWS, WIDTH)),
    ("entry", np.int64, ROWS),
    ("entry_scale", np.float64, ROWS),
)


@inline
def orient(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """The yaw is the twist about z of R R_refᵀ. Unlike Euler yaw, it is smooth through inversion."""
    error = compose(pelvis_rotation(tree, knot), conjugate(load4(target.rotation, 0)))
    w, x, y, z = error[0], error[1], error[2], error[3]
    inverse = 1.0 / (w * w + z * z + 1e-12)
    store(stage.rotation_error, 0, error)
    stage.yaw_cosine, stage.yaw_sine = (w * w - z * z) * inverse, 2.0 * w * z * inverse
    stage.yaw = math.atan2(stage.yaw_sine, stage.yaw_cosine)
    store(stage.yaw_gain, 0, vector(((w * y + z * x) * inverse, (z * y - w * x) * inverse, 1.0)))


@inline
def yaw_slope(knot: Record, stage: Record, joint: int) -> float:
    """For a joint that carries the pelvis."""
    return dot(load3(stage.yaw_gain, 0), angular(load6(knot.screw, joint)))


@inline
def add(stage: Record, value: float) -> int:
    """Add a row with zero slopes, and return its index."""
    row = stage.count
    stage.value[row], stage.count = value, row + 1
    if stage.linearise:
        clear_row(stage.jacobian, row, stage.columns)
    return row


@inline
def add3(stage: Record, value: Vec) -> int:
    row = add(stage, value[0])
    add(stage, value[1])
    add(stage, value[2])
    return row


@inline
def add_slope(stage: Record, row: int, count: int, column: int, slope: Vec) -> None:
    """Add the first `count` parts of `slope` to one column, from `row` down."""
    for i in range(count):
        stage.jacobian[row + i, column] += slope[i]


@inline
def add_entry(stage: Record, value: float, column: int, scale: float) -> None:
    """Add a row of scale × value, where the value's only slope is a 1 in `column`."""
    row = stage.count
    stage.value[row], stage.entry[row], stage.entry_scale[row], stage.count = scale * value, column, scale, row + 1
