"""Triangle meshes for a model's geoms, for every view that is not MuJoCo's own."""

from functools import cache
from typing import NamedTuple

import mujoco
import numpy as np
import trimesh

from zmptrack_ros.arrays import Floats, Ints

Kind = mujoco.mjtGeom


class Mesh(NamedTuple):
    vertices: Floats
    faces: Ints
    normals: Floats
    face_normals: Ints  # for each corner of each face, a row of `normals`


def _mesh(vertices: np.ndarray, faces: np.ndarray, normals: np.ndarray, face_normals: np.ndarray) -> Mesh:
    parts = zip((vertices, faces, normals, face_normals), (float, np.int64) * 2, strict=True)
    return Mesh(*(np.array(part, kind, order="C") for part, kind in parts))


def _smooth(shape: trimesh.Trimesh) -> Mesh:
    return _mesh(shape.vertices, shape.faces, shape.vertex_normals, shape.faces)


def _faceted(shape: trimesh.Trimesh) -> Mesh:
    return _mesh(shape.vertices, shape.faces, shape.face_normals, np.arange(len(shape.faces)).repeat(3).reshape(-1, 3))


@cache
def ball() -> Mesh:
    """Of unit radius."""
    return _smooth(trimesh.creation.icosphere(2))


@cache
def rod() -> Mesh:
    """Of unit radius, from z = 0 to 1."""
    return _faceted(trimesh.creation.cylinder(1.0, segment=[(0, 0, 0), (0, 0, 1)], sections=16))


def plate(corners: Floats) -> Mesh:
    """A level convex polygon."""
    fan = np.array([(0, corner, corner + 1) for corner in range(1, len(corners) - 1)])
    return _mesh(corners, fan, np.array([[0, 0, 1]]), np.zeros_like(fan))


def geom_mesh(model: mujoco.MjModel, geom: int) -> Mesh | None:
    """In the geom's frame. None for planes and height fields."""
    size = model.geom_size[geom]
    match Kind(model.geom_type[geom]):
        case Kind.mjGEOM_SPHERE:
            return _smooth(trimesh.creation.icosphere(3, size[0]))
        case Kind.mjGEOM_ELLIPSOID:
            return _smooth(trimesh.creation.icosphere(3).apply_scale(size))
        case Kind.mjGEOM_CAPSULE:
            return _smooth(trimesh.creation.capsule(2 * size[1], size[0], (14, 10)))
        case Kind.mjGEOM_CYLINDER:
            return _faceted(trimesh.creation.cylinder(size[0], 2 * size[1], sections=40))
        case Kind.mjGEOM_BOX:
            return _faceted(trimesh.creation.box(2 * size))
        case Kind.mjGEOM_MESH:
            mesh = model.mesh(model.geom_dataid[geom]).id
            faces = slice(model.mesh_faceadr[mesh], model.mesh_faceadr[mesh] + model.mesh_facenum[mesh])
            return _mesh(
                model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]],
                model.mesh_face[faces],
                model.mesh_normal[model.mesh_normaladr[mesh] :][: model.mesh_normalnum[mesh]],
                model.mesh_facenormal[faces],
            )
    return None
