"""The floor's height under a capture, which drifts as the performer crosses a badly levelled volume."""

import numpy as np
from scipy import ndimage

from zmptrack_ros.arrays import Floats
from zmptrack_ros.motion.contacts import REST_HEIGHTS, likely_supports
from zmptrack_ros.motion.filters import low_pass, odd_window
from zmptrack_ros.robot.keypoints import EXTREMITIES, KEYPOINTS

_LONGEST_FLIGHT = 1.2  # s
_CUTOFF = 0.7  # Hz; slow enough to leave flight ballistic
_FLESH = 0.07  # between the floor and a joint that lies on it


def fit_floor(positions: Floats, fps: float) -> Floats:
    """A slowly varying height, (frames,), that passes through the supports."""
    clearances = np.full(len(KEYPOINTS), _FLESH)
    clearances[EXTREMITIES] = REST_HEIGHTS
    heights = positions[..., 2] - clearances
    window = odd_window(_LONGEST_FLIGHT, fps)
    floor = ndimage.grey_opening(heights.min(axis=1), size=window, mode="mirror")
    floor = ndimage.uniform_filter1d(floor, window)
    for _ in range(2):
        supports = likely_supports(positions, floor, fps)
        frames = np.flatnonzero(supports.any(axis=1))
        if not len(frames):
            break
        levels = np.where(supports, heights[:, EXTREMITIES], np.nan)[frames]
        # The mean of the supports, without a heel that is already lifting.
        levels[levels > np.nanmin(levels, axis=1, keepdims=True) + 0.02] = np.nan
        floor = low_pass(np.interp(np.arange(len(floor)), frames, np.nanmean(levels, axis=1)), fps, _CUTOFF)
    return floor
