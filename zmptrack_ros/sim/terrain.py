"""Stairs and slopes in the simulator."""

from dataclasses import replace

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.walking.terrain import Terrain

COLOUR = (0.62, 0.66, 0.72, 1.0)
_LIKE_THE_FLOOR = ("contype", "conaffinity", "condim", "priority", "friction", "solref", "solimp")


def with_terrain(robot: Robot, terrain: Terrain) -> Robot:
    """The same robot in a world with these boxes. They come last in the model, so no index changes."""
    if not terrain:
        return robot
    spec = robot.spec.copy()
    body, surface = spec.worldbody.add_body(), {name: getattr(robot.model, f"geom_{name}") for name in _LIKE_THE_FLOOR}
    for pose, size in terrain:
        rotation = Rotation.from_euler("ZYX", pose[3:])
        body.add_geom(
            type=mujoco.mjtGeom.mjGEOM_BOX,
            size=np.divide(size, 2),
            pos=pose[:3] - rotation.apply((0, 0, size[2] / 2)),
            quat=np.roll(rotation.as_quat(), 1),
            rgba=COLOUR,
            **{name: values[robot.floor] for name, values in surface.items()},
        )
    spec.compile()
    mjcf, supports = spec.to_xml(), np.r_[robot.support_of_geom, np.full(len(terrain), -1)]
    return replace(robot, spec=spec, mjcf=mjcf, model=mujoco.MjModel.from_xml_string(mjcf), support_of_geom=supports)
