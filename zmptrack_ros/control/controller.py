"""The controller: state in, torque out."""

import math
from collections import deque
from dataclasses import dataclass, field
from time import perf_counter

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.control.policy import feed_back, predict
from zmptrack_ros.numerics.jit import Records, record
from zmptrack_ros.planners.ilqg import ILQG
from zmptrack_ros.planners.planner import Horizon, Planner
from zmptrack_ros.planners.problem import PLAN
from zmptrack_ros.reference.reference import as_rows, sample, yaw_between
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.robot.survey import survey
from zmptrack_ros.task.task import Task

PERIOD = 0.005  # s from tick to tick
FIRST_ITERATIONS = 20


@dataclass(frozen=True)
class Settings:
    task: Task = field(default_factory=Task)
    horizon: Horizon = field(default_factory=Horizon)
    planner: type[Planner] = ILQG
    iterations: int = 1  # the most in one tick
    budget: float = 0.004  # s into a tick after which, in real time, no more work starts
    delay: float = 0.0  # s from measuring a state until the torque for it acts


class Controller:
    """Call `reset` and `follow`, then on each tick `torque` and `replan`, or `update` for both.

    Times are seconds on any clock. States are MuJoCo's qpos and qvel. Torques are in N·m, ordered as
    `robot.joint_names`.
    """

    def __init__(self, robot: Robot, settings: Settings | None = None, seed: int = 0) -> None:
        self.robot, self.settings = robot, settings or Settings()
        self.planner = self.settings.planner(robot, self.settings.task, self.settings.horizon, seed)
        self._limits, self._now = robot.torque_limits.copy(), record(PLAN)
        self._control = np.zeros(len(self._limits))
        self._sent: deque[tuple[float, Floats]] = deque(maxlen=64)
        self._frames, self._first_time = np.zeros((0, 0)), 0.0

    def follow(self, frames: Records, first_time: float) -> None:
        """Track these targets, the first of which is due at `first_time`. The last one holds."""
        self._frames, self._first_time = as_rows(frames), first_time

    def align(self, time: float, qpos: Floats) -> None:
        """Take the robot's heading now to be the reference's."""
        target = sample(self._frames, np.array([time - self._first_time]))
        self.planner.problem.stage.start_yaw = yaw_between(survey(self.robot, qpos).rotation, target.rotation)[0]

    def reset(self, time: float, qpos: Floats, qvel: Floats) -> None:
        """Align, and plan from nothing. This takes as long as some twenty ticks."""
        self.align(time, qpos)
        self._control[:] = 0
        self._sent.clear()
        self.planner.restart(time, qpos)
        for _ in range(FIRST_ITERATIONS):
            self.replan(time, qpos, qvel)

    def retune(self, task: Task) -> None:
        """Use other weights from the next tick on."""
        task.write(self.planner.problem.cost, self.planner.problem.stage)

    def torque(self, time: float, qpos: Floats, qvel: Floats) -> Floats:
        """The latest plan's feedback law at this state. It takes microseconds."""
        time, qpos, qvel = self._when_torque_acts(time, qpos, qvel)
        feed_back(self.planner.problem, self.planner.plan, self._now, time, qpos, qvel, self._control)
        if self.settings.delay:
            self._sent.append((time, self._control.copy()))
        return self._control * self._limits

    def replan(self, time: float, qpos: Floats, qvel: Floats, deadline: float = math.inf) -> bool:
        """Improve the plan from this state. False if no step was accepted, and the last plan, shifted, stands."""
        time, qpos, qvel = self._when_torque_acts(time, qpos, qvel)
        problem = (time, qpos, qvel, self._control, self._frames, time - self._first_time)
        self.planner.begin(*problem)
        if self.planner.cost == math.inf:  # the last plan diverges from here
            self.planner.restart(time, qpos)
            self.planner.begin(*problem)
        return self.planner.improve(self.settings.iterations, deadline)

    def update(self, time: float, qpos: Floats, qvel: Floats, on_the_clock: bool = False) -> tuple[Floats, bool]:
        """One tick: the torque, and whether replanning succeeded."""
        deadline = perf_counter() + self.settings.budget if on_the_clock else math.inf
        improved = self.replan(time, qpos, qvel, deadline)
        return self.torque(time, qpos, qvel), improved

    def _when_torque_acts(self, time: float, qpos: Floats, qvel: Floats) -> tuple[float, Floats, Floats]:
        delay = self.settings.delay
        if not delay:
            return time, qpos, qvel
        qpos, qvel, steps = qpos.copy(), qvel.copy(), math.ceil(delay / PERIOD - 1e-6)
        for step in range(steps):
            middle = time + (step + 0.5) * delay / steps
            acting = next((control for start, control in reversed(self._sent) if start <= middle), self._control)
            predict(self.planner.problem, acting, delay / steps, qpos, qvel)
        return time + delay, qpos, qvel
