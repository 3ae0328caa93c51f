"""MuJoCo MPC's tracking clips: MJCF keyframes whose `mpos` holds sixteen SMPL joints."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.capture import Capture
from zmptrack_ros.motion.limits import MAX_FRAMES, require_at_most
from zmptrack_ros.motion.readers.smpl import capture_from_smpl_joints
from zmptrack_ros.motion.readers.text import numbers
from zmptrack_ros.robot.keypoints import SIDES

FPS = 30.0  # the files do not state it
_PAIRS = ("toe", "heel", "knee", "hand", "elbow", "shoulder", "hip")
MARKERS = ("pelvis", "head", *(f"{side}_{part}" for part in _PAIRS for side in SIDES))


def read_keyframes(path: Path) -> Capture:
    try:
        keys = [key.attrib["mpos"] for key in ElementTree.parse(path).iter("key") if "mpos" in key.attrib]
    except ElementTree.ParseError as error:
        raise InputError(f"truncated or malformed XML: {error}") from None
    if not keys:
        raise InputError("not a motion clip: no <key> has an mpos")
    require_at_most(len(keys), MAX_FRAMES, "frames")
    rows = [numbers(key.split(), 3 * len(MARKERS), f"the mpos of key {i}") for i, key in enumerate(keys, 1)]
    markers = np.reshape(rows, (len(rows), -1, 3)).swapaxes(0, 1)
    return capture_from_smpl_joints(dict(zip(MARKERS, markers, strict=True)), FPS, "MuJoCo keyframes")
