"""A clip's keypoints at the robot's size.

Each limb keeps its shape and is scaled, by one factor for the whole clip, from where it joins the
robot's trunk. Scaling the arms from the pelvis instead would put the hands out of reach whenever arm
and trunk scale differently.
"""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from zmptrack_ros.arrays import Floats
from zmptrack_ros.motion.clip import Clip
from zmptrack_ros.robot.keypoints import EXTREMITIES, INDEX, both

PALM_HEIGHT = 0.03  # m, of a hand that bears weight in a clip
NEAR_FLOOR = 0.04  # m
SETTLING_TIME = 0.06  # s


def _length(points: Floats, *parts: str) -> float:
    """The median length of a chain of parts, over frames and sides."""
    chain = np.stack([points[:, both(part)] for part in parts])
    return float(np.median(np.linalg.norm(np.diff(chain, axis=0), axis=-1).sum(axis=0)))


def _unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)


def _girdle(points: Floats, part: str) -> tuple[Floats, Floats]:
    """The middle of a left and right pair, from the pelvis, and the way from there to each."""
    pair = points[:, both(part)] - points[:, :1]
    middle = pair.mean(axis=1, keepdims=True)
    return middle, pair - middle


def _ratio(robot: Floats, source: Floats) -> float:
    return float(np.median(np.linalg.norm(robot, axis=-1)) / np.median(np.linalg.norm(source, axis=-1)))


def leg_scale(clip: Clip, rest: Floats) -> float:
    """λ: the robot's leg length over the clip's. `rest` is the robot's keypoints in any pose."""
    return _length(rest[None], "hip", "knee", "heel") / _length(clip.positions, "hip", "knee", "heel")


def _scale_limbs(source: Floats, robot: Floats, scale: float) -> Floats:
    points = np.repeat(scale * source[:, :1], source.shape[1], axis=1)
    head = INDEX["head"]
    neck = source[:, head] - source[:, 0]
    points[:, head] += _ratio(robot[:, head] - robot[:, 0], neck) * neck
    for root, *parts in (("hip", "knee", "heel", "toe"), ("shoulder", "elbow", "hand")):
        (middle, sides), (robot_middle, robot_sides) = _girdle(source, root), _girdle(robot, root)
        points[:, both(root)] += np.linalg.norm(robot_sides, axis=-1, keepdims=True) * _unit(sides)
        if root == "shoulder":
            points[:, both(root)] += _ratio(robot_middle, middle) * middle
        limb = _length(robot, root, *parts[:2]) / _length(source, root, *parts[:2])
        for part in parts:
            points[:, both(part)] = points[:, both(root)] + limb * (source[:, both(part)] - source[:, both(root)])
    return points


def _fit_feet(points: Floats, length: float) -> None:
    """Give the feet the robot's length, about their middle, with their lower end at the same height."""
    heels, toes = points[:, both("heel")], points[:, both("toe")]
    middle, half = (heels + toes) / 2, length / 2 * _unit(toes - heels)
    middle[..., 2] = np.minimum(heels[..., 2], toes[..., 2]) + np.abs(half[..., 2])
    points[:, both("heel")], points[:, both("toe")] = middle - half, middle + half


def _return_to_floor(points: Floats, clip: Clip, scale: float, palm_height: float) -> None:
    """Scaling lifts or sinks the supports. Move the body to put most back, then the limbs for the rest."""
    resting = np.array([0.0] * 4 + [1.0] * 2)
    clearance = scale * (clip.positions[:, EXTREMITIES, 2] - PALM_HEIGHT * resting).clip(0)
    errors = clearance + palm_height * resting - points[:, EXTREMITIES, 2]
    errors[:, :4] = np.tile(np.where(clearance[:, :2] < clearance[:, 2:4], errors[:, :2], errors[:, 2:4]), 2)
    weights = np.exp(-((clearance / NEAR_FLOOR) ** 2))
    sigma = SETTLING_TIME * clip.fps
    total, weight = gaussian_filter1d([(weights * errors).sum(axis=1), weights.sum(axis=1)], sigma, mode="nearest")
    lift = gaussian_filter1d(total / (weight + 1e-3), sigma, mode="nearest")[:, None]
    points[..., 2] += lift
    nearness = np.exp(-((clearance / (4 * NEAR_FLOOR)) ** 2))
    nearness[:, :4] = np.tile(np.maximum(nearness[:, :2], nearness[:, 2:4]), 2)
    points[:, EXTREMITIES, 2] += nearness * (errors - lift)


def scale_to_robot(clip: Clip, rest: Floats, palm_height: float) -> Floats:
    """World keypoints, frame for frame."""
    scale = leg_scale(clip, rest)
    points = _scale_limbs(clip.positions, rest[None], scale)
    _fit_feet(points, _length(rest[None], "heel", "toe"))
    _return_to_floor(points, clip, scale, palm_height)
    return points
