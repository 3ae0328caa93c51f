"""An animated tree of joints and its forward kinematics."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from zmptrack_ros.arrays import Floats

Pose = tuple[Floats, Floats]  # rotations (frames, 3, 3) and positions (frames, 3)


@dataclass(frozen=True)
class Skeleton:
    """Poses are computed on demand, so the fingers and face of a long clip cost nothing."""

    names: list[str]
    parents: list[int]  # a parent comes before its children; -1 for a root
    frames: int
    fps: float
    local_pose: Callable[[int, slice], Pose]  # of a joint in its parent, over some frames

    def lineage(self, joint: int) -> list[int]:
        """The joints from the root down to this one."""
        line = []
        while joint >= 0:
            line.append(joint)
            joint = self.parents[joint]
        return line[::-1]

    def world_poses(self, joints: Iterable[int], frames: slice = slice(None)) -> dict[int, Pose]:
        """The poses of these joints and of their ancestors."""
        poses: dict[int, Pose] = {}
        for joint in sorted({ancestor for end in joints for ancestor in self.lineage(end)}):
            rotation, position = self.local_pose(joint, frames)
            if self.parents[joint] >= 0:
                above, origin = poses[self.parents[joint]]
                rotation, position = above @ rotation, origin + rotate(above, position)
            poses[joint] = rotation, position
        return poses


def rotate(rotations: Floats, vectors: Floats) -> Floats:
    return np.einsum("...ij,...j->...i", rotations, vectors)


def euler_matrices(axes: str, angles: Floats) -> Floats:
    """R_a(angles[:, 0]) R_b(angles[:, 1]) ... for axes "ab...", in radians.

    Unlike SciPy's, it takes any number of axes, none included, and is several times faster.
    """
    columns = list(np.repeat(np.eye(3)[:, :, None], len(angles), axis=2))
    for axis, angle in zip(axes, angles.T, strict=True):
        i, j = {"x": (1, 2), "y": (2, 0), "z": (0, 1)}[axis]
        cos, sin = np.cos(angle), np.sin(angle)
        columns[i], columns[j] = cos * columns[i] + sin * columns[j], cos * columns[j] - sin * columns[i]
    return np.ascontiguousarray(np.transpose(columns))
