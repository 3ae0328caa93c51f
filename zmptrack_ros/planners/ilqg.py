"""iLQG with control limits: Tassa, Mansard and Todorov, "Control-limited differential dynamic programming" (2014)."""

import math
from time import perf_counter

from zmptrack_ros.arrays import Floats
from zmptrack_ros.numerics.jit import record
from zmptrack_ros.planners.planner import Horizon, Planner
from zmptrack_ros.planners.riccati import SWEEP, sweep_back
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.task.task import Task

STEP_SIZES = (1.0, 0.3)
REGULARISATION = 4.0  # the least; it rises after a failed step, and falls back after a good one
RISE, FALL, MOST = 8.0, 0.25, 1e4
CONVERGED = 1e-6  # the share of the cost that a step must promise


class ILQG(Planner):
    def __init__(self, robot: Robot, task: Task, horizon: Horizon, seed: int = 0) -> None:
        super().__init__(robot, task, horizon, seed)
        self.sweep = record(SWEEP)
        self.regularisation = self.least_regularisation = REGULARISATION

    def restart(self, time: float, qpos: Floats) -> None:
        super().restart(time, qpos)
        self.regularisation = self.least_regularisation

    def improve(self, iterations: int, deadline: float = math.inf) -> bool:
        for done in range(iterations):
            if self.cost == math.inf or perf_counter() > deadline:
                return done > 0
            promise = sweep_back(self.problem, self.sweep, self.plan, self.regularisation)
            if math.isnan(promise):
                self.problem.gain = 0
                return done > 0
            if promise < CONVERGED * self.cost:
                return True
            again = done + 1 < iterations
            steps = (step for step in STEP_SIZES if perf_counter() <= deadline)
            if not any(self.offer(self.plan, step, keep_knots=again) for step in steps):
                self.regularisation = min(RISE * self.regularisation, MOST)
                return done > 0
            self.regularisation = max(FALL * self.regularisation, self.least_regularisation)
        return True
