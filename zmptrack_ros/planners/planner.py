"""What every planner has in common: the problem, the plan, and how the plan slides with the clock."""

import math
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass, field

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.dynamics.constraints import SOFTNESS, Softness
from zmptrack_ros.errors import InputError
from zmptrack_ros.numerics.jit import record
from zmptrack_ros.planners.problem import MAX_KNOTS, PLAN, PROBLEM
from zmptrack_ros.planners.rollout import roll_out
from zmptrack_ros.planners.warm_start import sample_targets, shift
from zmptrack_ros.reference.reference import as_rows
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.task.task import Task

GROWTH = 2  # knots a tick


@dataclass(frozen=True)
class Horizon:
    steps: tuple[float, ...] = (0.01,) * 8 + (0.015,) * 8 + (0.02,) * 8 + (0.025,) * 4  # s from knot to knot
    terminal_time: float = 0.099  # s of cost that the last knot stands for
    softness: Softness = field(default_factory=Softness)

    def __post_init__(self) -> None:
        if not 2 <= len(self.steps) <= MAX_KNOTS - 2 or not all(0 < step < 1 for step in self.steps):
            raise InputError(f"a horizon has 2 to {MAX_KNOTS - 2} steps, each between 0 and 1 s")


class Planner(ABC):
    """Call `restart`, then `begin` and `improve` on each tick. A planner implements `improve`."""

    def __init__(self, robot: Robot, task: Task, horizon: Horizon, seed: int = 0) -> None:
        self.problem = problem = record(PROBLEM, tree=robot.tree, softness=record(SOFTNESS, **asdict(horizon.softness)))
        self.random = np.random.default_rng(seed)
        steps = np.array([*horizon.steps, horizon.steps[-1]])
        times = np.r_[0, np.cumsum(steps)]
        self._steps = self._full_steps = problem.steps = len(horizon.steps)
        problem.terminal_time = horizon.terminal_time
        problem.time[: len(times)] = times
        problem.velocity_time[: len(times)] = times - np.r_[robot.model.opt.timestep, steps] / 2
        self.plan, self.spare = record(PLAN), record(PLAN)
        self.cost = math.inf  # of `plan`
        self.term_costs = np.zeros(len(task.terms))
        # Looking a field up takes microseconds, so those of every tick are looked up once.
        nv = robot.model.nv
        self._qpos, self._qvel, self._applied = (
            problem.qpos[: nv + 1],
            problem.qvel[:nv],
            problem.held_control[0, : nv - 6],
        )
        self._targets, self._sums = as_rows(problem.target), problem.cost.sums[: len(task.terms)]
        task.write(problem.cost, problem.stage)

    def restart(self, time: float, qpos: Floats) -> None:
        """Forget the plan. The horizon then grows back over some ticks.

        Over a whole horizon, a robot with no torque collapses too far for any step to improve on.
        """
        self._steps = self.problem.steps = min(GROWTH, self._full_steps)
        self.plan.start, self.plan.qpos[:, : len(qpos)] = time, qpos
        self.plan.qvel = self.plan.control = self.plan.acceleration = self.problem.gain = 0

    def begin(
        self, time: float, qpos: Floats, qvel: Floats, applied: Floats, frames: Floats, frame_time: float
    ) -> None:
        """Slide the plan to `time`, and roll it out from the state. `frame_time` is `time` from the first frame."""
        self._qpos[:], self._qvel[:], self._applied[:] = qpos, qvel, applied
        if self._steps < self._full_steps:
            self._grow()
        sample_targets(self.problem, frames, frame_time, self._targets)
        shift(self.problem, self.plan, time, self.spare)
        self.plan, self.spare = self.spare, self.plan
        self.cost = math.inf
        self.offer(self.plan, keep_knots=True)

    def _grow(self) -> None:
        plan, end = self.plan, self._steps
        for rows in (plan.qpos, plan.qvel, plan.control, plan.acceleration):
            rows[end:] = rows[end]
        plan.gain_index[end:] = plan.gain_index[end - 1]
        self._steps = self.problem.steps = min(end + GROWTH, self._full_steps)

    def offer(self, guide: np.record, step: float = 0.0, keep_knots: bool = False) -> bool:
        """Roll `guide` out, and make the result the plan if it costs less."""
        cost = roll_out(self.problem, guide, step, keep_knots, self.cost, self.spare)
        if not cost < self.cost:
            return False
        self.plan, self.spare, self.cost = self.spare, self.plan, cost
        self.term_costs[:] = self._sums
        return True

    @abstractmethod
    def improve(self, iterations: int, deadline: float = math.inf) -> bool:
        """Lower the plan's cost, starting nothing after `deadline` on `time.perf_counter`. False if that failed."""
