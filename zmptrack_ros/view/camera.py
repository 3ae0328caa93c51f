"""A pinhole camera with a level horizon."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from zmptrack_ros.arrays import Floats


@dataclass(frozen=True)
class Camera:
    target: Floats
    azimuth: float  # rad; the direction it looks in, as in MuJoCo
    elevation: float  # rad; negative looks down
    distance: float  # m
    height: float  # m that the picture's height covers at the target

    @cached_property
    def axes(self) -> Floats:
        """Right, down and forward, as rows."""
        level = np.array([np.cos(self.azimuth), np.sin(self.azimuth), 0.0])
        forward = np.cos(self.elevation) * level + (0, 0, np.sin(self.elevation))
        right = np.array([level[1], -level[0], 0.0])
        return np.array([right, np.cross(forward, right), forward])

    @property
    def eye(self) -> Floats:
        return self.target - self.distance * self.axes[2]

    def projection(self, width: int, height: int) -> Floats:
        """The 3 × 4 matrix from a point in the world to (column, row, 1) × depth."""
        focus = height * self.distance / self.height
        lens = np.array([[focus, 0, width / 2], [0, focus, height / 2], [0, 0, 1]]) @ self.axes
        return np.column_stack([lens, -lens @ self.eye])

    def rays(self, width: int, height: int) -> Floats:
        """The 3 × 4 matrix from ((column, row, 1) × depth, 1) back to the world."""
        return np.column_stack([np.linalg.inv(self.projection(width, height)[:, :3]), self.eye])
