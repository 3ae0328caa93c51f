"""Filling in the tree that kernels read, from a MuJoCo model and its description."""

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from zmptrack_ros.arrays import Floats, Ints
from zmptrack_ros.errors import InputError
from zmptrack_ros.numerics.jit import Record, record
from zmptrack_ros.robot.description import FEET, SUPPORTS, Description
from zmptrack_ros.robot.keypoints import INDEX, KEYPOINTS, both
from zmptrack_ros.robot.shapes import floor_friction, sole_corners, spheres_of, spread_out
from zmptrack_ros.robot.tree import ROOT, TREE

_SOLE_SLACK = 0.02  # m
_ENOUGH_GUARDS = 40  # each costs the planner time, and a meshed robot has hundreds


class _Frames:
    """The links' world frames in the model's default pose."""

    def __init__(self, model: mujoco.MjModel) -> None:
        self.model, self.data = model, mujoco.MjData(model)
        mujoco.mj_kinematics(model, self.data)
        root = self.data.body(model.jnt_bodyid[0])
        hinges = [Rotation.align_vectors([axis], [(0, 0, 1)])[0].as_matrix() for axis in self.data.xaxis[1:]]
        self.rotation = np.array([root.xmat.reshape(3, 3)] * 6 + hinges)
        self.origin = np.vstack([[root.xpos] * 6, self.data.xanchor[1:]])
        moving = model.body_weldid
        self.link_of_body = np.where(moving > 0, model.body_dofadr[moving] + model.body_dofnum[moving] - 1, -1)

    def local(self, links: Ints, points: Floats) -> Floats:
        return np.einsum("nji,nj->ni", self.rotation[links], points - self.origin[links])


def _fill(field: np.ndarray, values: object, what: str = "parts") -> int:
    rows = np.asarray(values)
    if len(rows) > len(field):
        raise InputError(f"the robot has {len(rows)} {what}; the limit is {len(field)}")
    field[: len(rows)] = rows.reshape(-1, *field.shape[1:])
    return len(rows)


def _add_joints(tree: Record, frames: _Frames) -> None:
    model, size = frames.model, frames.model.nv
    tree.nv, tree.gravity = size, -model.opt.gravity[2]
    parents = model.dof_parentid
    _fill(tree.parent, parents)
    _fill(tree.before, [2] * 6 + list(parents[6:]))
    _fill(tree.after, [2] * 3 + [ROOT] * 3 + list(range(6, size)))
    for link in range(1, size):
        chain = [*tree.chain[parents[link], : tree.depth[parents[link]] + 1], link]
        tree.depth[link] = _fill(tree.chain[link], chain, "degrees of freedom in one chain") - 1
    _fill(tree.offset, frames.local(parents, frames.origin))
    _fill(tree.axes, frames.rotation.transpose(0, 2, 1) @ frames.rotation[parents])
    _fill(tree.armature, model.dof_armature)
    _fill(tree.damping, model.dof_damping)
    _fill(tree.friction, model.dof_frictionloss)
    _fill(tree.zero_angle[6:], model.qpos0[7:])
    _fill(tree.stiffness[6:], model.jnt_stiffness[1:])
    _fill(tree.spring_angle[6:], model.qpos_spring[7:])
    ranges = np.where(model.jnt_limited[1:, None], model.jnt_range[1:], (-np.inf, np.inf))
    tree.low[6:size], tree.high[6:size] = ranges.T
    tree.torque_limit[model.jnt_dofadr[model.actuator_trnid[:, 0]]] = model.actuator_gear[:, 0]


def _add_inertia(tree: Record, frames: _Frames) -> None:
    model, data = frames.model, frames.data
    for link in range(tree.nv):
        bodies = np.flatnonzero((frames.link_of_body == link) & (model.body_mass > 0))
        if not len(bodies):
            continue
        masses, centres = model.body_mass[bodies], frames.local(np.full(len(bodies), link), data.xipos[bodies])
        tree.mass[link], tree.centre[link] = masses.sum(), masses @ centres / masses.sum()
        axes, arms = frames.rotation[link].T @ data.ximat[bodies].reshape(-1, 3, 3), centres - tree.centre[link]
        spread = arms.T * masses @ arms
        own = np.einsum("nik,nk,njk->ij", axes, model.body_inertia[bodies], axes)
        moments, principal = np.linalg.eigh(own + np.trace(spread) * np.eye(3) - spread)
        tree.gyration[link] = (principal * np.sqrt(moments.clip(0))).T
        tree.subtree_mass[tree.chain[link, : tree.depth[link] + 1]] += tree.mass[link]


def _add_limits(tree: Record, model: mujoco.MjModel) -> None:
    ranges = [
        ((link, link), (1.0, 0.0), model.jnt_range[link - ROOT], model.dof_invweight0[link])
        for link in ROOT + np.flatnonzero(model.jnt_limited)
    ]
    for tendon in np.flatnonzero(model.tendon_limited):
        wraps = model.tendon_adr[tendon] + np.arange(model.tendon_num[tendon])
        joints = sorted(zip(model.jnt_dofadr[model.wrap_objid[wraps]], model.wrap_prm[wraps], strict=True))[::-1]
        (deep, deep_gain), (shallow, shallow_gain) = [*joints, (joints[0][0], 0.0)][:2]
        if tree.chain[deep, tree.depth[shallow]] != shallow:
            raise InputError(f"not supported: tendon '{model.tendon(tendon).name}', which joins two limbs")
        gains = (deep_gain, shallow_gain)
        ranges.append(((deep, shallow), gains, model.tendon_range[tendon], model.tendon_invweight0[tendon]))
    tree.limit_count = _fill(tree.limit_link, [links for links, *_ in ranges for _ in range(2)], "limits")
    _fill(tree.limit_gain, [np.multiply(sign, gains) for _, gains, *_ in ranges for sign in (1, -1)])
    _fill(tree.limit_bound, [bound for _, _, (low, high), _ in ranges for bound in (low, -high)])
    _fill(tree.limit_inertia, [1 / inverse for *_, inverse in ranges for _ in range(2)])


