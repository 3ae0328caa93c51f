"""From the positions of SMPL's joints to our keypoints."""

from zmptrack_ros.arrays import Floats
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

# SMPL's hips lie inside the joint centres, and its head joint low and forward in the skull.
_HIP_OUTWARD = 0.02
_HEAD_BACK, _HEAD_UP = 0.03, 0.04


def capture_from_smpl_joints(joints: dict[str, Floats], fps: float, source: str) -> Capture:
    """`joints` are in metres and named as keypoints: ankles as heels, wrists as hands."""
    positions = stack_keypoints(joints)
    forward, up = trunk_axes(positions)
    positions[:, HEAD] += _HEAD_UP * up - _HEAD_BACK * forward
    positions[:, HIPS] += _HIP_OUTWARD * normalised(positions[:, HIPS] - positions[:, HIPS[::-1]])
    positions[:, HANDS] = palms_from_wrists(positions)
    return Capture(positions, fps, feet_from_points(positions), unit=1.0, notes=(source,))
