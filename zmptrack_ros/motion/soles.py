"""Placing heels and toes on the soles, from the frames in which the feet stand flat."""

import numpy as np

from zmptrack_ros.arrays import Bools, Floats
from zmptrack_ros.motion.capture import ADULT_LEG, HEELS, TOES, leg_length, normalised
from zmptrack_ros.motion.filters import low_pass, speeds
from zmptrack_ros.motion.skeleton import rotate

# An adult's foot, in metres.
_HEEL_BEHIND_ANKLE = 0.04
_BALL_ABOVE_SOLE = 0.02
_ANKLE_HEIGHTS = (0.06, 0.11)
_UNEVEN_ANKLES = 0.015  # the most that each ankle is taken to differ from their mean height


def place_soles(positions: Floats, feet: Floats, fps: float) -> Floats:
    """Replace ankles and ball joints by points that are rigid with the foot and level when it stands."""
    size = leg_length(positions) / ADULT_LEG
    ankles, balls = positions[:, HEELS], positions[:, TOES]
    flat = [_flat_frames(ankles[:, side], balls[:, side], fps) for side in range(2)]
    stance = np.array([np.median(ankles[flat[side], side, 2]) for side in range(2)])
    uneven = np.clip(stance - stance.mean(), -_UNEVEN_ANKLES, _UNEVEN_ANKLES)
    drop = np.mean([np.median((ankles - balls)[flat[side], side, 2]) for side in range(2)])
    height = np.clip(drop + _BALL_ABOVE_SOLE * size, *(size * np.array(_ANKLE_HEIGHTS)))

    placed = positions.copy()
    for side, frames in enumerate(flat):
        axes, ankle = feet[:, side], ankles[:, side]
        up = normalised(np.median(axes[frames, 2], axis=0))
        ball = np.median(rotate(axes.swapaxes(1, 2), balls[:, side] - ankle), axis=0)
        ahead = ball - (ball @ up) * up
        under = -(height + uneven[side]) * up
        placed[:, HEELS[side]] = ankle + axes @ (under - _HEEL_BEHIND_ANKLE * size * normalised(ahead))
        placed[:, TOES[side]] = ankle + axes @ (under + ahead)
    return placed


def _flat_frames(ankle: Floats, ball: Floats, fps: float) -> Bools:
    """Frames in which the foot is still and low, and of those the ones least on tiptoe."""
    points = low_pass(np.stack([ankle, ball], axis=1), fps, 8.0)
    heights = points[:, 0, 2]
    unrest = speeds(points, fps).max(axis=1) + 5 * np.maximum(heights - np.percentile(heights, 5) - 0.03, 0)
    still = unrest <= np.percentile(unrest, 3) + 0.15
    pitch = points[:, 0, 2] - points[:, 1, 2]
    return still & (pitch <= np.percentile(pitch[still], 25) + 0.015)
