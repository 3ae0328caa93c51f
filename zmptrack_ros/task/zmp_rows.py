"""What the residuals on the planned ZMP share."""

from zmptrack_ros.dynamics.knot import stride
from zmptrack_ros.numerics.dense import add_row
from zmptrack_ros.numerics.jit import Record, inline
from zmptrack_ros.numerics.simd import dot, load6, vector

HALF_LOAD = 0.25  # the share of the robot's weight at which a residual counts half


@inline
def load_fade(tree: Record, knot: Record) -> float:
    """Under no load the ZMP is anywhere, so residuals on it fade out."""
    return knot.ground_wrench[5] / (knot.ground_wrench[5] + HALF_LOAD * tree.subtree_mass[0] * tree.gravity)


@inline
def add_zmp_slope(tree: Record, knot: Record, stage: Record, row: int, x: float, y: float, distance: float) -> None:
    """The ground wrench's share in the slope of load_fade × distance, where δdistance = (x, y) · δzmp."""
    support, fade = stage.support, load_fade(tree, knot)
    by_load = distance * (1.0 - fade) - x * support.zmp[0] - y * support.zmp[1]
    by_wrench = (fade / knot.ground_wrench[5]) * vector((y, -x, 0.0, x * support.height, y * support.height, by_load))
    for joint in range(tree.nv):
        by_acceleration = -dot(by_wrench, load6(knot.reaction, joint))
        if by_acceleration != 0.0:
            add_row(stage.jacobian, row, by_acceleration, stage.slopes.acceleration, joint, stage.columns)
            stage.jacobian[row, joint] += dot(by_wrench, load6(stage.slopes.ground_wrench, joint))
            stage.jacobian[row, stride(tree) + joint] += knot.damping * by_acceleration
