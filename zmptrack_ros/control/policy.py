"""Acting on a plan: the feedback law u = ū(t) + K (x − x̄(t)), and the state that a delayed torque will meet."""

from zmptrack_ros.arrays import Floats
from zmptrack_ros.dynamics.step import accelerate, advance
from zmptrack_ros.numerics.jit import Record, kernel
from zmptrack_ros.planners.rollout import copy, steer
from zmptrack_ros.planners.warm_start import interpolate


@kernel
def feed_back(problem: Record, plan: Record, now: Record, time: float, qpos: Floats, qvel: Floats, out: Floats) -> None:
    """`now` is a plan to work in."""
    state, elapsed = problem.spare_knot, time - plan.start
    interpolate(problem, plan, elapsed, elapsed + problem.velocity_time[0], now, 0)
    copy(qpos, state.qpos, len(qpos))
    copy(qvel, state.qvel, len(qvel))
    steer(problem, now, 0, problem.gain[now.gain_index[0]], 0.0, state)
    copy(state.control, out, len(out))


@kernel
def predict(problem: Record, control: Floats, duration: float, qpos: Floats, qvel: Floats) -> None:
    """Move a state on, in place."""
    knot = problem.spare_knot
    knot.time, knot.duration, knot.span = 0.0, duration, duration
    copy(qpos, knot.qpos, len(qpos))
    copy(qvel, knot.qvel, len(qvel))
    copy(control, knot.control, len(control))
    copy(problem.target[0].floor, knot.floor, problem.tree.contact_count)
    accelerate(problem.tree, problem.softness, knot, problem.work)
    advance(problem.tree, knot, knot)
    copy(knot.qpos, qpos, len(qpos))
    copy(knot.qvel, qvel, len(qvel))
