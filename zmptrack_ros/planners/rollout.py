"""Running a plan through the planning model, with feedback."""

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.dynamics.knot import stride
from zmptrack_ros.dynamics.step import accelerate, advance
from zmptrack_ros.numerics.jit import Record, inline, kernel
from zmptrack_ros.numerics.simd import LANES, lane_sum, lanes
from zmptrack_ros.robot.kinematics import subtract
from zmptrack_ros.task.cost import knot_cost

DIVERGED = 1e7  # a cost


@inline
def copy(source: Floats, out: Floats, count: int) -> None:
    for i in range(count):
        out[i] = source[i]


@inline
def steer(problem: Record, plan: Record, k: int, gain: Floats, step: float, state: Record) -> None:
    """Set `state.control` to ū + step × k + K (x − x̄), within the limits."""
    tree, deviation, v = problem.tree, problem.deviation, stride(problem.tree)
    subtract(tree.nv, state.qpos, plan.qpos[k], deviation)
    for link in range(tree.nv):
        deviation[v + link] = state.qvel[link] - plan.qvel[k, link]
    deviation[2 * v - 1] = step
    for joint in range(tree.nv - 6):
        change = lanes(gain, (joint, 0)) * lanes(deviation, 0)
        for column in range(LANES, 2 * v, LANES):
            change += lanes(gain, (joint, column)) * lanes(deviation, column)
        state.control[joint] = min(max(plan.control[k, joint] + lane_sum(change), -1.0), 1.0)


@inline
def cost_at(problem: Record, knot: Record, k: int) -> float:
    joints, last = problem.tree.nv - 6, k == problem.steps
    copy(problem.held_control[k], problem.stage.neighbours[0], joints)
    copy(problem.held_control[min(k + 2, problem.steps)], problem.stage.neighbours[1], joints)
    time = problem.terminal_time if last else knot.span
    return knot_cost(problem.tree, problem.cost, knot, problem.target[k], problem.stage, time, last)


@kernel
def roll_out(problem: Record, guide: Record, step: float, keep_knots: bool, ceiling: float, out: Record) -> float:
    """Follow `guide` from the problem's state into `out`, and return the cost.

    Gives up, with an infinite cost, once the cost passes `ceiling`. Derivatives need `keep_knots`.
    """
    tree, total, nv = problem.tree, 0.0, problem.tree.nv
    problem.stage.linearise, out.start = False, guide.start
    for term in range(problem.cost.count):
        problem.cost.sums[term] = 0.0
    knot = problem.knot[0] if keep_knots else problem.spare_knot
    copy(problem.qpos, knot.qpos, nv + 1)
    copy(problem.qvel, knot.qvel, nv)
    for k in range(problem.steps + 1):
        knot.time, knot.duration = problem.time[k], problem.time[k + 1] - problem.time[k]
        knot.span = problem.velocity_time[k + 1] - problem.velocity_time[k]
        if k < problem.steps:
            steer(problem, guide, k, problem.gain[guide.gain_index[k]], step, knot)
        else:
            copy(out.control[k - 1], knot.control, nv - 6)
        copy(guide.acceleration[k], knot.acceleration, nv)
        copy(problem.target[k].floor, knot.floor, tree.contact_count)
        accelerate(tree, problem.softness, knot, problem.work)
        total += cost_at(problem, knot, k)
        if not total < min(ceiling, DIVERGED):
            return np.inf
        copy(knot.qpos, out.qpos[k], nv + 1)
        copy(knot.qvel, out.qvel[k], nv)
        copy(knot.control, out.control[k], nv - 6)
        copy(knot.acceleration, out.acceleration[k], nv)
        out.gain_index[k] = guide.gain_index[k]
        following = problem.knot[k + 1] if keep_knots else knot
        advance(tree, knot, following)
        knot = following
    return total
