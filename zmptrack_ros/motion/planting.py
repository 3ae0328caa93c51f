"""Small moves of feet and hands that put supports on the floor and hold them still."""

import numpy as np
from scipy import ndimage

from zmptrack_ros.arrays import Bools, Floats
from zmptrack_ros.motion.capture import ELBOWS, HANDS, HEELS, KNEES, TOES, normalised
from zmptrack_ros.motion.contacts import REST_HEIGHTS, likely_supports
from zmptrack_ros.motion.filters import fade_out, low_pass, odd_window, runs
from zmptrack_ros.robot.keypoints import EXTREMITIES

# Each limb's supports, and the joint above them.
_LIMBS = [([heel, toe], knee) for heel, toe, knee in zip(HEELS, TOES, KNEES, strict=True)] + [
    ([hand], elbow) for hand, elbow in zip(HANDS, ELBOWS, strict=True)
]
_FADE = 0.15  # s over which a correction is let go
_FLAT = 0.022  # a heel or toe that pauses below this height, or stays below twice it, is on the floor
_RESTING_CLIMB = 0.08  # m/s
_CREEP_SPEEDS = (0.3, 0.7)  # m/s: removed in full below the first, left alone above the second
_LARGEST_SHIFT = 0.06  # beyond it, a slide is the performer's own


def plant(positions: Floats, fps: float) -> Floats:
    """Correct a capture whose floor is at z = 0. The trunk is left alone."""
    supports = likely_supports(positions, 0.0, fps)
    planted = positions.copy()
    for ends, joint in _LIMBS:
        columns = [EXTREMITIES.index(end) for end in ends]
        down = supports[:, columns].max(axis=1)
        points = positions[:, ends]
        rest = REST_HEIGHTS[columns]
        points[..., 2] = rest + _settled_heights(points[..., 2] - rest, down, fps)
        if len(ends) == 2:
            # Heights were settled one by one; the heel gives way to keep the foot's length.
            length = np.linalg.norm(np.diff(positions[:, ends], axis=1)[:, 0], axis=1, keepdims=True)
            points[:, 0] = points[:, 1] + length * normalised(points[:, 0] - points[:, 1])
            points[..., 2] = np.maximum(points[..., 2], 0)
        points[..., :2] += _skate_correction(points, down, fps)[:, None]
        planted[:, ends] = points
        planted[:, joint] += 0.5 * (points[:, 0] - positions[:, ends[0]])
    planted[..., 2] = np.maximum(planted[..., 2], 0)
    return planted


def _settled_heights(heights: Floats, down: Bools, fps: float) -> Floats:
    """Lower a hovering limb as a whole, then each of its points that rests just above the floor."""

    def lowered(heights: Floats, hover: Floats, resting: Bools) -> Floats:
        return np.maximum(heights - low_pass(fade_out(hover, resting, _FADE * fps), fps, 10.0), 0)

    heights = lowered(heights.T, np.maximum(heights.min(axis=1), 0), down)
    for height in heights:
        still = down & (np.abs(np.gradient(height)) * fps < _RESTING_CLIMB)
        lasting = ndimage.binary_opening(still & (height < 2 * _FLAT), np.ones(odd_window(0.4, fps)))
        height[:] = lowered(height, height, lasting | still & (height < _FLAT))
    return heights.T


def _skate_correction(points: Floats, down: Bools, fps: float) -> Floats:
    """The horizontal shift that stops a limb's pivot: the slowest of its lowest points."""
    steps = np.diff(points[..., :2], axis=0, prepend=points[:1, :, :2])
    speed = np.linalg.norm(steps, axis=-1) * fps
    lifted = points[..., 2] - points[..., 2].min(axis=1, keepdims=True) > 0.01
    pivot = np.arange(len(points)), np.where(lifted, np.inf, speed).argmin(axis=1)
    creep = steps[pivot] * np.interp(speed[pivot], _CREEP_SPEEDS, (1, 0))[:, None]
    shift = np.zeros_like(creep)
    for stance in runs(down):
        drift = np.cumsum(creep[stance], axis=0)
        drift -= (drift.max(axis=0) + drift.min(axis=0)) / 2
        shift[stance] = -drift / max(1, np.linalg.norm(drift, axis=1).max() / _LARGEST_SHIFT)
    return fade_out(shift, down, 2 * _FADE * fps)
