"""Where the links are, and how joints move points on them. Everything is in the world frame."""

import math

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.numerics.jit import Record, inline, kernel, layout
from zmptrack_ros.numerics.simd import Vec, load3, load4, load6, store, vector
from zmptrack_ros.numerics.spatial import (
    combine,
    compose,
    conjugate,
    cross,
    exp,
    log,
    normalised,
    rotated,
    spatial,
    velocity_at,
)
from zmptrack_ros.robot.tree import LINKS, ROOT

POSE = layout(
    ("qpos", np.float64, LINKS),  # as MuJoCo's: link i's angle is qpos[i + 1]
    ("origin", np.float64, (LINKS, 3)),
    ("axes", np.float64, (LINKS, 3, 3)),
    ("screw", np.float64, (LINKS, 6)),  # the twist that a unit rate of each joint gives
)


@kernel
def place_links(tree: Record, pose: Record) -> None:
    """Forward kinematics of `pose.qpos`."""
    root, rotation = load3(pose.qpos, 0), load4(pose.qpos, 3)
    store(pose.origin, ROOT, root)
    for i in range(3):
        unit = vector((i == 0, i == 1, i == 2))
        axis = rotated(rotation, unit)
        store(pose.axes, (ROOT, i), axis)
        store(pose.screw, i, spatial(0.0 * unit, unit))
        store(pose.screw, 3 + i, spatial(axis, cross(root, axis)))
    for link in range(6, tree.nv):
        parent, angle = tree.parent[link], pose.qpos[link + 1] - tree.zero_angle[link]
        cosine, sine = math.cos(angle), math.sin(angle)
        origin = load3(pose.origin, parent) + combine(pose.axes, parent, load3(tree.offset, link))
        x = combine(pose.axes, parent, load3(tree.axes, (link, 0)))
        y = combine(pose.axes, parent, load3(tree.axes, (link, 1)))
        z = combine(pose.axes, parent, load3(tree.axes, (link, 2)))
        store(pose.origin, link, origin)
        store(pose.axes, (link, 0), cosine * x + sine * y)
        store(pose.axes, (link, 1), cosine * y - sine * x)
        store(pose.axes, (link, 2), z)
        store(pose.screw, link, spatial(z, cross(origin, z)))


@inline
def point_on(pose: Record, link: int, offset: Vec) -> Vec:
    return load3(pose.origin, link) + combine(pose.axes, link, offset)


@inline
def keypoint(tree: Record, pose: Record, index: int) -> Vec:
    return point_on(pose, tree.keypoint_link[index], load3(tree.keypoint_offset, index))


@inline
def contact_centre(tree: Record, pose: Record, contact: int) -> Vec:
    return point_on(pose, tree.contact_link[contact], load3(tree.contact_offset, contact))


@inline
def point_slope(pose: Record, joint: int, point: Vec) -> Vec:
    """How a point beyond `joint` moves with it."""
    return velocity_at(load6(pose.screw, joint), point)


@inline
def pelvis_rotation(tree: Record, pose: Record) -> Vec:
    """The pelvis's quaternion, up to sign."""
    link = tree.keypoint_link[0]
    x, y, z = load3(pose.axes, (link, 0)), load3(pose.axes, (link, 1)), load3(pose.axes, (link, 2))
    if z[2] < 0.0:
        if x[0] > y[1]:
            rotation = vector((y[2] - z[1], 1.0 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2]))
        else:
            rotation = vector((z[0] - x[2], x[1] + y[0], 1.0 - x[0] + y[1] - z[2], y[2] + z[1]))
    elif x[0] < -y[1]:
        rotation = vector((x[1] - y[0], z[0] + x[2], y[2] + z[1], 1.0 - x[0] - y[1] + z[2]))
    else:
        rotation = vector((1.0 + x[0] + y[1] + z[2], y[2] - z[1], z[0] - x[2], x[1] - y[0]))
    return compose(normalised(rotation), load4(tree.pelvis_rotation, 0))


@inline
def displace(size: int, qpos: Floats, velocity: Floats, duration: float, out: Floats) -> None:
    """out = qpos ⊕ duration × velocity."""
    store(out, 0, load3(qpos, 0) + duration * load3(velocity, 0))
    store(out, 3, normalised(compose(load4(qpos, 3), exp(duration * load3(velocity, 3)))))
    for link in range(6, size):
        out[link + 1] = qpos[link + 1] + duration * velocity[link]


@inline
def subtract(size: int, qpos: Floats, base: Floats, out: Floats) -> None:
    """out = qpos ⊖ base."""
    turn = log(compose(conjugate(load4(base, 3)), load4(qpos, 3)))
    for i in range(3):
        out[i], out[3 + i] = qpos[i] - base[i], turn[i]
    for link in range(6, size):
        out[link] = qpos[link + 1] - base[link + 1]
