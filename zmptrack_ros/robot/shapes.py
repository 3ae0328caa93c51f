"""Geoms as the spheres with which they can touch a flat floor."""

from itertools import product

import mujoco
import numpy as np

from zmptrack_ros.arrays import Floats, Ints

# Tilted just off the six axes, so that a flat face yields its corners.
_PROBES = np.array(
    [np.roll((sign, 0.2 * a, 0.2 * b), axis) for axis in range(3) for sign, a, b in product((-1, 1), repeat=3)]
)
_OUTWARD = np.array([(1.1, 1), (1.1, -1), (-1.1, 1), (-1.1, -1), (1, 0), (-1, 0)])
_SOLE_THICKNESS = 0.004  # m


def floor_geom(model: mujoco.MjModel) -> int | None:
    planes = np.flatnonzero(model.geom_type == mujoco.mjtGeom.mjGEOM_PLANE)
    return int(planes[0]) if len(planes) else None


def floor_friction(model: mujoco.MjModel, floor: int) -> dict[int, float]:
    """The friction coefficient of each robot geom that collides with the floor."""
    friction = {}
    for geom in np.flatnonzero(model.body_rootid[model.geom_bodyid] == model.jnt_bodyid[0]):
        contype, affinity, pair = model.geom_contype, model.geom_conaffinity, np.array([geom, floor])
        if contype[geom] & affinity[floor] or contype[floor] & affinity[geom]:
            deciding = pair[model.geom_priority[pair] == model.geom_priority[pair].max()]
            friction[int(geom)] = float(model.geom_friction[deciding, 0].max())
    for first, second, coefficients in zip(model.pair_geom1, model.pair_geom2, model.pair_friction, strict=True):
        if floor in (first, second):
            friction[int(first + second - floor)] = float(coefficients[0])
    return friction


def _local_spheres(model: mujoco.MjModel, geom: int) -> tuple[Floats, float]:
    size, kinds = model.geom_size[geom], mujoco.mjtGeom
    match model.geom_type[geom]:
        case kinds.mjGEOM_SPHERE:
            return np.zeros((1, 3)), size[0]
        case kinds.mjGEOM_CAPSULE:
            return np.outer((-1, 1), (0, 0, size[1])), size[0]
        case kinds.mjGEOM_CYLINDER:
            return np.array([(x, y, z) for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1)) for z in (-1, 1)]) * size[
                [0, 0, 1]
            ], 0.0
        case kinds.mjGEOM_ELLIPSOID:
            return np.unique(np.vstack([np.diag(size - size.min()), np.diag(size.min() - size)]), axis=0), size.min()
        case kinds.mjGEOM_MESH:
            mesh = model.geom_dataid[geom]
            vertices = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
            return vertices[np.unique((vertices @ _PROBES.T).argmax(axis=0))].astype(float), 0.0
    return np.array(list(product((-1, 1), repeat=3))) * size, 0.0


def spheres_of(model: mujoco.MjModel, data: mujoco.MjData, geoms: list[int]) -> tuple[Ints, Floats, Floats]:
    """Each sphere's geom, world centre and radius."""
    owners, centres, radii = [], [], []
    for geom in geoms:
        local, radius = _local_spheres(model, geom)
        centres.extend(data.geom_xpos[geom] + local @ data.geom_xmat[geom].reshape(3, 3).T)
        owners += [geom] * len(local)
        radii += [radius] * len(local)
    return np.array(owners, dtype=np.int64), np.reshape(centres, (-1, 3)), np.array(radii)


def sole_corners(centres: Floats, radii: Floats) -> Ints:
    """Up to four spheres that outline the sole of a foot that stands flat and points along x."""
    bottoms = centres[:, 2] - radii
    sole = np.flatnonzero(bottoms < bottoms.min() + _SOLE_THICKNESS)
    flat = centres[sole, :2] / np.ptp(centres[sole, :2], axis=0).clip(1e-3)
    # A pointed heel takes two corners at once, which leaves room for the tip of a pointed toe.
    outermost = (flat @ _OUTWARD.T).argmax(axis=0).tolist()
    return np.sort(sole[list(dict.fromkeys(outermost))[:4]])


def spread_out(centres: Floats, radii: Floats, count: int) -> Ints:
    """Up to so many spheres, each in turn the one that sticks out farthest from those before it."""
    chosen, beyond = [], 1e3 + radii
    for _ in range(min(count, len(radii))):
        chosen.append(best := int(beyond.argmax()))
        beyond = np.minimum(beyond, np.linalg.norm(centres - centres[best], axis=1) + radii - radii[best])
        beyond[best] = -np.inf
    return np.sort(np.array(chosen, dtype=np.int64))
