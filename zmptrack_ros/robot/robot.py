"""A robot: its MuJoCo model, its description, and the tree that kernels read."""

from dataclasses import dataclass
from pathlib import Path

import mujoco

from zmptrack_ros.arrays import Floats, Ints
from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.robot import assembly, sources
from zmptrack_ros.robot.description import Description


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
    return Robot(name, spec, *assembly.assemble(spec, descriptions))


def load_robot(source: str | Path = "humanoid") -> Robot:
    """A robot by name, such as "humanoid", "g1" or "h1", or from an MJCF or URDF file or a folder with one."""
    with sources.blamed_on(source):
        name, spec, description = sources.open_robot(source)
        return build_robot(name, spec, [description])


def robot_from_mjcf(mjcf: str, source: str | Path) -> Robot:
    """The robot of a model's text, such as a saved trial holds. Errors name `source`."""
    with sources.blamed_on(source):
        spec = mujoco.MjSpec.from_string(mjcf)
        return build_robot(spec.modelname, spec, [sources.describe(spec.compile())])
