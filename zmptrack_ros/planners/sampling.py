"""Predictive sampling: Howell et al., "Predictive Sampling: Real-time Behaviour Synthesis with MuJoCo" (2022)."""

import math
from time import perf_counter

import numpy as np

from zmptrack_ros.planners.planner import Horizon
from zmptrack_ros.planners.servo import ServoPlanner
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.task.task import Task

SAMPLES = 10  # in one iteration
NODES = 4  # of the linear spline that a sample adds to the controls
NOISE = (0.01, 0.03)  # the deviations that samples take in turn, as shares of the torque limits


class PredictiveSampling(ServoPlanner):
    def __init__(self, robot: Robot, task: Task, horizon: Horizon, seed: int = 0) -> None:
        super().__init__(robot, task, horizon, seed)
        times = self.problem.time[: len(self.step)]
        nodes = np.linspace(0, times[-1], NODES)
        self._spline = np.stack([np.interp(times, nodes, values) for values in np.eye(NODES)], axis=1)

    def improve(self, iterations: int, deadline: float = math.inf) -> bool:
        improved = False
        for sample in range(iterations * SAMPLES):
            if perf_counter() > deadline:
                break
            self.step[:] = self._spline @ self.random.standard_normal((NODES, self.step.shape[1]))
            improved |= self.take_step(NOISE[sample % len(NOISE)])
        return improved
