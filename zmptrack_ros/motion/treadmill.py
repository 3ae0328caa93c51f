"""Giving travel back to clips that walk on the spot, as treadmill takes and game loops do."""

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.motion.capture import HEELS, PELVIS, TOES

_STAYING = 0.2  # m/s of the pelvis, over the whole clip
_SLOWEST_BELT = 0.3
_ON_BELT = 0.015


def belt_velocity(positions: Floats, fps: float) -> Floats:
    """The velocity of the ground under a body that stays in place; zero for any other clip."""
    travel = np.linalg.norm(positions[-1, PELVIS, :2] - positions[0, PELVIS, :2])
    soles = positions[:, HEELS + TOES]
    grounded = soles[..., 2] <= np.percentile(soles[..., 2].min(axis=1), 20) + _ON_BELT
    velocity = np.median(np.gradient(soles, axis=0)[grounded], axis=0) * (fps, fps, 0)
    on_the_spot = travel * fps / len(positions) < _STAYING and np.linalg.norm(velocity) > _SLOWEST_BELT
    return velocity if on_the_spot else np.zeros(3)
