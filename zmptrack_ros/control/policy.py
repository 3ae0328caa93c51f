"""The feedback law u = ū(t) + K (x − x̄(t)) of one plan, which stays valid while the next is made."""

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.numerics.jit import Record, kernel, record
from zmptrack_ros.planners.planner import Planner
from zmptrack_ros.planners.problem import PLAN
from zmptrack_ros.planners.rollout import copy, steer
from zmptrack_ros.planners.warm_start import interpolate


@kernel
def _feed_back(problem: Record, plan: Record, now: Record, time: float, qpos: Floats, qvel: Floats, out: Floats) -> None:
    state, elapsed = problem.spare_knot, time - plan.start
    interpolate(problem, plan, elapsed, elapsed + problem.velocity_time[0], now, 0)
    copy(qpos, state.qpos, len(qpos))
    copy(qvel, state.qvel, len(qvel))
    steer(problem, now, 0, problem.gain[now.gain_index[0]], 0.0, state)
    copy(state.control, out, len(out))


class Policy:
    def __init__(self, planner: Planner) -> None:
        self._planner, self._now = planner, record(PLAN)

    def control(self, time: float, qpos: Floats, qvel: Floats) -> Floats:
        out = np.empty(len(qvel) - 6)
        _feed_back(self._planner.problem, self._planner.plan, self._now, time, qpos, qvel, out)
        return out
