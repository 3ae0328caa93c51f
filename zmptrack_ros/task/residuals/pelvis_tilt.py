import math

from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.numerics.simd import dot, load4, load6, vector
from zmptrack_ros.numerics.spatial import angular, compose, cross, log, yawed
from zmptrack_ros.task.stage import add, add_slope, yaw_slope
from zmptrack_ros.task.term import Reach, term


@term(60.0, Reach.POSITION, group=2, knee=0.3)
def pelvis_tilt(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """The pelvis's rotation from the reference's, with the yaw removed (rad)."""
    error = load4(stage.rotation_error, 0)
    tilt = log(compose(vector((error[0], 0.0, 0.0, -error[3])), error))
    row = add(stage, tilt[0])
    add(stage, tilt[1])
    if stage.linearise:
        half = 0.5 * math.sqrt(dot(tilt, tilt)) + 1e-9
        curvature = (1.0 - half / math.tan(half)) / (4.0 * half * half)
        link = tree.keypoint_link[0]
        for joint in tree.chain[link, 3 : tree.depth[link] + 1]:
            turn = angular(load6(knot.screw, joint)) - vector((0.0, 0.0, yaw_slope(knot, stage, joint)))
            turn = yawed(turn, stage.yaw_cosine, -stage.yaw_sine)
            across = cross(tilt, turn)
            add_slope(stage, row, 2, joint, turn - 0.5 * across + curvature * cross(tilt, across))
