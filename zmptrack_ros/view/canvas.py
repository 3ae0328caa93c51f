"""Drawing meshes into an image, with no display, GL or system library."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zmptrack_ros.arrays import Floats, Ints
from zmptrack_ros.view.camera import Camera
from zmptrack_ros.view.raster import rasterise
from zmptrack_ros.view.shading import SAMPLES, Sun, paint_floor, paint_parts
from zmptrack_ros.view.shapes import Mesh

Colour = tuple[int, int, int]
Pixels = NDArray[np.uint8]  # (rows, columns, RGB)

SUN_TURN, SUN_ELEVATION = np.radians([-40, -58])  # from the camera's azimuth, and from level
SHADOW_GRAIN, SHADOW_SIZE = 0.009, 1600  # m for each sample of the shadow map, and the most samples along its side


class Part(NamedTuple):
    mesh: Mesh
    axes: Floats  # its rotation, times any scale
    position: Floats
    colour: Colour


class _Samples:
    def __init__(self, width: int, height: int) -> None:
        self.nearness, self.surface = np.zeros((height, width), np.float32), np.empty((height, width, 4), np.float32)

    def draw(self, parts: Sequence[Part], projection: Floats) -> Ints:
        height, width = self.nearness.shape
        bounds, lens = np.array([height, 0, width, 0]), projection[:, :3]
        for index, (mesh, axes, position, _) in enumerate(parts):
            projected = mesh.vertices @ (lens @ axes).T + (lens @ position + projection[:, 3])
            normals = mesh.normals @ axes.T
            rasterise(projected, mesh.faces, normals, mesh.face_normals, index, self.nearness, self.surface, bounds)
        return bounds


def _sun(camera: Camera, casters: Sequence[Part]) -> Sun:
    places = np.array([part.position for part in casters] or [camera.target])
    low, high = places.min(axis=0), places.max(axis=0)
    across = float(np.linalg.norm(high - low)) + 0.8
    view = Camera((low + high) / 2, camera.azimuth + SUN_TURN, SUN_ELEVATION, 20 * across, across)
    size = min(round(across / SHADOW_GRAIN), SHADOW_SIZE)
    samples, projection = _Samples(size, size), view.projection(size, size)
    samples.draw(casters, projection)
    return Sun(-view.axes[2], projection, samples.nearness)


class Canvas:
    """Call `begin`, then `paint` for each layer from the back."""

    def __init__(self, width: int, height: int) -> None:
        self._size, self._samples = (width, height), _Samples(SAMPLES * width, SAMPLES * height)

    def begin(self, camera: Camera, casters: Sequence[Part]) -> None:
        """A new `image`, of the floor and the shadows of `casters`."""
        width, height = self._size
        self.image: Pixels = np.empty((height, width, 3), np.uint8)
        self._sun = _sun(camera, casters)
        self._projection = camera.projection(SAMPLES * width, SAMPLES * height)
        self._rays = camera.rays(SAMPLES * width, SAMPLES * height)
        reach = camera.height * max(width / height, 2.0)
        paint_floor(camera.rays(width, height), np.array(camera.target), reach, self._sun, self.image)

    def paint(self, parts: Sequence[Part], opacity: float = 1.0) -> None:
        """The parts hide each other by depth, and lie over all earlier layers."""
        samples, colours = self._samples, np.array([part.colour for part in parts], float).reshape(-1, 3)
        bounds = samples.draw(parts, self._projection)
        paint_parts(self._rays, self._sun, colours, opacity, samples.nearness, samples.surface, bounds, self.image)
