"""A reference that is made as the robot walks, from a velocity command and the measured state."""

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.numerics.jit import Records
from zmptrack_ros.reference.gait import gait_targets
from zmptrack_ros.reference.reference import RATE
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.walking.biped import Biped
from zmptrack_ros.walking.joystick import Joystick
from zmptrack_ros.walking.poses import PITCH, YAW, Z
from zmptrack_ros.walking.steering import Steering
from zmptrack_ros.walking.style import Style

REPLAN = 0.03  # s from one plan to the next
BEFORE, AHEAD = 0.04, 0.66  # s that a plan covers; the frames before now give the first their rates


class LiveGait:
    """Call `reset` on a standing robot, `command` at will, and `plan` every REPLAN seconds."""

    def __init__(self, robot: Robot, style: Style | None = None) -> None:
        self.robot, self.biped = robot, Biped(robot, style)
        self.stand, self.joystick = self.biped.stand, Joystick(self.biped.style)
        self.patience = self.joystick.patience  # s without a command after which the robot stops
        self.reset(0.0, self.stand)

    @property
    def standing(self) -> bool:
        return self.steering.plan is None

    def reset(self, time: float, qpos: Floats) -> None:
        feet = self.biped.observe(qpos, np.zeros(len(qpos) - 1))[0][:2]
        feet[:, Z], feet[:, PITCH:], feet[:, YAW] = 0.0, 0.0, np.unwrap(feet[:, YAW])
        self.joystick = Joystick(self.biped.style)
        self.steering = Steering(self.biped, self.joystick, feet)
        self._near: Floats | None = None
        self._yaw = float(feet[:, YAW].mean())

    def command(self, time: float, forward: float, sideways: float, turn: float) -> None:
        """In m/s and rad/s, in the robot's heading. What is beyond the gait's limits is clipped to them."""
        self.joystick.command(time, forward, sideways, turn)

    def plan(self, time: float, qpos: Floats, qvel: Floats) -> tuple[Records, float]:
        """Targets in the state's own world axes, and the time of the first."""
        feet, momentum = self.biped.observe(qpos, qvel)
        self.joystick.patience = self.patience
        self.joystick.listen(time, momentum[1], self._yaw, self.standing)
        times = time + np.arange(-BEFORE, AHEAD, 1 / RATE)
        poses, com, yaw = self.steering.update(time, feet[:2], momentum, times)
        postures = self.biped.postures(poses, com, yaw, self._near)
        self._near, self._yaw = postures[round(REPLAN * RATE)], yaw[round((BEFORE + REPLAN) * RATE)]
        return gait_targets(self.robot, postures), times[0]
