"""A URDF as a free-standing MuJoCo model with a motor on every joint."""

from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import mujoco
import numpy as np

from zmptrack_ros.errors import InputError
from zmptrack_ros.robot.adjustments import add_motor
from zmptrack_ros.robot.shapes import spheres_of

ARMATURE = 0.01  # kg m²; URDF has no rotor inertia, and without any a light link cannot be driven at 200 Hz
TIMESTEP = 0.0025
_COMPILER = {"fusestatic": "false", "strippath": "false", "balanceinertia": "true", "boundinertia": "1e-9"}
_SAME_CLUSTER = 3  # joints; the housings of a hip's or a wrist's links overlap


def spec_from_urdf(root: ElementTree.Element, path: Path) -> tuple[mujoco.MjSpec, dict[str, float]]:
    """The model, and the joints' speed limits."""
    if any("xacro" in str(element.tag) for element in root.iter()):
        raise InputError(f"it is a xacro template: expand it first, with 'xacro {path.name} > robot.urdf'")
    for parent, tag in ((root, "mujoco"), (root, "material"), *((link, "visual") for link in root.findall("link"))):
        for element in parent.findall(tag):
            parent.remove(element)
    ElementTree.SubElement(ElementTree.SubElement(root, "mujoco"), "compiler", _COMPILER, boundmass="1e-6")
    for mesh in root.findall("link/collision/geometry/mesh"):
        mesh.set("filename", str(_find_mesh(mesh.get("filename", ""), path)))
    spec = mujoco.MjSpec.from_string(ElementTree.tostring(root, encoding="unicode"))
    spec.option.timestep, spec.option.integrator = TIMESTEP, mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    base = spec.worldbody.first_body()
    if base is None:
        raise InputError("it has no links")
    for joint in spec.joints:
        if joint.type != mujoco.mjtJoint.mjJNT_FREE:
            joint.armature = ARMATURE
            add_motor(spec, joint)
    if not base.joints:
        base.add_freejoint()
    _couple_mimics(spec, root)
    _stand(spec, base)
    speeds = {
        joint.get("name", ""): float(limit.get("velocity", 0))
        for joint in root.findall("joint")
        for limit in joint.findall("limit")
        if joint.get("type") != "fixed"
    }
    return spec, {name: speed for name, speed in speeds.items() if speed > 0}


def _find_mesh(reference: str, urdf: Path) -> Path:
    """A package's files are sought in the folders above the URDF, whatever the package's folder is called."""
    name = Path(reference.removeprefix("file://").removeprefix("package://"))
    if name.suffix.lower() not in (".stl", ".obj"):
        raise InputError(f"not supported: the collision mesh {reference}, which is neither STL nor OBJ")
    tails = [Path(*name.parts[start:]) for start in range(len(name.parts))]
    folders = urdf.resolve().parents[:4]
    for candidate in (folder / tail for tail in tails for folder in folders):
        if candidate.is_file():
            return candidate
    raise InputError(f"its collision mesh {reference} is not in {folders[0]} or the folders just above")


def _couple_mimics(spec: mujoco.MjSpec, root: ElementTree.Element) -> None:
    """So that a mimic joint is refused or locked, and never taken for a free one."""
    coupled = {equality.name1 for equality in spec.equalities}
    for joint in root.findall("joint[mimic]"):
        name = joint.get("name", "")
        if joint.get("type") != "fixed" and name not in coupled:
            spec.add_equality(name=name, type=mujoco.mjtEq.mjEQ_JOINT, name1=name)


def _stand(spec: mujoco.MjSpec, base: mujoco.MjsBody) -> None:
    """Lift the robot onto the floor, and let links that overlap by design pass through each other."""
    model = spec.compile()
    data = mujoco.MjData(model)
    mujoco.mj_fwdPosition(model, data)
    _, centres, radii = spheres_of(model, data, list(range(model.ngeom)))
    if not len(radii):
        raise InputError("it has no <collision> shapes, and its feet need some")
    base.pos[2] -= (centres[:, 2] - radii).min()
    touching = {tuple(sorted(pair)) for pair in model.geom_bodyid[data.contact.geom].tolist()}
    dofs = {body: _dofs_above(model, body) for body in np.unique(model.geom_bodyid).tolist()}
    for first, second in combinations(dofs, 2):
        if (first, second) in touching or 1 < len(dofs[first] ^ dofs[second]) <= _SAME_CLUSTER:
            spec.add_exclude(bodyname1=model.body(first).name, bodyname2=model.body(second).name)


def _dofs_above(model: mujoco.MjModel, body: int) -> set[int]:
    own = set(range(model.body_dofadr[body], model.body_dofadr[body] + model.body_dofnum[body]))
    return own | _dofs_above(model, model.body_parentid[body]) if body else own
