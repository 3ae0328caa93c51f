from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.robot.keypoints import EXTREMITIES
from zmptrack_ros.task.points import add_keypoint
from zmptrack_ros.task.term import Reach, term

INDICES = tuple(EXTREMITIES)


@term(520.0, Reach.POSITION, group=3, knee=0.49)
def extremities(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """The keypoints of the heels, toes and hands once more: a robot's trunk can copy less than its limbs (m)."""
    for index in INDICES:
        add_keypoint(tree, knot, target, stage, index)
