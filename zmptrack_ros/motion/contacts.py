"""When heels, toes and hands bear on the floor."""

import numpy as np

from zmptrack_ros.arrays import Bools, Floats
from zmptrack_ros.motion.capture import HANDS, PELVIS
from zmptrack_ros.motion.clip import Clip
from zmptrack_ros.motion.filters import bridge, low_pass, runs, speeds
from zmptrack_ros.robot.keypoints import EXTREMITIES

PALM_HEIGHT = 0.03  # of the centre of a palm that lies on the floor
IS_HAND = np.isin(EXTREMITIES, HANDS)
REST_HEIGHTS = PALM_HEIGHT * IS_HAND

_TOUCH = 0.012
_SLIDE_SPEED = 1.0
_STILL_SPEED = 0.8
_STILL_CLIMB = 0.35
_FREE_FALL = -6.0  # m/s²
_HOVER, _HAND_HOVER = 0.045, 0.2
_SHORTEST_GAP = 0.04  # s
_LONGEST_SLIP = 0.12  # s
_SHORTEST_HAND_SUPPORT = 0.1  # s


def detect_contacts(clip: Clip) -> Bools:
    """Which of EXTREMITIES rest on the floor, (frames, 6)."""
    points = clip.positions[:, EXTREMITIES]
    slow = _bridged(speeds(points, clip.fps) < _SLIDE_SPEED, _LONGEST_SLIP * clip.fps)
    return _bridged(slow & (points[..., 2] - REST_HEIGHTS < _TOUCH), _SHORTEST_GAP * clip.fps)


def uses_hands(clip: Clip) -> bool:
    """Whether a hand ever rests on the floor."""
    down = detect_contacts(clip)[:, IS_HAND].max(axis=1)
    return any(run.stop - run.start >= _SHORTEST_HAND_SUPPORT * clip.fps for run in runs(down))


def likely_supports(positions: Floats, floor: Floats | float, fps: float) -> Bools:
    """Like `detect_contacts`, for a capture whose supports still hover, sink and creep."""
    points = positions[:, EXTREMITIES]
    heights = points[..., 2] - REST_HEIGHTS - np.reshape(floor, (-1, 1))
    climb = np.abs(np.gradient(points[..., 2], axis=0)) * fps
    still = (speeds(points, fps) < _STILL_SPEED) & (climb < _STILL_CLIMB)
    # Hands are captured worse than feet, but get the benefit of the doubt only when a foot is overhead.
    inverted = positions[:, PELVIS, 2, None] < points[:, ~IS_HAND, 2].max(axis=1, keepdims=True)
    low = heights < np.where(IS_HAND & inverted, _HAND_HOVER, _HOVER)
    # Feet are also still at the top of a hop.
    pelvis = low_pass(positions[:, PELVIS, 2], fps, 5.0)
    falling = np.gradient(np.gradient(pelvis))[:, None] * fps**2 < _FREE_FALL
    supports = still & low & ~(falling & (heights > _TOUCH))
    return _bridged(supports, _SHORTEST_GAP * fps) | low & _bridged(supports, _LONGEST_SLIP * fps)


def _bridged(contacts: Bools, frames: float) -> Bools:
    return np.column_stack([bridge(contact, round(frames)) for contact in contacts.T])
