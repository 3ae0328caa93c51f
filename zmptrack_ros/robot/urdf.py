"""A robot as URDF, with MuJoCo's names, angles and frames.

A URDF joint has one axis, at its child's origin. So a body with several hinges, or with one off its
origin, becomes a chain of massless links that ends in the body's own.
"""

import warnings
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.robot.adjustments import by_joint
from zmptrack_ros.robot.robot import Robot

BASE_LINK = "base_link"  # at the root body, and massless, as KDL wants of a root
SPEED_LIMIT = 50.0  # rad/s; URDF requires one, and a description need not give it
_HIDDEN_GROUPS = 3  # MuJoCo draws the geom groups below this one
_ZERO, _UNTURNED = np.zeros(3), Rotation.identity()

Shape = tuple[str, dict[str, str], Floats, Rotation]  # tag, attributes, and pose in the body


def _text(*values: float) -> str:
    return " ".join(f"{round(float(value), 9) + 0.0:.9g}" for value in values)


def _rotation(quaternion: Floats) -> Rotation:
    return Rotation.from_quat(np.roll(quaternion, -1))


def _add_origin(parent: Element, position: Floats, rotation: Rotation) -> None:
    with warnings.catch_warnings(action="ignore"):  # at gimbal lock, the angles still give the rotation
        SubElement(parent, "origin", xyz=_text(*position), rpy=_text(*rotation.as_euler("xyz")))


def _add_joint(
    urdf: Element, name: str, kind: str, parent: str, child: str, position: Floats, rotation: Rotation
) -> Element:
    joint = SubElement(urdf, "joint", name=name, type=kind)
    SubElement(joint, "parent", link=parent)
    SubElement(joint, "child", link=child)
    _add_origin(joint, position, rotation)
    return joint


def _link_name(model: mujoco.MjModel, body: int) -> str:
    name = model.body(body).name
    return name if name and (name != BASE_LINK or body == model.jnt_bodyid[0]) else f"body_{body}"


def _add_joints(urdf: Element, robot: Robot, body: int) -> None:
    model, name = robot.model, _link_name(robot.model, body)
    parent, anchor = _link_name(model, model.body_parentid[body]), _ZERO
    position, rotation = model.body_pos[body], _rotation(model.body_quat[body])
    hinges = np.flatnonzero(model.jnt_bodyid == body)
    for index in hinges:
        hinge = model.joint(index)
        if not hinge.name:
            raise InputError(f"a joint of the body '{name}' has no name, and ROS knows joints by name")
        child = name if index == hinges[-1] and not hinge.pos.any() else f"{hinge.name}_axis"
        position = position + rotation.apply(hinge.pos - anchor)
        rotation = rotation * Rotation.from_rotvec(-hinge.qpos0[0] * hinge.axis)
        kind = "revolute" if hinge.limited[0] else "continuous"
        joint = _add_joint(urdf, hinge.name, kind, parent, child, position, rotation)
        SubElement(joint, "axis", xyz=_text(*hinge.axis))
        bounds = {"lower": _text(hinge.range[0]), "upper": _text(hinge.range[1])} if hinge.limited[0] else {}
        speed = by_joint(robot.description.speed_limits, robot.joint_names).get(hinge.name, SPEED_LIMIT)
        SubElement(joint, "limit", bounds, effort=_text(robot.torque_limits[index - 1]), velocity=_text(speed))
        SubElement(joint, "dynamics", damping=_text(hinge.damping[0]), friction=_text(hinge.frictionloss[0]))
        if child == name:
            return
        SubElement(urdf, "link", name=child)
        parent, anchor, position, rotation = child, hinge.pos, _ZERO, _UNTURNED
    _add_joint(urdf, f"{name}_fixed", "fixed", parent, name, position - anchor, rotation)


def _mesh_shapes(robot: Robot, geom: int, position: Floats, rotation: Rotation) -> Iterator[Shape]:
    """A mesh with no file is drawn as its bounding box."""
    model, index = robot.model, robot.model.geom_dataid[geom]
    mesh = robot.spec.meshes[index]
    if not mesh.file:
        centre, half = model.geom_aabb[geom].reshape(2, 3)
        yield "box", {"size": _text(*2 * half)}, position + rotation.apply(centre), rotation
        return
    # MuJoCo has moved the file's vertices to their principal axes.
    rotation = rotation * _rotation(model.mesh_quat[index]).inv()
    file = Path(robot.spec.meshdir, mesh.file).resolve()
    attributes = {"filename": file.as_uri(), "scale": _text(*mesh.scale)}
    yield "mesh", attributes, position - rotation.apply(model.mesh_pos[index]), rotation


