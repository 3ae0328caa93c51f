"""Rows that several residuals share: a point's height, and the centre of mass's velocity."""

from zmptrack_ros.dynamics.bodies import subtree_momentum
from zmptrack_ros.dynamics.knot import stride
from zmptrack_ros.numerics.jit import Record, inline
from zmptrack_ros.numerics.simd import Vec, load6
from zmptrack_ros.numerics.spatial import cross_force, cross_motion, linear
from zmptrack_ros.robot.kinematics import point_slope
from zmptrack_ros.task.stage import add


@inline
def add_height(tree: Record, knot: Record, stage: Record, link: int, point: Vec, wanted: float) -> None:
    row = add(stage, point[2] - wanted)
    if stage.linearise:
        for joint in tree.chain[link, 2 : tree.depth[link] + 1]:
            stage.jacobian[row, joint] = point_slope(knot, joint, point)[2]


@inline
def add_com_velocity(tree: Record, knot: Record, stage: Record, wanted: Vec, first: int, count: int) -> None:
    """Rows for `count` axes from `first` on."""
    per_mass, row = 1.0 / tree.subtree_mass[0], stage.count
    error = per_mass * linear(load6(knot.subtree_momentum, 0)) - wanted
    for axis in range(first, first + count):
        add(stage, error[axis])
    if stage.linearise:
        for joint in range(tree.nv):
            screw = load6(knot.screw, joint)
            rate = cross_motion(load6(knot.twist, tree.before[joint]), screw)
            turned = cross_force(screw, load6(knot.subtree_momentum, joint)) + subtree_momentum(tree, knot, joint, rate)
            for i in range(count):
                stage.jacobian[row + i, joint] = per_mass * linear(turned)[first + i]
                stage.jacobian[row + i, stride(tree) + joint] = per_mass * knot.unit_momentum[joint, 3 + first + i]
