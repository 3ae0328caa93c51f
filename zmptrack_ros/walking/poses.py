"""Poses of feet and of the pelvis: x, y, z, then yaw, pitch and roll about the moving axes.

A foot's position is the point of its sole under the ankle.
"""

import math

import numpy as np

from zmptrack_ros.arrays import Floats

X, Y, Z, YAW, PITCH, ROLL = range(6)
LEFT, RIGHT = 0, 1


def outward(side: int) -> int:
    """The sign of y on that side."""
    return 1 - 2 * side


def heading(yaw: float) -> Floats:
    """The matrix that turns x and y by `yaw`."""
    cosine, sine = math.cos(yaw), math.sin(yaw)
    return np.array([[cosine, -sine], [sine, cosine]])


def moved(pose: Floats, forward: float, leftward: float, turn: float = 0.0) -> Floats:
    """A pose moved in its own heading, and then turned."""
    result = pose.copy()
    result[:2] += heading(pose[YAW]) @ (forward, leftward)
    result[YAW] += turn
    return result


def angles_of(rotation: Floats) -> tuple[float, float, float]:
    """Yaw, pitch and roll of a rotation matrix."""
    (xx, _, _), (yx, _, _), (zx, zy, zz) = rotation.tolist()
    return math.atan2(yx, xx), math.atan2(-zx, math.hypot(xx, yx)), math.atan2(zy, zz)


def corners(pose: Floats, box: Floats) -> Floats:
    """x and y, anticlockwise, of a box that is given in a pose's heading as its lowest and highest x and y."""
    return pose[:2] + box[[[0, 0], [1, 0], [1, 1], [0, 1]], [0, 1]] @ heading(pose[YAW]).T


def wrapped(angles: Floats) -> Floats:
    """Between −π and π."""
    return (angles + np.pi) % (2 * np.pi) - np.pi
