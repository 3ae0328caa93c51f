"""SMPL's joints and poses, without its licensed body model."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.capture import (
    HANDS,
    HEAD,
    HIPS,
    Capture,
    feet_from_points,
    normalised,
    palms_from_wrists,
    stack_keypoints,
    trunk_axes,
)
from zmptrack_ros.motion.limits import MAX_FRAMES, require_at_most
from zmptrack_ros.motion.skeleton import Pose, Skeleton
from zmptrack_ros.robot.keypoints import SIDES

# An average adult in SMPL's rest pose and joint order: name, parent, offset in cm (left, up, forward).
# A "#" stands for a left joint and then its mirror image.
_BONES = (
    ("pelvis", "", (0, 0, 0)),
    ("#_hip", "pelvis", (7, -9, 0)),
    ("spine1", "pelvis", (0, 11, -3)),
    ("#_knee", "#_hip", (3, -38, 0)),
    ("spine2", "spine1", (0, 14, 0)),
    ("#_ankle", "#_knee", (-1, -40, -4)),
    ("spine3", "spine2", (0, 5, 3)),
    ("#_foot", "#_ankle", (3, -6, 12)),
    ("neck", "spine3", (0, 21, -4)),
    ("#_collar", "spine3", (8, 12, -4)),
    ("head", "neck", (0, 7, 5)),
    ("#_shoulder", "#_collar", (9, 3, -1)),
    ("#_elbow", "#_shoulder", (26, -1, -3)),
    ("#_wrist", "#_elbow", (25, 1, 0)),
)
_TREE = {
    name.replace("#", side): (parent.replace("#", side), np.multiply(offset, (sign, 1, 1)) / 100)
    for name, parent, offset in _BONES
    for side, sign in zip(SIDES, (1, -1), strict=True)
}
JOINTS = tuple(_TREE)
_KEYPOINT_PARTS = {"ankle": "heel", "foot": "toe", "wrist": "hand"}

# SMPL's hips lie inside the joint centres, and its head joint low and forward in the skull.
_HIP_OUTWARD = 0.02
_HEAD_BACK, _HEAD_UP = 0.03, 0.04


def capture_from_smpl_poses(poses: Floats, translation: Floats, fps: float) -> Capture:
    """`poses` holds a rotation vector for each joint; those of SMPL-H's and SMPL-X's hands are ignored."""
    require_at_most(len(poses), MAX_FRAMES, "frames")
    if not len(poses) or not 66 <= poses.shape[1] <= 165 or translation.shape != (len(poses), 3):
        raise InputError(
            f"SMPL poses should be (frames, 66 to 165) with a translation of (frames, 3), "
            f"not {poses.shape} and {translation.shape}"
        )
    if not (np.isfinite(poses).all() and np.isfinite(translation).all()):
        raise InputError("the SMPL poses hold a value that is not a finite number")

    def local_pose(joint: int, frames: slice) -> Pose:
        rotation = Rotation.from_rotvec(poses[frames, 3 * joint : 3 * joint + 3]).as_matrix()
        return rotation, np.tile(_TREE[JOINTS[joint]][1], (len(rotation), 1)) if joint else translation[frames]

    parents = [JOINTS.index(parent) if parent else -1 for parent, _ in _TREE.values()]
    world = Skeleton(list(JOINTS), parents, len(poses), fps, local_pose).world_poses(range(len(JOINTS)))
    joints = {name: world[index][1] for index, name in enumerate(JOINTS)}
    joints |= {f"{s}_{ours}": joints[f"{s}_{part}"] for s in SIDES for part, ours in _KEYPOINT_PARTS.items()}
    feet = np.stack([world[JOINTS.index(f"{side}_ankle")][0] for side in SIDES], axis=1)
    return replace(capture_from_smpl_joints(joints, fps, "SMPL poses on an average body"), feet=feet)


def capture_from_smpl_joints(joints: dict[str, Floats], fps: float, source: str) -> Capture:
    """`joints` are in metres and named as keypoints: ankles as heels, wrists as hands."""
    positions = stack_keypoints(joints)
    forward, up = trunk_axes(positions)
    positions[:, HEAD] += _HEAD_UP * up - _HEAD_BACK * forward
    positions[:, HIPS] += _HIP_OUTWARD * normalised(positions[:, HIPS] - positions[:, HIPS[::-1]])
    positions[:, HANDS] = palms_from_wrists(positions)
    return Capture(positions, fps, feet_from_points(positions), unit=1.0, notes=(f"rig: {source}",))
