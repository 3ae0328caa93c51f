"""Gradient descent on the controls. The gradient comes from one backward pass of the costate."""

import math
from time import perf_counter

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.dynamics.derivatives import differentiate
from zmptrack_ros.dynamics.knot import WIDTH, stride, width
from zmptrack_ros.numerics.dense import add_row, clear_row, copy_row
from zmptrack_ros.numerics.jit import Record, inline, kernel
from zmptrack_ros.numerics.simd import Vec, load3, vector
from zmptrack_ros.numerics.spatial import exp, rotated
from zmptrack_ros.planners.planner import Horizon
from zmptrack_ros.planners.rollout import cost_at
from zmptrack_ros.planners.servo import ServoPlanner
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.task.task import Task

TRIES = 4  # step sizes in one iteration
GROWTH, SHRINKAGE = 1.5, 0.4
STEP_RANGE = (1e-4, 1.0)  # of each knot's step, in shares of the torque limits


@inline
def _turn_root(costate: Floats, rotation: Vec) -> None:
    turned = rotated(rotation, vector((costate[0, 3], costate[0, 4], costate[0, 5])))
    for axis in range(3):
        costate[0, 3 + axis] = turned[axis]


@kernel
def find_gradient(problem: Record, costate: Floats, gradient: Floats) -> None:
    """Half the cost's slope by each knot's control, under the plan's feedback. Its rollout must have kept its knots."""
    tree, cost, slopes = problem.tree, problem.cost, problem.stage.slopes
    v, columns = stride(tree), width(tree)
    problem.stage.linearise = True
    cost_at(problem, problem.knot[problem.steps], problem.steps)
    copy_row(costate, 0, cost.gradient, 0, columns)
    for k in range(problem.steps - 1, -1, -1):
        knot = problem.knot[k]
        differentiate(tree, knot, problem.work, slopes)
        cost_at(problem, knot, k)
        half_turn = exp((0.5 * knot.duration) * load3(problem.knot[k + 1].qvel, 3))
        _turn_root(costate, half_turn)
        for link in range(tree.nv):
            costate[0, v + link] += knot.duration * costate[0, link]
        _turn_root(costate, half_turn)
        for link in range(tree.nv):
            add_row(cost.gradient, 0, knot.span * costate[0, v + link], slopes.acceleration, link, columns)
        add_row(cost.gradient, 0, 1.0, costate, 0, 2 * v)
        clear_row(costate, 0, columns)
        for joint in range(tree.nv - 6):
            slope = cost.gradient[0, 2 * v + joint]
            saturated = abs(knot.control[joint]) >= 1.0
            gradient[k, joint] = 0.0 if saturated and slope * knot.control[joint] < 0.0 else slope
            if not saturated:
                add_row(costate, 0, slope, problem.gain[k], joint, 2 * v)
        add_row(costate, 0, 1.0, cost.gradient, 0, 2 * v)


class GradientDescent(ServoPlanner):
    def __init__(self, robot: Robot, task: Task, horizon: Horizon, seed: int = 0) -> None:
        super().__init__(robot, task, horizon, seed)
        self.costate, self.gradient = np.zeros((1, WIDTH), np.float32), np.zeros(self.step.shape)
        self._size = STEP_RANGE[1]

    def restart(self, time: float, qpos: Floats) -> None:
        super().restart(time, qpos)
        self._size = STEP_RANGE[1]

    def improve(self, iterations: int, deadline: float = math.inf) -> bool:
        for done in range(iterations):
            if self.cost == math.inf or perf_counter() > deadline:
                return done > 0
            find_gradient(self.problem, self.costate, self.gradient)
            # Scaled so that each knot moves alike, and light joints less: raw slopes span orders of magnitude.
            way = -self.gradient[: self._steps] * self.effort
            way /= np.linalg.norm(way, axis=1, keepdims=True) + 1e-30
            if not np.isfinite(way).all():
                return done > 0
            self.step[: self._steps] = way
            if not self._search(deadline, keep_knots=done + 1 < iterations):
                return done > 0
        return True

    def _search(self, deadline: float, keep_knots: bool) -> bool:
        """The size that worked is where the next search starts."""
        for _ in range(TRIES):
            if perf_counter() > deadline:
                break
            taken = self.take_step(self._size, keep_knots)
            self._size = min(max(self._size * (GROWTH if taken else SHRINKAGE), STEP_RANGE[0]), STEP_RANGE[1])
            if taken:
                return True
        return False
