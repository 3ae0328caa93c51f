"""What several residuals share: the support, a point's height, a local keypoint, and the centre of mass's velocity."""

from zmptrack_ros.dynamics.bodies import subtree_momentum
from zmptrack_ros.dynamics.knot import stride
from zmptrack_ros.numerics.jit import Record, inline
from zmptrack_ros.numerics.simd import Vec, load3, load6, vector
from zmptrack_ros.numerics.spatial import cross_force, cross_motion, linear, yawed
from zmptrack_ros.robot.kinematics import keypoint, point_slope
from zmptrack_ros.task.stage import add, add3, add_slope, yaw_slope


@inline
def gather_support(tree: Record, knot: Record, support: Record) -> None:
    support.count, support.height = 0, 0.0
    for contact in range(tree.contact_count):
        if knot.contact_law[contact, 0] > 0.0:
            support.contact[support.count] = contact
            for axis in range(2):
                support.point[support.count, axis] = knot.contact_point[contact, axis]
            support.count += 1
            support.height += (knot.floor[contact] - support.height) / support.count


@inline
def add_height(tree: Record, knot: Record, stage: Record, link: int, point: Vec, wanted: float) -> None:
    row = add(stage, point[2] - wanted)
    if stage.linearise:
        for joint in tree.chain[link, 2 : tree.depth[link] + 1]:
            stage.jacobian[row, joint] = point_slope(knot, joint, point)[2]


@inline
def add_keypoint(tree: Record, knot: Record, target: Record, stage: Record, index: int) -> None:
    """A keypoint from the pelvis, less the target's turned to the robot's heading."""
    pelvis, base = keypoint(tree, knot, 0), tree.keypoint_link[0]
    point, link = keypoint(tree, knot, index), tree.keypoint_link[index]
    wanted = yawed(load3(target.keypoints, index), stage.yaw_cosine, stage.yaw_sine)
    row = add3(stage, point - pelvis - wanted)
    if stage.linearise:
        for joint in tree.chain[link, 3 : tree.depth[link] + 1]:
            add_slope(stage, row, 3, joint, point_slope(knot, joint, point))
        for joint in tree.chain[base, 3 : tree.depth[base] + 1]:
            turned = yaw_slope(knot, stage, joint) * vector((wanted[1], -wanted[0], 0.0))
            add_slope(stage, row, 3, joint, turned - point_slope(knot, joint, pelvis))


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
