"""From a skeleton's joints to the points of a capture."""

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.capture import (
    ADULT_LEG,
    WRIST_TO_PALM,
    Capture,
    handedness,
    normalised,
    stack_keypoints,
)
from zmptrack_ros.motion.rig import Shape, find_joints
from zmptrack_ros.motion.skeleton import Skeleton
from zmptrack_ros.robot.keypoints import INDEX, KEYPOINTS, SIDES

_HEAD_TO_SKULL_CENTRE = 0.08
_SHORTEST_BONE = 0.02
_SHORTEST_FOOT = 0.08  # ankle to ball
_BALL_PER_FOOT = 0.75  # out of ankle to toe tip
_OTHER_SIDE = [
    INDEX[name.replace("left", "right") if "left" in name else name.replace("right", "left")]
    for name in KEYPOINTS
]


def capture_from_skeleton(skeleton: Skeleton, source: str) -> Capture:
    shape = Shape(skeleton)
    try:
        joints, sided = find_joints(shape)
    except InputError as error:
        raise InputError(f"not a humanoid skeleton: {error}") from None
    hip, knee, ankle = (joints[f"left_{part}"] for part in ("hip", "knee", "ankle"))
    size = (shape.length(hip, knee) + shape.length(knee, ankle)) / ADULT_LEG

    def beyond(joint: int, distance: float) -> int | None:
        """The first joint at some distance on the way to the tip."""
        chain = shape.chain(joint, shape.tip(joint))
        return next((other for other in chain if shape.length(joint, other) > distance * size), None)

    def at(joint: int) -> Floats:
        return poses[joint][1]

    def along(joint: int, previous: int, distance: float) -> Floats:
        """A point on the bone that starts at a joint; with no such bone, the previous one is extended."""
        end = ends[joint]
        direction = at(joint) - at(previous) if end is None else at(end) - at(joint)
        return at(joint) + distance * size * normalised(direction)

    ends = {
        joint: beyond(joint, _SHORTEST_FOOT if "ankle" in role else _SHORTEST_BONE)
        for role, joint in joints.items()
    }
    poses = skeleton.world_poses([*ends, *(end for end in ends.values() if end is not None)])
    points = {role: at(joint) for role, joint in joints.items()}
    points["head"] = along(joints["head"], skeleton.parents[joints["head"]], _HEAD_TO_SKULL_CENTRE)
    feet = []
    for side in SIDES:
        ankle = joints[f"{side}_ankle"]
        if (ball := ends[ankle]) is None:
            raise InputError(f"the foot {skeleton.names[ankle]} has no toe or end site to show its direction")
        share = 1.0 if ball in skeleton.parents else _BALL_PER_FOOT
        points[f"{side}_heel"] = at(ankle)
        points[f"{side}_toe"] = at(ankle) + share * (at(ball) - at(ankle))
        points[f"{side}_hand"] = along(joints[f"{side}_wrist"], joints[f"{side}_elbow"], WRIST_TO_PALM)
        # Where several joints make up the ankle, the last one turns with the foot.
        foot = [joint for joint in shape.lines[ball] if shape.length(ankle, joint) <= _SHORTEST_BONE * size]
        feet.append(poses[foot[-1]][0])

    positions = stack_keypoints(points)
    if not sided and handedness(positions) < 0:
        positions, feet = positions[:, _OTHER_SIDE], feet[::-1]
    rig = f"{source}, {len(skeleton.names)} joints and ends"
    return Capture(positions, skeleton.fps, np.stack(feet, axis=1), notes=(rig,))
