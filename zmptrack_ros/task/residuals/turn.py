import math

from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.task.stage import add, yaw_slope
from zmptrack_ros.task.term import Reach, term


@term(28.0, Reach.POSITION, knee=0.3)
def turn(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """How far the robot has turned since the clip began, less how far the reference has (rad)."""
    row = add(stage, (stage.yaw - stage.start_yaw + math.pi) % math.tau - math.pi)
    if stage.linearise:
        link = tree.keypoint_link[0]
        for joint in tree.chain[link, 3 : tree.depth[link] + 1]:
            stage.jacobian[row, joint] = yaw_slope(knot, stage, joint)