def _shapes(robot: Robot, geom: int) -> Iterator[Shape]:
    model, kinds = robot.model, mujoco.mjtGeom
    kind, size = kinds(model.geom_type[geom]), model.geom_size[geom]
    position, rotation = model.geom_pos[geom], _rotation(model.geom_quat[geom])
    if kind == kinds.mjGEOM_MESH:
        yield from _mesh_shapes(robot, geom, position, rotation)
    elif kind == kinds.mjGEOM_SPHERE:
        yield "sphere", {"radius": _text(size[0])}, position, _UNTURNED
    elif kind in (kinds.mjGEOM_CYLINDER, kinds.mjGEOM_CAPSULE):
        yield "cylinder", {"radius": _text(size[0]), "length": _text(2 * size[1])}, position, rotation
        for end in (-1, 1) if kind == kinds.mjGEOM_CAPSULE else ():
            yield "sphere", {"radius": _text(size[0])}, position + rotation.apply([0, 0, end * size[1]]), _UNTURNED
    else:  # a box, or the box around an ellipsoid
        yield "box", {"size": _text(*2 * size)}, position, rotation


def _add_geoms(link: Element, robot: Robot, body: int) -> None:
    model = robot.model
    geoms = np.flatnonzero(model.geom_bodyid == body)
    drawn = geoms[model.geom_group[geoms] < _HIDDEN_GROUPS]
    if not (model.geom_group[model.body_rootid[model.geom_bodyid] == model.jnt_bodyid[0]] < _HIDDEN_GROUPS).any():
        drawn = geoms
    paired = np.isin(geoms, [model.pair_geom1, model.pair_geom2])
    solid = geoms[paired | (model.geom_contype[geoms] | model.geom_conaffinity[geoms]).astype(bool)]
    for role, chosen in (("visual", drawn), ("collision", solid)):
        for geom in chosen:
            material = model.geom_matid[geom]
            colour = model.mat_rgba[material] if material >= 0 else model.geom_rgba[geom]
            for tag, attributes, position, rotation in _shapes(robot, geom):
                element = SubElement(link, role)
                _add_origin(element, position, rotation)
                SubElement(SubElement(element, "geometry"), tag, attributes)
                if role == "visual":
                    name = bytes(round(255 * part) for part in colour.clip(0, 1)).hex()
                    rgba = _text(*colour.astype(float).round(3))
                    SubElement(SubElement(element, "material", name=name), "color", rgba=rgba)


def _add_link(urdf: Element, robot: Robot, body: int) -> None:
    model = robot.model
    link = SubElement(urdf, "link", name=_link_name(model, body))
    if model.body_mass[body]:
        inertial, axes = SubElement(link, "inertial"), _rotation(model.body_iquat[body]).as_matrix()
        _add_origin(inertial, model.body_ipos[body], _UNTURNED)
        SubElement(inertial, "mass", value=_text(model.body_mass[body]))
        moments = map(_text, (axes * model.body_inertia[body] @ axes.T)[np.triu_indices(3)])
        SubElement(inertial, "inertia", dict(zip(("ixx", "ixy", "ixz", "iyy", "iyz", "izz"), moments, strict=True)))
    _add_geoms(link, robot, body)


def to_urdf(robot: Robot) -> str:
    model, urdf, root = robot.model, Element("robot", name=robot.name), robot.model.jnt_bodyid[0]
    if (name := _link_name(model, root)) != BASE_LINK:
        SubElement(urdf, "link", name=BASE_LINK)
        _add_joint(urdf, f"{name}_fixed", "fixed", BASE_LINK, name, _ZERO, _UNTURNED)
    for body in np.flatnonzero(model.body_rootid == root).tolist():
        if body != root:
            _add_joints(urdf, robot, body)
        _add_link(urdf, robot, body)
    indent(urdf)
    return f'<?xml version="1.0"?>\n<!-- Generated by `zmptrack urdf`. -->\n{tostring(urdf, "unicode")}\n'
