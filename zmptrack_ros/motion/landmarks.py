"""From a skeleton's joints to the points of a capture."""

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.capture import (
    ADULT_LEG,
    HEELS,
    HIPS,
    KNEES,
    TOES,
    WRIST_TO_PALM,
    Capture,
    handedness,
    normalised,
    stack_keypoints,
)
from zmptrack_ros.motion.mapping import HOW_TO_MAP, Mapping
from zmptrack_ros.motion.naming import LEG_JOINTS, ROLES
from zmptrack_ros.motion.rig import find_joints
from zmptrack_ros.motion.shape import Shape
from zmptrack_ros.motion.skeleton import Skeleton, rotate
from zmptrack_ros.robot.keypoints import INDEX, KEYPOINTS, SIDES

# For an adult, in metres.
_HEAD_TO_SKULL_CENTRE = 0.08
_SHORTEST_BONE = 0.02
_SHORTEST_FOOT = 0.08  # ankle to ball
_BALL_AHEAD, _BALL_BELOW = 0.13, 0.05  # of the ankle
_BALL_PER_FOOT = 0.75  # out of ankle to toe tip

_OTHER_SIDE = [
    INDEX[name.replace("left", "right") if "left" in name else name.replace("right", "left")] for name in KEYPOINTS
]


def capture_from_skeleton(skeleton: Skeleton, source: str, mapping: Mapping) -> Capture:
    known = mapping.indices(skeleton.names)
    shape = Shape(skeleton, known)
    try:
        joints = known if known.keys() >= set(ROLES) else find_joints(shape) | known
    except InputError as error:
        raise InputError(f"not a humanoid: {error}; {HOW_TO_MAP}") from None
    hip, knee, ankle = [joints[f"left_{part}"] for part in LEG_JOINTS]
    size = (shape.length(hip, knee) + shape.length(knee, ankle)) / ADULT_LEG
    positions, feet = _trajectories(skeleton, shape, joints, size)

    found = ", ".join(skeleton.names[joints[role]] for role in ROLES[:7])
    notes = [f"rig: {source}, {len(skeleton.names)} joints and ends; head and one side: {found}"]
    # Names are believed, and the axes mirrored if need be; without them the axes are believed.
    sided = any(shape.hints[joints[role]][0] for role in ROLES)
    if not sided and handedness(positions) < 0:
        positions, feet = positions[:, _OTHER_SIDE], feet[:, ::-1]
    shanks, insteps = (normalised(positions[:, b] - positions[:, a]) for a, b in ((KNEES, HEELS), (HEELS, TOES)))
    if np.median(np.linalg.norm(np.cross(shanks, insteps), axis=-1)) < 0.25:
        positions[:, TOES] = positions[:, HEELS] + size * _square_feet(positions, shanks, feet)
        notes.append("rig: no toes, so the feet are taken square to the shanks")
    return Capture(positions, skeleton.fps, feet, notes=tuple(notes))


def _trajectories(skeleton: Skeleton, shape: Shape, joints: dict[str, int], size: float) -> tuple[Floats, Floats]:
    """A capture's positions and feet."""

    def beyond(joint: int, distance: float) -> int:
        """The first joint at some distance on the way to the tip, else the joint itself."""
        chain = shape.chain(joint, shape.tip(joint))
        return next((other for other in chain if shape.length(joint, other) > distance * size), joint)

    def at(joint: int) -> Floats:
        return poses[joint][1]

    def along(role: str, previous: int, distance: float) -> Floats:
        """A point on the bone that starts at a joint; with no such bone, the previous one is extended."""
        joint, end = joints[role], ends[role]
        return at(joint) + distance * size * normalised(at(end) - at(previous if end == joint else joint))

    ends = {role: beyond(j, _SHORTEST_FOOT if "ankle" in role else _SHORTEST_BONE) for role, j in joints.items()}
    poses = skeleton.world_poses([*joints.values(), *ends.values()])
    points = {role: at(joint) for role, joint in joints.items()}
    points["head"] = along("head", shape.lines[joints["head"]][-2:][0], _HEAD_TO_SKULL_CENTRE)
    feet = []
    for side in SIDES:
        ankle = joints[f"{side}_ankle"]
        ball = joints.get(f"{side}_toe", ends[f"{side}_ankle"])
        share = _BALL_PER_FOOT if ball in shape.leaves else 1.0
        points[f"{side}_heel"] = at(ankle)
        points[f"{side}_toe"] = at(ankle) + share * (at(ball) - at(ankle))
        points[f"{side}_hand"] = along(f"{side}_wrist", joints[f"{side}_elbow"], WRIST_TO_PALM)
        # Where several joints make up the ankle, the last one turns with the foot.
        foot = [joint for joint in shape.lines[ball] if shape.length(ankle, joint) <= _SHORTEST_BONE * size]
        feet.append(poses[foot[-1] if foot else ankle][0])
    return stack_keypoints(points), np.stack(feet, axis=1)


def _square_feet(positions: Floats, shanks: Floats, feet: Floats) -> Floats:
    """Ankle-to-ball vectors that turn with the ankles and, on average, point straight ahead."""
    left = positions[:, HIPS[:1]] - positions[:, HIPS[1:]]
    usual = _BALL_AHEAD * normalised(np.cross(shanks, left)) + _BALL_BELOW * shanks
    return rotate(feet, np.median(rotate(feet.swapaxes(2, 3), usual), axis=0))
