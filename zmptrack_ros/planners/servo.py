"""A base for planners that find no feedback law of their own."""

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.dynamics.knot import stride
from zmptrack_ros.planners.planner import Horizon, Planner
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.task.task import Task

FREQUENCY, DAMPING = 10.0, 30.0  # 1/s, of each joint with the rest of the robot free


class ServoPlanner(Planner):
    """Each joint follows the plan through a fixed spring and damper: open-loop torques diverge within the horizon.

    Write a change of the controls into `step`, a row for each knot, and call `take_step`.
    """

    def __init__(self, robot: Robot, task: Task, horizon: Horizon, seed: int = 0) -> None:
        super().__init__(robot, task, horizon, seed)
        joints, v, gain = np.arange(robot.model.nv - 6), stride.py_func(robot.tree), self.problem.gain
        # The share of its torque limit that gives each joint 1 rad/s².
        self.effort = 1 / (robot.model.dof_invweight0[6:] * robot.torque_limits)
        self._gain = np.zeros_like(gain[0])
        self._gain[joints, 6 + joints] = -self.effort * FREQUENCY**2
        self._gain[joints, v + 6 + joints] = -self.effort * DAMPING
        self.step = gain[: len(horizon.steps), : len(joints), 2 * v - 1]
        self._knots = np.arange(len(gain))

    def restart(self, time: float, qpos: Floats) -> None:
        super().restart(time, qpos)
        self.problem.gain = self._gain

    def take_step(self, size: float = 1.0, keep_knots: bool = False) -> bool:
        """Add `size` × `step` to the plan's controls, if that lowers its cost."""
        self.plan["gain_index"] = self._knots
        return self.offer(self.plan, size, keep_knots)
