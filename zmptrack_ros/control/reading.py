"""What a real robot can measure about itself."""

from dataclasses import dataclass

import mujoco
import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.robot.description import SUPPORTS
from zmptrack_ros.robot.robot import Robot


@dataclass(frozen=True)
class Reading:
    """The IMU's values are in its own axes. Accelerations and wrenches are means since the reading before."""

    time: float  # when it was measured
    angles: Floats  # ordered as `robot.joint_names`
    rates: Floats
    orientation: Floats  # the IMU's own estimate, wxyz
    spin: Floats
    acceleration: Floats  # as an accelerometer reads it: +g upwards at rest
    wrenches: Floats  # for each of SUPPORTS: the floor's torque, then force, in the frame of its `sensor_bodies`


def sensor_bodies(robot: Robot) -> list[int]:
    """For each of SUPPORTS, the body in whose frame its wrench is measured."""
    return [robot.model.body(robot.description.supports[name][0]).id for name in SUPPORTS]


def to_sensor_frames(data: mujoco.MjData, bodies: list[int], wrenches: Floats) -> Floats:
    """From wrenches about the world's origin."""
    about_body = wrenches.reshape(-1, 2, 3).copy()
    about_body[:, 0] -= np.cross(data.xpos[bodies], wrenches[:, 3:])
    return (about_body @ data.xmat[bodies].reshape(-1, 3, 3)).reshape(-1, 6)


def from_sensor_frames(data: mujoco.MjData, bodies: list[int], wrenches: Floats) -> Floats:
    """To wrenches about the world's origin."""
    turned = wrenches.reshape(-1, 2, 3) @ data.xmat[bodies].reshape(-1, 3, 3).transpose(0, 2, 1)
    turned[:, 0] += np.cross(data.xpos[bodies], turned[:, 1])
    return turned.reshape(-1, 6)
