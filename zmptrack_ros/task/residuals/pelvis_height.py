from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.robot.kinematics import keypoint
from zmptrack_ros.task.points import add_height
from zmptrack_ros.task.term import Reach, term


@term(910.0, Reach.POSITION, knee=0.15)
def pelvis_height(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """The pelvis's height less the reference's (m)."""
    add_height(tree, knot, stage, tree.keypoint_link[0], keypoint(tree, knot, 0), target.pelvis[2])
