"""Refusing captures that are not a human in motion."""

import numpy as np

from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.capture import (
    ELBOWS,
    HANDS,
    HEAD,
    HEELS,
    HIPS,
    KNEES,
    SHOULDERS,
    TOES,
    Capture,
    leg_length,
    span,
)
from zmptrack_ros.motion.limits import FPS_RANGE, MIN_FRAMES
from zmptrack_ros.motion.mapping import HOW_TO_MAP

# Each part's ends, and its range in leg lengths: wide enough for stylised characters, not for quadrupeds.
_PROPORTIONS = {
    "thigh": (HIPS, KNEES, 0.33, 0.67),
    "foot": (HEELS, TOES, 0.05, 0.42),
    "trunk": (HIPS, SHOULDERS, 0.3, 0.92),
    "upper arm": (SHOULDERS, ELBOWS, 0.18, 0.6),
    "forearm": (ELBOWS, HANDS, 0.18, 0.7),
    "neck": (SHOULDERS, [HEAD, HEAD], 0.12, 0.8),
    "pelvis": (HIPS, HIPS[::-1], 0.06, 0.6),
}
_LEGS = (0.3, 1.5)  # m, from a toddler's to a giant's


def require_human_motion(capture: Capture) -> None:
    if len(capture.positions) < MIN_FRAMES:
        raise InputError(f"too short: {len(capture.positions)} frame(s), and a motion needs {MIN_FRAMES}")
    if np.isnan(capture.fps):
        raise InputError("the frame rate is not in the file: put a mapping.yaml beside it with a line like 'fps: 30'")
    if not FPS_RANGE[0] <= capture.fps <= FPS_RANGE[1]:
        raise InputError(
            f"{capture.fps:.4g} frames per second is outside {FPS_RANGE[0]:g} to {FPS_RANGE[1]:g}: "
            "put a mapping.yaml beside it with a line like 'fps: 30'"
        )
    leg = leg_length(capture.positions)
    for part, (start, end, shortest, longest) in _PROPORTIONS.items():
        for side in (slice(0, 1), slice(1, 2)):
            ratio = span(capture.positions, start[side], end[side]) / leg if leg > 0 else np.inf
            if not shortest <= ratio <= longest:
                raise InputError(f"not a humanoid: its {part} is {ratio:.2f} of a leg's length; {HOW_TO_MAP}")
    if capture.unit and not _LEGS[0] <= leg * capture.unit <= _LEGS[1]:
        raise InputError(
            f"its legs would be {leg * capture.unit:.3g} m long: put a mapping.yaml beside it with the unit"
        )
