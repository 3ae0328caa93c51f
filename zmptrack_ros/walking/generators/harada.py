"""Harada's method: the analytic motion for a piecewise-polynomial ZMP, joined on line.

At each landing a new piece is planned from the next three steps alone. A cubic bump in its first ZMP makes it
start with the position and the velocity at which the last one stopped.
"""

from itertools import pairwise

import numpy as np
from scipy.interpolate import PPoly

from zmptrack_ros.arrays import Floats
from zmptrack_ros.walking.generators.pattern import Pattern, raised
from zmptrack_ros.walking.pendulum import Pendulum
from zmptrack_ros.walking.timeline import Timeline, eased

STEPS_AHEAD = 3


def from_position(pendulum: Pendulum, zmp: PPoly, times: Floats, start: float, position: Floats) -> tuple[Floats, ...]:
    """Positions and velocities of the motion that follows `zmp` from `position` at `start` and stays bounded."""
    path, velocity = pendulum.bounded_motion(zmp, np.append(times, start))
    fading = np.exp((start - times) / pendulum.time_constant)[:, None] * (position - path[-1])
    return path[:-1] + fading, velocity[:-1] - fading / pendulum.time_constant


def join(pendulum: Pendulum, zmp: PPoly, times: Floats, position: Floats, velocity: Floats) -> tuple[Floats, ...]:
    """Positions, velocities and ZMP from a state at the first time. The ZMP leaves `zmp` only until the last."""
    bump = eased(np.linspace(times[0], times[-1], 3), np.array([[0.0], [1.0], [0.0]]))
    path, speed = from_position(pendulum, zmp, times, times[0], position)
    bump_path, bump_speed = from_position(pendulum, bump, times, times[0], np.zeros(1))
    size = (velocity - speed[0]) / bump_speed[0]
    return path + size * bump_path, speed + size * bump_speed, zmp(times) + size * bump(times)


def harada(timeline: Timeline, pendulum: Pendulum, _reach: Floats) -> Pattern:
    times, knots = timeline.times, timeline.knots
    values = timeline.zmp(knots)
    path, zmp = np.zeros((2, len(times), 3))
    position, velocity = values[0], np.zeros(3)
    joins = np.searchsorted(times, [0, *timeline.landings, times[-1]])
    for step, (first, last) in enumerate(pairwise(joins)):
        known, piece = slice(max(2 * step - 1, 0), 2 * (step + STEPS_AHEAD) + 2), slice(first, last + 1)
        path[piece], speed, zmp[piece] = join(
            pendulum, eased(knots[known], values[known]), times[piece], position, velocity
        )
        position, velocity = path[last].copy(), speed[-1]
    return Pattern(timeline, raised(path, pendulum), zmp)
