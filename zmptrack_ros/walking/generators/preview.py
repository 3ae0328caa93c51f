"""Preview control of the cart-table model, with jerk as the input, in the integral form.

It minimises Σ (p − p_ref)² + R Δu² by Δu = −K_i e − K_x Δx + Σ_j f_j Δp_ref(k + j).
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg import solve_discrete_are

from zmptrack_ros.arrays import Floats
from zmptrack_ros.walking.generators.pattern import Pattern, raised
from zmptrack_ros.walking.pendulum import Pendulum
from zmptrack_ros.walking.timeline import DT, Timeline

PREVIEW = 1.6  # s
EFFORT = 1e-7  # R


def jerk_model(pendulum: Pendulum, dt: float) -> tuple[Floats, Floats, Floats]:
    """A, b and c of x⁺ = A x + b u and p = c x, where x is position, velocity and acceleration."""
    transition = np.array([[1, dt, dt**2 / 2], [0, 1, dt], [0, 0, 1]])
    return transition, np.array([dt**3 / 6, dt**2 / 2, dt]), np.array([1, 0, -(pendulum.time_constant**2)])


def _gains(a: Floats, b: Floats, c: Floats, count: int) -> tuple[Floats, Floats]:
    """Feedback on (e, Δx), and the gain on each of the next `count` changes of the reference."""
    transition = np.block([[np.ones((1, 1)), (c @ a)[None]], [np.zeros((3, 1)), a]])
    drive = np.r_[c @ b, b]
    value = solve_discrete_are(transition, drive[:, None], np.diag([1.0, 0, 0, 0]), [[EFFORT]])
    scale = EFFORT + drive @ value @ drive
    feedback = drive @ value @ transition / scale
    closed, column, ahead = (transition - np.outer(drive, feedback)).T, value[:, 0], np.zeros(count)
    for step in range(count):
        ahead[step], column = drive @ column / scale, closed @ column
    return feedback, ahead


def follow_zmp(wanted: Floats, pendulum: Pendulum, preview: float = PREVIEW) -> tuple[Floats, Floats]:
    """The path, from rest over the first ZMP, and its own ZMP. Each sample looks `preview` seconds ahead."""
    (a, b, c), count = jerk_model(pendulum, DT), round(preview / DT)
    feedback, ahead = _gains(a, b, c, count)
    # The controller runs from one preview earlier, so that it sees the first changes coming as it does the rest.
    padded = np.pad(wanted, ((count, count), (0, 0)), mode="edge")
    coming = sliding_window_view(np.diff(padded, axis=0), count, axis=0) @ ahead
    states = np.zeros((len(coming) + 1, 3, wanted.shape[1]))
    states[0, 0], change = wanted[0], np.zeros_like(states[0])
    for k, feedforward in enumerate(coming):
        jerk_change = feedforward - feedback[0] * (c @ states[k] - padded[k]) - feedback[1:] @ change
        change = a @ change + b[:, None] * jerk_change
        states[k + 1] = states[k] + change
    return states[count:-1, 0], c @ states[count:-1]


def preview(timeline: Timeline, pendulum: Pendulum, _reach: Floats) -> Pattern:
    path, zmp = follow_zmp(timeline.zmp(timeline.times), pendulum)
    return Pattern(timeline, raised(path, pendulum), zmp)
