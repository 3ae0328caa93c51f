from zmptrack_ros.dynamics.knot import stride
from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.numerics.simd import load3, load6, vector
from zmptrack_ros.numerics.spatial import angular, cross, yawed
from zmptrack_ros.task.stage import add3, add_slope, yaw_slope
from zmptrack_ros.task.term import Reach, term


@term(0.41, Reach.STATE, group=3, knee=3.0, terminal=5.4)
def spin(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """The pelvis's angular velocity less the reference's; about z, this is the yaw-rate intent (rad/s)."""
    link = tree.keypoint_link[0]
    actual = angular(load6(knot.twist, link))
    wanted = yawed(load3(target.spin, 0), stage.yaw_cosine, stage.yaw_sine)
    row = add3(stage, actual - wanted)
    if stage.linearise:
        for joint in tree.chain[link, 3 : tree.depth[link] + 1]:
            axis, carried = angular(load6(knot.screw, joint)), actual - angular(load6(knot.twist, tree.before[joint]))
            turned = yaw_slope(knot, stage, joint) * vector((wanted[1], -wanted[0], 0.0))
            add_slope(stage, row, 3, joint, cross(axis, carried) + turned)
            add_slope(stage, row, 3, stride(tree) + joint, axis)
