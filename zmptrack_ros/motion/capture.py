"""What every reader returns: body points as the file has them, before any calibration."""

from dataclasses import dataclass, field

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.robot.keypoints import INDEX, KEYPOINTS, both

HIPS, KNEES, HEELS, TOES = both("hip"), both("knee"), both("heel"), both("toe")
SHOULDERS, ELBOWS, HANDS = both("shoulder"), both("elbow"), both("hand")
PELVIS, HEAD = INDEX["pelvis"], INDEX["head"]

# An average adult, in metres. Other bodies are taken to be in proportion to their legs.
ADULT_LEG = 0.82  # hip to knee to ankle
WRIST_TO_PALM = 0.07


@dataclass(frozen=True)
class Capture:
    """Points ordered as KEYPOINTS, in the file's units and axes.

    Where `feet` is given, the heel's place holds the ankle joint and the toe's the ball joint: the soles
    are still to be found.
    """

    positions: Floats  # (frames, keypoints, 3)
    fps: float
    feet: Floats | None  # (frames, 2, 3, 3), any axes that turn with each foot
    unit: float | None = None  # in metres, where the format states it
    up: str | None = None  # such as "y" or "-z", where the user states it
    notes: tuple[str, ...] = ()
    angles: dict[str, Floats] = field(default_factory=dict)  # of a robot's joints, where the file holds them


def stack_keypoints(points: dict[str, Floats]) -> Floats:
    """Named trajectories as one array; the pelvis follows from the hips."""
    points = points | {"pelvis": (points["left_hip"] + points["right_hip"]) / 2}
    return np.stack([points[name] for name in KEYPOINTS], axis=1)


def normalised(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def span(positions: Floats, start: list[int], end: list[int]) -> float:
    """The usual distance between two keypoints, over both sides."""
    return float(np.median(np.linalg.norm(positions[:, end] - positions[:, start], axis=-1), axis=0).mean())


def leg_length(positions: Floats) -> float:
    return span(positions, HIPS, KNEES) + span(positions, KNEES, HEELS)


def leftward(positions: Floats) -> Floats:
    """The legs' left, (frames, 2, 3), from how knees and ankles bend; its length is how clearly they do."""
    thigh = normalised(positions[:, KNEES] - positions[:, HIPS])
    shank = normalised(positions[:, HEELS] - positions[:, KNEES])
    foot = normalised(positions[:, TOES] - positions[:, HEELS])
    return np.cross(foot, shank) + np.cross(thigh, shank)


def feet_from_points(positions: Floats) -> Floats:
    """Foot axes for sources that have no rotations."""
    along = normalised(positions[:, TOES] - positions[:, HEELS])
    # A pointed foot on a straight leg shows no bend, and the hips decide.
    hips = normalised(positions[:, HIPS[0]] - positions[:, HIPS[1]])[:, None]
    normal = normalised(np.cross(along, leftward(positions) + 0.1 * handedness(positions) * hips))
    return np.stack([along, np.cross(normal, along), normal], axis=-1)


def handedness(positions: Floats) -> float:
    """1 if the left hip is on the body's left in right-handed axes, else -1."""
    hips = positions[:, HIPS[0]] - positions[:, HIPS[1]]
    return 1.0 if np.einsum("fsi,fi->", leftward(positions), hips) >= 0 else -1.0


def palms_from_wrists(positions: Floats) -> Floats:
    """Palm centres, (frames, 2, 3), where the hand's place holds the wrist and the hand is taken straight."""
    forearms = normalised(positions[:, HANDS] - positions[:, ELBOWS])
    return positions[:, HANDS] + WRIST_TO_PALM / ADULT_LEG * leg_length(positions) * forearms


def trunk_axes(positions: Floats) -> tuple[Floats, Floats]:
    """The chest's forward and upward directions, each (frames, 3)."""
    up = normalised(positions[:, SHOULDERS].mean(axis=1) - positions[:, PELVIS])
    left = handedness(positions) * (positions[:, SHOULDERS[0]] - positions[:, SHOULDERS[1]])
    return normalised(np.cross(left, up)), up
