"""Sliding the horizon along with the clock: the targets, and the last plan, at the new knots' times."""

from zmptrack_ros.arrays import Floats
from zmptrack_ros.numerics.jit import Record, inline, kernel
from zmptrack_ros.numerics.simd import load4, store
from zmptrack_ros.numerics.spatial import normalised
from zmptrack_ros.reference.reference import FIRST_RATE, RATE


@inline
def _bracket(times: Floats, last: int, time: float) -> tuple[int, float]:
    """The knot before `time`, and how far `time` is towards the next."""
    first = 0
    while first < last - 1 and times[first + 1] <= time:
        first += 1
    return first, min(max((time - times[first]) / (times[first + 1] - times[first]), 0.0), 1.0)


@inline
def _blend(rows: Floats, below: int, share: float, out: Floats, first: int, end: int) -> None:
    for i in range(first, end):
        out[i] = rows[below, i] + share * (rows[below + 1, i] - rows[below, i])


@inline
def interpolate(problem: Record, plan: Record, time: float, velocity_time: float, out: Record, k: int) -> None:
    """Knot `k` of `out` becomes `plan` at `time`, which is from the plan's start."""
    nv, steps = problem.tree.nv, problem.steps
    below, share = _bracket(problem.time, steps, time)
    _blend(plan.qpos, below, share, out.qpos[k], 0, nv + 1)
    store(out.qpos, (k, 3), normalised(load4(out.qpos, (k, 3))))
    _blend(plan.control, below, share, out.control[k], 0, nv - 6)
    _blend(plan.acceleration, below, share, out.acceleration[k], 0, nv)
    out.gain_index[k] = plan.gain_index[min(below + int(share > 0.51), steps - 1)]
    below, share = _bracket(problem.velocity_time, steps, velocity_time)
    _blend(plan.qvel, below, share, out.qvel[k], 0, nv)


@kernel
def shift(problem: Record, plan: Record, start: float, out: Record) -> None:
    """Interpolate rather than hold: with knots longer than a tick, held controls would never advance."""
    elapsed, out.start = start - plan.start, start
    for k in range(problem.steps + 1):
        interpolate(problem, plan, elapsed + problem.time[k], elapsed + problem.velocity_time[k], out, k)
        for joint in range(problem.tree.nv - 6):
            problem.held_control[k + 1, joint] = out.control[k, joint]


@inline
def _sample(frames: Floats, time: float, out: Floats, first: int, end: int) -> None:
    place = min(max(time * RATE, 0.0), len(frames) - 1.0)
    below = min(int(place), len(frames) - 2)
    _blend(frames, below, place - below, out, first, end)


@kernel
def sample_targets(problem: Record, frames: Floats, time: float, targets: Floats) -> None:
    """`time` is the first knot's, from the first frame. `targets` is the problem's, as rows."""
    for k in range(problem.steps + 1):
        _sample(frames, time + problem.time[k], targets[k], 0, FIRST_RATE)
        _sample(frames, time + problem.velocity_time[k], targets[k], FIRST_RATE, frames.shape[1])
