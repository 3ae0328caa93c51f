"""Other bodies from any robot: larger, or with longer or shorter limbs, at the same density."""

from dataclasses import dataclass, replace

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.robot.description import Place
from zmptrack_ros.robot.keypoints import SIDES
from zmptrack_ros.robot.robot import Robot, build_robot


@dataclass(frozen=True)
class Morphology:
    """Factors on lengths. Motors and joints follow `size` by dynamic similarity; a longer limb keeps its motors."""

    size: float = 1.0
    legs: float = 1.0  # along the thighs and shins
    arms: float = 1.0  # along the upper arms and forearms


MORPHOLOGIES = {
    "nominal": Morphology(),
    "scaled": Morphology(size=1.15),
    "long_legs": Morphology(legs=1.15),
    "short_arms": Morphology(arms=0.8),
}


def _axes(quaternion: Floats) -> Floats:
    return Rotation.from_quat(np.roll(quaternion, -1)).as_matrix()


def _quaternion(axes: Floats) -> Floats:
    return np.roll(Rotation.from_matrix(axes).as_quat(), 1)


def _dissolve_frames(spec: mujoco.MjSpec) -> None:
    """Place every part in its body's own frame."""
    for part in (*spec.bodies, *spec.joints, *spec.geoms, *spec.sites):
        frame = part.frame
        while frame:
            axes = _axes(frame.quat)
            part.pos = frame.pos + axes @ part.pos
            if isinstance(part, mujoco.MjsJoint):
                part.axis = axes @ part.axis
            else:
                part.quat = _quaternion(axes @ _axes(part.quat))
            frame = frame.frame
    for frame in spec.frames:
        frame.pos, frame.quat = [0, 0, 0], [1, 0, 0, 0]


def _locate(data: mujoco.MjData, place: Place) -> tuple[int, Floats]:
    """A place's body, and where it is in the world."""
    if place.joint:
        return int(data.model.joint(place.joint).bodyid[0]), data.joint(place.joint).xanchor
    body = data.body(place.body)
    return body.id, body.xpos + body.xmat.reshape(3, 3) @ place.offset


def _limb_stretches(data: mujoco.MjData, places: list[Place], factor: float) -> dict[int, Floats]:
    """For each body of a limb but its foot or hand, the map in its own frame that stretches it along its segment."""
    (first, top), (middle, bend), (last, end) = (_locate(data, place) for place in places)
    stretches, body = {}, last
    if last != middle:
        body, end = data.model.body_parentid[last], data.xpos[last]
    while body >= first:
        along = (end - bend if body >= middle else bend - top) @ data.xmat[body].reshape(3, 3)
        stretches[int(body)] = np.eye(3) + (factor - 1) * np.outer(along, along) / (along @ along)
        body = data.model.body_parentid[body]
    return stretches


def _deform_mass(body: mujoco.MjsBody, model: mujoco.MjModel, stretch: Floats) -> None:
    """Exact for a solid of any shape: its second moments transform as the stretch does."""
    inertia, axes, volume = model.body_inertia[body.id], _axes(model.body_iquat[body.id]), np.linalg.det(stretch)
    moments, axes = np.linalg.eigh(volume * (stretch @ axes * (inertia.sum() / 2 - inertia)) @ (stretch @ axes).T)
    body.mass, body.ipos = volume * model.body_mass[body.id], stretch @ model.body_ipos[body.id]
    body.iquat = _quaternion(axes * np.linalg.det(axes))
    body.inertia, body.explicitinertial = moments.sum() - moments, True


def _deform_geom(spec: mujoco.MjSpec, geom: mujoco.MjsGeom, stretch: Floats) -> None:
    """A geom keeps its kind, so each of its own axes is scaled and none is sheared."""
    axes, kinds = _axes(geom.quat), mujoco.mjtGeom
    factors = np.linalg.norm(stretch @ axes, axis=0)
    if geom.meshname:
        mesh = spec.mesh(geom.meshname)
        geom.meshname = f"{mesh.name}_{geom.id}"  # another body may use the mesh as it is
        shape = {name: getattr(mesh, name) for name in ("file", "uservert", "userface", "refpos", "refquat", "inertia")}
        spec.add_mesh(name=geom.meshname, scale=mesh.scale * factors, **shape)
    elif geom.type in (kinds.mjGEOM_BOX, kinds.mjGEOM_ELLIPSOID):
        geom.size = geom.size * factors
    else:
        across = np.median(np.linalg.eigvalsh(stretch))
        geom.size = geom.size * [across, factors[2], 1]
        geom.quat = _quaternion(Rotation.align_vectors([stretch @ axes[:, 2]], [axes[:, 2]])[0].as_matrix() @ axes)


def _scale_drives(spec: mujoco.MjSpec, size: float) -> None:
    """At equal Froude number, torques go as size⁴ and times as √size."""
    for actuator in spec.actuators:
        actuator.gear[0] *= size**4
    powers = {"stiffness": 4, "frictionloss": 4, "actfrcrange": 4, "damping": 4.5, "armature": 5}
    for joint in spec.joints:
        for name, power in powers.items():
            setattr(joint, name, getattr(joint, name) * size**power)


def find_morphology(name: str) -> Morphology:
    if name not in MORPHOLOGIES:
        raise InputError(f"no morphology is called {name!r}; choose {', '.join(MORPHOLOGIES)}")
    return MORPHOLOGIES[name]


def reshape(robot: Robot, morphology: str | Morphology) -> Robot:
    """`robot` with another body, standing on the floor as it did."""
    shape = find_morphology(morphology) if isinstance(morphology, str) else morphology
    if shape == Morphology():
        return robot
    if not all(0.25 <= factor <= 4 for factor in vars(shape).values()):
        raise InputError(f"a morphology's factors are between 0.25 and 4, not {shape}")
    spec, places = mujoco.MjSpec.from_string(robot.mjcf), robot.description.keypoints
    _dissolve_frames(spec)
    model = spec.compile()
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    limbs: dict[int, Floats] = {}
    for side in SIDES:
        for parts, factor in ((("hip", "knee", "heel"), shape.legs), (("shoulder", "elbow", "hand"), shape.arms)):
            limbs |= _limb_stretches(data, [places[f"{side}_{part}"] for part in parts], factor)
    root = spec.joints[0].parent
    stretches = {}
    for body in (root, *root.find_all("body")):
        stretches[body.name] = stretch = shape.size * limbs.get(body.id, np.eye(3))
        _deform_mass(body, model, stretch)
        for geom in body.geoms:
            _deform_geom(spec, geom, stretch)
        for part in (*body.bodies, *body.joints, *body.geoms, *body.sites):
            part.pos = stretch @ part.pos
    _scale_drives(spec, shape.size)
    for key in spec.keys:
        spec.delete(key)
    moved = {
        name: replace(place, offset=tuple(stretches[place.body] @ place.offset)) if place.body else place
        for name, place in places.items()
    }
    height, data = _locate(data, places["left_heel"])[1][2], mujoco.MjData(spec.compile())
    mujoco.mj_kinematics(data.model, data)
    root.pos[2] += shape.size * height - _locate(data, moved["left_heel"])[1][2]
    return build_robot(robot.name, spec, [replace(robot.description, keypoints=moved)])
