"""From a model and a description to the parts of a robot."""

import mujoco
import numpy as np

from zmptrack_ros.arrays import Ints
from zmptrack_ros.errors import InputError
from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.robot.description import SUPPORTS, Description
from zmptrack_ros.robot.features import unsupported_features
from zmptrack_ros.robot.motors import drive_by_torque
from zmptrack_ros.robot.shapes import floor_geom
from zmptrack_ros.robot.tree_builder import build_tree

TIMESTEPS = (0.005, 0.0025, 0.00125, 0.001, 0.0005)  # s; whole numbers of them make a tick


def _few(items: list[str], separator: str) -> str:
    return separator.join(items[:3]) + (f" and {len(items) - 3} more" if len(items) > 3 else "")


def assemble(
    spec: mujoco.MjSpec, descriptions: list[Description]
) -> tuple[str, mujoco.MjModel, Description, Record, int, Ints]:
    """The fields of a `Robot` that follow its spec."""
    model = spec.compile()
    description = min(descriptions, key=lambda candidate: len(candidate.missing_from(model)))
    if missing := description.missing_from(model):
        raise InputError(f"the description names what the model lacks: {_few(missing, ', ')}")
    if unsupported := list(unsupported_features(model)):
        raise InputError(f"not supported: {_few(unsupported, '; ')}")
    drive_by_torque(spec, model)
    if floor_geom(model) is None:
        spec.worldbody.add_geom(name="floor", type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 0.05])
    spec.option.timestep = max((step for step in TIMESTEPS if step <= model.opt.timestep), default=TIMESTEPS[-1])
    spec.compile()
    mjcf = spec.to_xml()
    model = mujoco.MjModel.from_xml_string(mjcf)
    floor = floor_geom(model)
    assert floor is not None
    if model.geom_pos[floor, 2] or model.geom_quat[floor, 1:3].any():
        raise InputError("not supported: a floor that is not the plane z = 0")
    support_of_body = np.full(model.nbody, -1)
    for index, support in enumerate(SUPPORTS):
        support_of_body[[model.body(body).id for body in description.supports[support]]] = index
    support_of_geom = support_of_body[model.geom_bodyid]
    return mjcf, model, description, build_tree(model, description, support_of_geom, floor), floor, support_of_geom
