from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.task.points import add_keypoint
from zmptrack_ros.task.term import Reach, term


@term(260.0, Reach.POSITION, group=3, knee=0.066)
def keypoints(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """Each keypoint from the pelvis, less the reference's turned to the robot's heading (m)."""
    for index in range(1, len(tree.keypoint_link)):
        add_keypoint(tree, knot, target, stage, index)
