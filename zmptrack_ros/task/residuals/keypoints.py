from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.numerics.simd import load3, vector
from zmptrack_ros.numerics.spatial import yawed
from zmptrack_ros.robot.kinematics import keypoint, point_slope
from zmptrack_ros.task.stage import add3, add_slope, yaw_slope
from zmptrack_ros.task.term import Reach, term


@term(250.0, Reach.POSITION, group=3, knee=0.1)
def keypoints(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """Each keypoint from the pelvis, less the reference's turned to the robot's heading (m)."""
    pelvis, base = keypoint(tree, knot, 0), tree.keypoint_link[0]
    for index in range(1, len(tree.keypoint_link)):
        point, link = keypoint(tree, knot, index), tree.keypoint_link[index]
        wanted = yawed(load3(target.keypoints, index), stage.yaw_cosine, stage.yaw_sine)
        row = add3(stage, point - pelvis - wanted)
        if stage.linearise:
            for joint in tree.chain[link, 3 : tree.depth[link] + 1]:
                add_slope(stage, row, 3, joint, point_slope(knot, joint, point))
            for joint in tree.chain[base, 3 : tree.depth[base] + 1]:
                turned = yaw_slope(knot, stage, joint) * vector((wanted[1], -wanted[0], 0.0))
                add_slope(stage, row, 3, joint, turned - point_slope(knot, joint, pelvis))
