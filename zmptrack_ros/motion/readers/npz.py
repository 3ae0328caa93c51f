"""NumPy archives of SMPL poses, as AMASS has them, or of keypoints."""

from pathlib import Path

import numpy as np

from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.capture import Capture
from zmptrack_ros.motion.mapping import Mapping
from zmptrack_ros.motion.readers.archive import Arrays, open_arrays
from zmptrack_ros.motion.readers.points import capture_from_points
from zmptrack_ros.motion.readers.smpl import JOINTS, capture_from_smpl_poses
from zmptrack_ros.robot.keypoints import KEYPOINTS

_FPS = ("fps", "mocap_framerate", "mocap_frame_rate")
_POINTS = ("positions", "keypoints", "joints")
_NAMES = ("names", "joint_names")
_ROOT, _BODY = ("root_orient", "global_orient"), ("pose_body", "body_pose")
_TRANSLATION = ("trans", "transl")


def read_npz(path: Path, mapping: Mapping) -> Capture:
    with open_arrays(path) as arrays:
        return _capture(arrays, mapping)


def _capture(arrays: Arrays, mapping: Mapping) -> Capture:
    rates = arrays.get(*_FPS).ravel() if arrays.has(*_FPS) else np.empty(0)
    fps = float(rates[0]) if len(rates) else np.nan
    if arrays.has("poses"):
        return capture_from_smpl_poses(arrays.rows("poses"), arrays.rows(*_TRANSLATION), fps)
    if arrays.has(*_BODY):
        root, body = arrays.rows(*_ROOT), arrays.rows(*_BODY)
        if len(root) != len(body):
            raise InputError(f"it has {len(root)} root orientations for {len(body)} body poses")
        return capture_from_smpl_poses(np.hstack([root, body]), arrays.rows(*_TRANSLATION), fps)
    if arrays.has("mjcf"):
        raise InputError("it is a recorded run: make a clip of it with 'zmptrack export'")
    if not arrays.has(*_POINTS):
        raise InputError("not a motion clip: it has neither SMPL poses nor keypoint positions")

    points = arrays.get(*_POINTS)
    if points.ndim != 3 or points.shape[2] != 3:
        raise InputError(f"the keypoints should have the shape (frames, points, 3), not {points.shape}")
    if arrays.has(*_NAMES):
        names = arrays.get(*_NAMES, dtype=str).ravel().tolist()
    else:
        orders = (KEYPOINTS, JOINTS, (*JOINTS, "left_hand", "right_hand"))
        names = next((list(order) for order in orders if len(order) == points.shape[1]), [])
    if len(names) != points.shape[1]:
        raise InputError(f"it needs an array 'names' with one name for each of its {points.shape[1]} points")
    return capture_from_points(names, points, fps, "keypoint archive", mapping)
