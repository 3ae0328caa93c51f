"""The canonical reference: what the robot should be doing at each instant.

Directions are given in the clip's own world axes. The task turns them to the robot's heading, so
world x, y and yaw are never tracked.
"""

from dataclasses import dataclass

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.numerics.jit import Records, layout
from zmptrack_ros.robot.features import MAX_JOINTS
from zmptrack_ros.robot.keypoints import KEYPOINTS
from zmptrack_ros.robot.tree import CONTACTS

RATE = 100.0  # frames a second

# All float64, so that frames can be interpolated as plain rows.
TARGET = layout(
    ("pelvis", np.float64, 3),  # position; only its height is tracked
    ("rotation", np.float64, 4),  # of the pelvis, continuous in sign
    ("keypoints", np.float64, (len(KEYPOINTS), 3)),  # from the pelvis
    ("hands", np.float64),  # 1 where the hands may bear weight
    ("floor", np.float64, CONTACTS),  # the ground's height under each support sphere, for stairs and slopes
    ("posture", np.float64, MAX_JOINTS),
    # Rates from here on.
    ("spin", np.float64, 3),  # the pelvis's angular velocity
    ("intent", np.float64, 3),  # the pelvis's velocity
    ("com_velocity", np.float64, 3),  # of the posture
    ("posture_rate", np.float64, MAX_JOINTS),
)
FIRST_RATE = dict(TARGET.fields or {})["spin"][1] // 8  # its column


def as_rows(targets: Records) -> Floats:
    """A view of targets as a matrix."""
    return np.asarray(targets).view(np.float64).reshape(len(targets), -1)


def as_targets(rows: Floats) -> Records:
    return np.ascontiguousarray(rows).view(TARGET).reshape(-1).view(np.recarray)


def sample(rows: Floats, times: Floats) -> Records:
    """Targets by linear interpolation. Before the first frame and after the last, those hold."""
    place = np.clip(np.asarray(times) * RATE, 0, len(rows) - 1)
    below = np.minimum(place.astype(int), len(rows) - 2)
    return as_targets(rows[below] + (place - below)[:, None] * (rows[below + 1] - rows[below]))


def yaw_between(rotation: Floats, target: Floats) -> Floats:
    """The twist about z of R R_targetᵀ, for rows of quaternions."""
    (w, x, y, z), (a, b, c, d) = rotation.T, target.T
    twist = (w * a + x * b + y * c + z * d) + 1j * (z * a - w * d + y * b - x * c)
    return np.angle(twist**2)


def turned(vectors: Floats, yaw: Floats | float) -> Floats:
    """Vectors turned about z. `yaw` broadcasts against all but their last axis."""
    flat = (vectors[..., 0] + 1j * vectors[..., 1]) * np.exp(1j * np.asarray(yaw))
    return np.stack([flat.real, flat.imag, vectors[..., 2]], axis=-1)


@dataclass(frozen=True)
class Reference:
    name: str
    frames: Records  # TARGET, at RATE, from a stand to a stand
    qpos: Floats  # the posture with its root, for each frame
    start: float  # when the clip itself begins and ends
    end: float
    notes: tuple[str, ...] = ()

    @property
    def duration(self) -> float:
        return (len(self.frames) - 1) / RATE

    @property
    def hands(self) -> bool:
        return bool(self.frames.hands.any())

    def at(self, times: Floats) -> Records:
        return sample(as_rows(self.frames), times)
