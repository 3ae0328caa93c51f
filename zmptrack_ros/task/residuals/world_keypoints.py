from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.numerics.simd import load3
from zmptrack_ros.robot.kinematics import keypoint, point_slope
from zmptrack_ros.task.stage import add3, add_slope
from zmptrack_ros.task.term import Reach, term


@term(750.0, Reach.POSITION, group=3, knee=0.1)
def world_keypoints(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """Each keypoint less the reference's, in the world frame (m)."""
    for index in range(len(tree.keypoint_link)):
        point, link = keypoint(tree, knot, index), tree.keypoint_link[index]
        row = add3(stage, point - load3(target.pelvis, 0) - load3(target.keypoints, index))
        if stage.linearise:
            for joint in tree.chain[link, : tree.depth[link] + 1]:
                add_slope(stage, row, 3, joint, point_slope(knot, joint, point))
