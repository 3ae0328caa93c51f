"""Triangles to samples.

The edge functions are homogeneous (Olano and Greer, 1997), so interpolation is right in perspective and a
triangle that reaches behind the camera needs no clipping.
"""

import numpy as np

from zmptrack_ros.arrays import Floats, Ints
from zmptrack_ros.numerics.jit import inline, kernel

Triple = tuple[float, float, float]


@inline
def dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def row_of(rows: Floats, index: int) -> Triple:
    return rows[index, 0], rows[index, 1], rows[index, 2]


@inline
def _cross(a: Triple, b: Triple) -> Triple:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inline
def _span(a: Triple, b: Triple, c: Triple, axis: int, size: int) -> tuple[int, int]:
    """The samples whose centres the triangle may cover, along one axis."""
    if min(a[2], b[2], c[2]) <= 0:
        return 0, size
    places = a[axis] / a[2], b[axis] / b[2], c[axis] / c[2]
    return int(min(max(min(places) + 0.5, 0.0), size)), int(min(max(max(places) + 0.5, 0.0), size))


@kernel
def rasterise(
    projected: Floats,
    faces: Ints,
    normals: Floats,
    face_normals: Ints,
    part: int,
    nearness: np.ndarray,
    surface: np.ndarray,
    bounds: Ints,
) -> None:
    """Keep, for each sample, the nearest surface's 1 ÷ depth, and its normal and part.

    `projected` holds (column, row, 1) × depth. `bounds` (top, bottom, left, right) grows to hold what is drawn.
    """
    for face in range(len(faces)):
        a, b, c = (
            row_of(projected, faces[face, 0]),
            row_of(projected, faces[face, 1]),
            row_of(projected, faces[face, 2]),
        )
        edges = _cross(b, c), _cross(c, a), _cross(a, b)
        volume = dot(a, edges[0])
        if volume >= 0 or max(a[2], b[2], c[2]) <= 0:  # it faces away, or lies behind
            continue
        left, right = _span(a, b, c, 0, nearness.shape[1])
        top, bottom = _span(a, b, c, 1, nearness.shape[0])
        bounds[0], bounds[1] = min(bounds[0], top), max(bounds[1], bottom)
        bounds[2], bounds[3] = min(bounds[2], left), max(bounds[3], right)
        for row in range(top, bottom):
            for column in range(left, right):
                ray = (column + 0.5) / volume, (row + 0.5) / volume, 1.0 / volume
                shares = dot(edges[0], ray), dot(edges[1], ray), dot(edges[2], ray)
                near = shares[0] + shares[1] + shares[2]
                if min(shares) < 0 or near <= nearness[row, column]:
                    continue
                nearness[row, column], surface[row, column, 3] = near, part
                for axis in range(3):
                    surface[row, column, axis] = (
                        shares[0] * normals[face_normals[face, 0], axis]
                        + shares[1] * normals[face_normals[face, 1], axis]
                        + shares[2] * normals[face_normals[face, 2], axis]
                    )
