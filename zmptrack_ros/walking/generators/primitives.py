"""Walk primitives: the pendulum swings freely over each support, and foot placement keeps it to the plan.

So the footholds move a little from those asked for. Quartics join the supports. Before and after the walk both
feet are down, and the same placement moves only the ZMP.
"""

from dataclasses import replace

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.walking.generators.cart_table import solve_cart_table
from zmptrack_ros.walking.generators.pattern import Pattern, raised
from zmptrack_ros.walking.pendulum import PLACEMENT, Pendulum, double_support
from zmptrack_ros.walking.timeline import Timeline


def _exchanges(points: Floats, pendulum: Pendulum, duration: float) -> list[tuple[Floats, Floats]]:
    """The position and velocity wanted as the weight passes from each foothold to the next."""
    padded = np.vstack([points[1], points, points[-2]])
    # A half step is travel, which adds up from step to step, and sway, which cancels.
    travel = (padded[3:] - padded[1:-2] + padded[2:-1] - padded[:-3]) / 8
    sway = np.diff(points, axis=0) / 2 - travel
    velocities = pendulum.primitive_velocity(np.stack([travel, sway], axis=-1), duration).sum(axis=-1)
    return list(zip((points[:-1] + points[1:]) / 2, velocities, strict=True))


def primitives(timeline: Timeline, pendulum: Pendulum, _reach: Floats) -> Pattern:
    times, poses, stiffness = timeline.times, timeline.footsteps.poses.copy(), pendulum.time_constant**-2
    period, overlap = timeline.style.step_time, timeline.style.double_support
    cosh, rate = pendulum.motion(1.0, 0.0, period)
    # These weights aim the capture point, which settles a stand soonest.
    rest = (poses[-2:, :2].mean(axis=0), np.zeros(2)), (1 / (cosh - 1), pendulum.time_constant / rate)
    goals = ((goal, PLACEMENT) for goal in _exchanges(poses[:, :2], pendulum, period))
    support = poses[:2, :2].mean(axis=0)
    position, velocity = support, np.zeros(2)
    path, zmp = np.tile(support, (2, len(times), 1))
    row, began = 0, timeline.lifts[0] - 2 * period
    while began < times[-1]:
        # The support of `row` is placed as if the weight came onto it in an instant, half-way through the overlap.
        offset, speed = pendulum.motion(position - support, velocity, period - overlap)
        leaving = (support + offset, speed, stiffness * offset)
        offset, speed = pendulum.motion(offset, speed, overlap / 2)
        goal, weights = next(goals, rest)
        placed = pendulum.place_foot((support + offset, speed), goal, period, weights)
        offset, velocity = pendulum.motion(support + offset - placed, speed, overlap / 2)
        quartic = double_support(leaving, (velocity, stiffness * offset), overlap)
        position, began = quartic(overlap), began + period
        support = position - offset
        both, one = (slice(*np.searchsorted(times, began + np.array(span))) for span in ((-overlap, 0), (0, period)))
        path[both] = quartic(times[both] - began + overlap)
        zmp[both] = path[both] - quartic(times[both] - began + overlap, 2) / stiffness
        path[one], zmp[one] = support + pendulum.motion(offset, velocity, times[one, None] - began)[0], support
        if 2 <= row < len(poses) - 1:
            poses[row, :2] = support
        row += 1
    heights = timeline.zmp(times)[:, 2:]
    path = raised(np.hstack([path, solve_cart_table(heights, pendulum)]), pendulum)
    return Pattern(
        replace(timeline, footsteps=replace(timeline.footsteps, poses=poses)), path, np.hstack([zmp, heights])
    )
