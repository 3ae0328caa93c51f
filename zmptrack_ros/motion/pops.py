"""Removing what no body can do: jumps from one frame to the next."""

import numpy as np
from scipy import ndimage

from zmptrack_ros.arrays import Floats
from zmptrack_ros.motion.capture import leg_length
from zmptrack_ros.motion.filters import odd_window

_POP_SPEED = 2.0  # m/s away from the neighbouring frames' velocity
_SMALLEST_POP = 0.015
_LONGEST_POP = 0.2  # s; a point that stays away for longer is believed


def calibration_frames(positions: Floats) -> int:
    """How many frames at the start hold a T-pose or rest pose that the motion jumps away from."""
    start = positions[:12]
    steps = np.linalg.norm(np.diff(start, axis=0), axis=-1).mean(axis=1) / leg_length(start)
    for frame in reversed(range(min(3, len(steps) - 1))):
        if steps[frame] > 0.03 + 3 * np.median(steps[frame + 1 :]):
            return frame + 1
    return 0


def remove_pops(positions: Floats, fps: float) -> tuple[Floats, int]:
    """The positions without pops, and the number of frames that popped."""
    steps = np.diff(positions, axis=0)
    usual = ndimage.median_filter(steps, size=(odd_window(0.06, fps), 1, 1), mode="mirror")
    limit = max(_SMALLEST_POP, _POP_SPEED / fps) + 0.5 * np.linalg.norm(usual, axis=-1)
    popped = np.linalg.norm(steps - usual, axis=-1) > limit
    mended = positions.copy()
    for point in np.flatnonzero(popped.any(axis=0)):
        jumps = (steps - usual)[:, point] * popped[:, point, None]
        offset = np.cumsum(np.vstack([np.zeros(3), jumps]), axis=0)
        # A jump and its return cancel; a jump that lasts is spread out instead.
        window = odd_window(2 * _LONGEST_POP, fps)
        lasting = ndimage.median_filter(offset, size=(window, 1), mode="mirror")
        mended[:, point] += ndimage.gaussian_filter1d(lasting, 0.05 * fps, axis=0) - offset
    return mended, int(popped.any(axis=1).sum())
