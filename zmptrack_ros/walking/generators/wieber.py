"""Wieber's linear MPC: the least jerk that keeps the ZMP within the support polygon."""

import daqp
import numpy as np
from scipy.linalg import block_diag, toeplitz
from scipy.spatial import ConvexHull

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.walking.generators.cart_table import solve_cart_table
from zmptrack_ros.walking.generators.pattern import Pattern, raised
from zmptrack_ros.walking.generators.preview import jerk_model
from zmptrack_ros.walking.pendulum import Pendulum
from zmptrack_ros.walking.poses import corners
from zmptrack_ros.walking.timeline import DT, Timeline

HOLD, HORIZON = 4, 40  # samples for which a jerk is held, and jerks in a plan
CENTRING = 3e3  # the weight, against jerk², of the ZMP's distance² from the middle of the support
ROOM = 0.5  # the share of the ankle's reach that the plan may use; the rest is for balancing


def _half_planes(timeline: Timeline, times: Floats, box: Floats) -> list[Floats]:
    """For each time, rows (a_x, a_y, b) with a·p + b ≤ 0 inside the support."""
    # The ZMP is checked only now and then, so a foot counts if it is also down until the checks on either side.
    span = 0.99 * min(HOLD * DT, timeline.style.double_support / 2)
    supports = zip(timeline.feet(times), timeline.grounded(times - span) & timeline.grounded(times + span), strict=True)
    return [ConvexHull(np.vstack([corners(foot, box) for foot in feet[down]])).equations for feet, down in supports]


def wieber(timeline: Timeline, pendulum: Pendulum, reach: Floats) -> Pattern:
    times, (a, b, c) = timeline.times, jerk_model(pendulum, HOLD * DT)
    powers = np.array([c @ np.linalg.matrix_power(a, k) for k in range(HORIZON + 1)])
    by_state, by_jerk = powers[1:], np.tril(toeplitz(powers[:-1] @ b))
    hessian = block_diag(*[np.eye(HORIZON) + CENTRING * by_jerk.T @ by_jerk] * 2)
    checks = HOLD * DT * np.arange(1, len(times) // HOLD + HORIZON + 2, dtype=float)
    planes, middles, wanted = _half_planes(timeline, checks, ROOM * reach), timeline.zmp(checks), timeline.zmp(times)
    a, b, _ = jerk_model(pendulum, DT)
    states = np.zeros((len(times) + HOLD, 3, 2))
    states[0, 0] = wanted[0, :2]
    for plan, now in enumerate(range(0, len(times), HOLD)):
        ahead, drift = slice(plan, plan + HORIZON), by_state @ states[now]
        edges, check = np.vstack(planes[ahead]), np.repeat(range(HORIZON), [len(rows) for rows in planes[ahead]])
        rows = np.hstack([edges[:, :1] * by_jerk[check], edges[:, 1:2] * by_jerk[check]])
        room = -edges[:, 2] - np.sum(edges[:, :2] * drift[check], axis=1)
        gradient = CENTRING * (by_jerk.T @ (drift - middles[ahead, :2])).T.ravel()
        jerks, _, status, _ = daqp.solve(hessian, gradient, rows, room)
        if status < 1:
            raise InputError(f"no motion keeps the ZMP on the feet after {times[now]:.1f} s: take slower steps")
        for k in range(now, now + HOLD):
            states[k + 1] = a @ states[k] + np.outer(b, jerks[::HORIZON])
    states, heights = states[: len(times)], wanted[:, 2:]
    path = np.hstack([states[:, 0], solve_cart_table(heights, pendulum)])
    return Pattern(timeline, raised(path, pendulum), np.hstack([c @ states, heights]))
