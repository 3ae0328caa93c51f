"""A robot: its MuJoCo model, its description, and the tree that kernels read."""

from dataclasses import dataclass
from pathlib import Path

import mujoco
import numpy as np

from zmptrack_ros.arrays import Floats, Ints
from zmptrack_ros.errors import InputError
from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.robot.description import SUPPORTS, Description, read_description
from zmptrack_ros.robot.features import unsupported_features
from zmptrack_ros.robot.motors import drive_by_torque
from zmptrack_ros.robot.shapes import floor_geom
from zmptrack_ros.robot.tree import build_tree

MODELS = Path(__file__).parent / "models"
TIMESTEPS = (0.005, 0.0025, 0.00125, 0.001, 0.0005)  # s; whole numbers of them make a tick


@dataclass(frozen=True)
class Robot:
    name: str
    spec: mujoco.MjSpec  # with a floor, and with torque motors whose control runs from −1 to 1
    mjcf: str  # `spec` as text
    model: mujoco.MjModel  # compiled from that text, so that a recording replays exactly
    description: Description
    tree: Record
    floor: int  # a geom
    support_of_geom: Ints  # an index into SUPPORTS, or −1

    @property
    def joint_names(self) -> list[str]:
        """The hinges, in the order of every angle and torque vector."""
        return [self.model.joint(joint).name for joint in range(1, self.model.njnt)]

    @property
    def torque_limits(self) -> Floats:
        return self.tree.torque_limit[6 : self.model.nv]


def build_robot(name: str, spec: mujoco.MjSpec, descriptions: list[Description]) -> Robot:
    """A robot from a model and whichever description fits it best. `spec` is changed and kept."""
    model = spec.compile()
    description = min(descriptions, key=lambda candidate: len(candidate.missing_from(model)))
    if missing := description.missing_from(model):
        more = f" and {len(missing) - 3} more" if len(missing) > 3 else ""
        raise InputError(f"no keypoint for {', '.join(missing[:3])}{more}; say where they are in {name}.yaml")
    if unsupported := list(unsupported_features(model)):
        raise InputError(f"not supported: {'; '.join(unsupported)}")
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
    tree = build_tree(model, description, support_of_geom, floor)
    return Robot(name, spec, mjcf, model, description, tree, floor, support_of_geom)


def load_robot(source: str | Path = "humanoid") -> Robot:
    """A built-in robot by name, or an MJCF file described by the YAML beside it or by one of ours."""
    built_in = {path.stem: path for path in MODELS.glob("*.xml")}
    path = built_in.get(str(source), Path(source))
    if not path.is_file():
        raise InputError(f"{source}: no such file, and no such robot (built in: {', '.join(built_in)})")
    own = path.with_suffix(".yaml")
    descriptions = [read_description(file) for file in ([own] if own.exists() else sorted(MODELS.glob("*.yaml")))]
    try:
        spec = mujoco.MjSpec.from_file(str(path.resolve()))
        for folder, files in (("meshdir", spec.meshes), ("texturedir", spec.textures)):
            if any(asset.file for asset in files):  # the text must compile from any working directory
                setattr(spec, folder, str(path.resolve().parent / getattr(spec, folder)))
        return build_robot(path.stem, spec, descriptions)
    except ValueError as error:
        raise InputError(f"{source}: {' '.join(str(error).split())}") from error