def _add_keypoints(tree: Record, frames: _Frames, description: Description) -> None:
    model, data = frames.model, frames.data
    links, points = np.zeros(len(KEYPOINTS), np.int64), np.zeros((len(KEYPOINTS), 3))
    for name, place in description.keypoints.items():
        if place.joint:
            joint = model.joint(place.joint)
            links[INDEX[name]], points[INDEX[name]] = joint.dofadr[0], data.xanchor[joint.id]
        else:
            body = data.body(place.body)
            links[INDEX[name]] = frames.link_of_body[body.id]
            points[INDEX[name]] = body.xpos + body.xmat.reshape(3, 3) @ place.offset
    links[0], points[0] = frames.link_of_body[model.body(description.pelvis).id], points[both("hip")].mean(axis=0)
    if links.min() < ROOT:
        raise InputError(f"keypoint {KEYPOINTS[links.argmin()]} is not on a moving part of the robot")
    left, right = points[both("hip")]
    if left[1] - right[1] <= 0.95 * np.linalg.norm(left - right):
        raise InputError("left_hip is not to the left of right_hip in a default pose that is upright and facing +x")
    tree.keypoint_link, tree.keypoint_offset = links, frames.local(links, points)
    tree.pelvis_rotation = np.roll(Rotation.from_matrix(frames.rotation[links[0]].T).as_quat(), 1)
    leg = [INDEX[f"left_{part}"] for part in ("hip", "knee", "heel")]
    joints = np.setdiff1d(tree.chain[links[leg[-1]]], tree.chain[links[0]])
    length = np.linalg.norm(np.diff(points[leg], axis=0), axis=1).sum()
    tree.strength = tree.torque_limit[joints].sum() / (tree.subtree_mass[0] * tree.gravity * length)


def _add_spheres(tree: Record, frames: _Frames, support_of_geom: Ints, floor: int) -> None:
    friction = floor_friction(frames.model, floor)
    geoms, centres, radii = spheres_of(frames.model, frames.data, list(friction))
    links = frames.link_of_body[frames.model.geom_bodyid[geoms]]
    offsets, contacts = frames.local(links, centres), []
    for patch, name in enumerate(SUPPORTS):
        spheres = np.flatnonzero(support_of_geom[geoms] == patch)
        if patch < FEET and not len(spheres):
            raise InputError(f"{name} has no geom that collides with the floor")
        if len(set(links[spheres])) > 1:
            raise InputError(f"the bodies of {name} must be fixed to each other")
        if patch < FEET:
            spheres = spheres[sole_corners(centres[spheres], radii[spheres])]
        else:  # a hand bears weight on its far end
            spheres = spheres[np.argsort(np.linalg.norm(offsets[spheres], axis=1) + radii[spheres])[-1:]]
        contacts += list(spheres)
        tree.patch_link[patch], tree.patch_start[patch + 1] = max(links[spheres], default=ROOT), len(contacts)
    tree.contact_count = _fill(tree.contact_link, links[contacts])
    _fill(tree.contact_offset, offsets[contacts])
    _fill(tree.contact_radius, radii[contacts])
    _fill(tree.contact_friction, [friction[geom] for geom in geoms[contacts]])
    # A sphere right beside a support comes near the floor with it.
    gaps = np.linalg.norm(centres[:, None] - centres[contacts], axis=2).min(axis=1)
    guards = np.flatnonzero((support_of_geom[geoms] < 0) & (gaps > 0.05))
    guards = guards[spread_out(centres[guards], radii[guards], _ENOUGH_GUARDS)]
    tree.guard_count = _fill(tree.guard_link, links[guards])
    _fill(tree.guard_offset, offsets[guards])
    _fill(tree.guard_radius, radii[guards])


def _require_soles(tree: Record, frames: _Frames) -> None:
    def heights(links: Ints, offsets: Floats) -> Floats:
        return frames.origin[links, 2] + np.einsum("ni,ni->n", frames.rotation[links, 2], offsets)

    bottoms = heights(tree.contact_link, tree.contact_offset) - tree.contact_radius
    points = heights(tree.keypoint_link, tree.keypoint_offset)
    for side, keypoints in enumerate(zip(both("heel"), both("toe"), strict=True)):
        sole = bottoms[tree.patch_start[side] : tree.patch_start[side + 1]].min()
        for keypoint in keypoints:
            if (gap := abs(points[keypoint] - sole)) > _SOLE_SLACK:
                raise InputError(f"{KEYPOINTS[keypoint]} is {100 * gap:.1f} cm from the sole, and belongs on it")


def build_tree(model: mujoco.MjModel, description: Description, support_of_geom: Ints, floor: int) -> Record:
    tree, frames = record(TREE), _Frames(model)
    _add_joints(tree, frames)
    _add_inertia(tree, frames)
    _add_limits(tree, model)
    _add_keypoints(tree, frames, description)
    _add_spheres(tree, frames, support_of_geom, floor)
    _require_soles(tree, frames)
    return tree
