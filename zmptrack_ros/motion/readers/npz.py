"""NumPy archives of SMPL poses, as AMASS has them, or of keypoints. Nothing is ever unpickled."""

import zipfile
import zlib
from pathlib import Path

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.capture import Capture
from zmptrack_ros.motion.limits import MAX_BYTES, require_at_most
from zmptrack_ros.motion.mapping import Mapping
from zmptrack_ros.motion.readers.points import capture_from_points
from zmptrack_ros.motion.readers.smpl import JOINTS, capture_from_smpl_poses
from zmptrack_ros.robot.keypoints import KEYPOINTS

_FPS = ("fps", "mocap_framerate", "mocap_frame_rate")
_POINTS = ("positions", "keypoints", "joints")
_NAMES = ("names", "joint_names")
_ROOT, _BODY = ("root_orient", "global_orient"), ("pose_body", "body_pose")
_TRANSLATION = ("trans", "transl")


def read_npz(path: Path, mapping: Mapping) -> Capture:
    try:
        with zipfile.ZipFile(path) as archive:
            return _capture(_Arrays(archive), mapping)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"truncated or not an .npz archive: {error}") from None


class _Arrays:
    """Reads only the arrays asked for, so pickles and meshes elsewhere in the archive do no harm."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.members = {member.filename.removesuffix(".npy"): member for member in archive.infolist()}

    def has(self, keys: tuple[str, ...]) -> bool:
        return any(key in self.members for key in keys)

    def get(self, keys: tuple[str, ...], dtype: type = float) -> np.ndarray:
        """The first of these that exists."""
        if not self.has(keys):
            raise InputError(f"it has no array named {' or '.join(keys)}")
        key = next(key for key in keys if key in self.members)
        require_at_most(self.members[key].file_size, MAX_BYTES, f"bytes in {key}")
        try:
            with self.archive.open(self.members[key]) as file:
                return np.lib.format.read_array(file, allow_pickle=False).astype(dtype, copy=False)
        except (ValueError, TypeError, MemoryError) as error:
            raise InputError(f"{key} should be a plain array of numbers or text: {error}") from None

    def rows(self, keys: tuple[str, ...]) -> Floats:
        """An array with one flat row per frame."""
        array = np.atleast_2d(self.get(keys))
        return array.reshape(len(array), int(np.prod(array.shape[1:])))


def _capture(arrays: _Arrays, mapping: Mapping) -> Capture:
    rates = arrays.get(_FPS).ravel() if arrays.has(_FPS) else np.empty(0)
    fps = float(rates[0]) if len(rates) else np.nan
    if arrays.has(("poses",)):
        return capture_from_smpl_poses(arrays.rows(("poses",)), arrays.rows(_TRANSLATION), fps)
    if arrays.has(_BODY):
        root, body = arrays.rows(_ROOT), arrays.rows(_BODY)
        if len(root) != len(body):
            raise InputError(f"it has {len(root)} root orientations for {len(body)} body poses")
        return capture_from_smpl_poses(np.hstack([root, body]), arrays.rows(_TRANSLATION), fps)
    if not arrays.has(_POINTS):
        raise InputError("not a motion clip: it has neither SMPL poses nor keypoint positions")

    points = arrays.get(_POINTS)
    if points.ndim != 3 or points.shape[2] != 3:
        raise InputError(f"the keypoints should have the shape (frames, points, 3), not {points.shape}")
    if arrays.has(_NAMES):
        names = arrays.get(_NAMES, str).ravel().tolist()
    else:
        orders = (KEYPOINTS, JOINTS, (*JOINTS, "left_hand", "right_hand"))
        names = next((list(order) for order in orders if len(order) == points.shape[1]), [])
    if len(names) != points.shape[1]:
        raise InputError(f"it needs an array 'names' with one name for each of its {points.shape[1]} points")
    return capture_from_points(names, points, fps, "keypoint archive", mapping)
