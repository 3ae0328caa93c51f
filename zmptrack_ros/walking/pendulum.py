"""The linear inverted pendulum, ẍ = (x − p) / T_c², in closed form.

Positions are measured from the support p, and may be numbers or arrays.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.interpolate import PPoly

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError

PLACEMENT = (10.0, 1.0)  # the weights a and b of foot placement


@dataclass(frozen=True)
class Pendulum:
    height: float  # z_c, of the centre of mass above the support
    gravity: float = 9.81

    @property
    def time_constant(self) -> float:
        return math.sqrt(self.height / self.gravity)

    def motion(self, position: Any, velocity: Any, time: Any) -> tuple[Any, Any]:
        """The position and the velocity after `time`."""
        tc = self.time_constant
        cosh, sinh = np.cosh(time / tc), np.sinh(time / tc)
        return position * cosh + tc * velocity * sinh, position * sinh / tc + velocity * cosh

    def capture_point(self, position: Any, velocity: Any) -> Any:
        """Where a support would bring the pendulum to rest."""
        return position + self.time_constant * velocity

    def orbital_energy(self, position: Any, velocity: Any) -> Any:
        """Per unit mass. It is positive if the pendulum passes over its support."""
        return (velocity**2 - (position / self.time_constant) ** 2) / 2

    def transfer_time(self, start: tuple[float, float], end: tuple[float, float]) -> float:
        """The time between two states (position, velocity) of one motion."""
        # The growing mode vanishes on a motion that comes to rest, and the decaying one on a motion from rest.
        sign = max((1, -1), key=lambda sign: abs(self.capture_point(start[0], sign * start[1])))
        before, after = (self.capture_point(position, sign * velocity) for position, velocity in (start, end))
        if before * after <= 0 or not math.isclose(*(self.orbital_energy(*s) for s in (start, end)), abs_tol=1e-6):
            raise InputError(f"no motion of the pendulum leads from {start} to {end}")
        return sign * self.time_constant * math.log(after / before)

    def exchange_position(self, energy: float, next_energy: float, step_length: float) -> float:
        """Where to change to a support `step_length` ahead, for the orbital energy to become `next_energy`."""
        return self.time_constant**2 * (next_energy - energy) / step_length + step_length / 2

    def constrained_height(self, position: Any, slope: float) -> Any:
        """The height on a sloped constraint line. Along it the horizontal motion is that of level ground."""
        return self.height + slope * position

    def primitive_velocity(self, end: Floats, duration: float) -> Floats:
        """The last velocity of the walk primitive that runs from (−x̄, ȳ) to `end` = (x̄, ȳ)."""
        cosh, sinh = math.cosh(duration / self.time_constant), math.sinh(duration / self.time_constant)
        return end * np.array([cosh + 1, cosh - 1]) / (self.time_constant * sinh)

    def place_foot(
        self, state: tuple[Any, Any], wanted: tuple[Any, Any], duration: float, weights: tuple[float, float] = PLACEMENT
    ) -> Any:
        """The support that minimises a (x_d − x)² + b (v_d − v)² after `duration`, in the states' own frame."""
        (a, b), (position, velocity) = weights, self.motion(*state, duration)
        cosh, rate = self.motion(1.0, 0.0, duration)
        pull = a * (cosh - 1) * (position - wanted[0]) + b * rate * (velocity - wanted[1])
        return pull / (a * (cosh - 1) ** 2 + b * rate**2)

    def bounded_motion(self, zmp: PPoly, times: Floats) -> tuple[Floats, Floats]:
        """The positions and velocities of the one motion that follows a piecewise-polynomial ZMP for all time.

        On each piece x = p + T_c² p̈ + T_c⁴ p⁗ + … solves the equation. Where two pieces meet, an exponential
        that dies away to each side closes the gap in position and velocity. Values are vectors.
        """
        tc, steady = self.time_constant, zmp.c.copy()
        powers = np.arange(len(steady))[::-1, None, None]
        for row in range(2, len(steady)):
            steady[row] += tc**2 * powers[row - 2] * (powers[row - 2] - 1) * steady[row - 2]
        spans, pieces = np.diff(zmp.x)[:-1, None], steady[:, :-1]
        gap = steady[-1, 1:] - (pieces * spans**powers).sum(axis=0)
        kink = steady[-2, 1:] - (pieces * powers * spans ** (powers - 1.0)).sum(axis=0)
        since = (times[:, None] - zmp.x[1:-1]) / tc
        fading = np.exp(-np.abs(since)) / 2
        signed = np.where(since < 0, -fading, fading)
        curve = PPoly.construct_fast(steady, zmp.x)
        return curve(times) + tc * fading @ kink - signed @ gap, curve(times, 1) - signed @ kink + fading @ gap / tc


def double_support(start: tuple[Floats, Floats, Floats], end: tuple[Floats, Floats], duration: float) -> PPoly:
    """The quartic from a position, velocity and acceleration to a velocity and acceleration."""
    position, velocity, acceleration = start
    lack, change = end[0] - velocity - acceleration * duration, end[1] - acceleration
    cubic = lack / duration**2 - change / (3 * duration)
    quartic = change / (4 * duration**2) - lack / (2 * duration**3)
    return PPoly(np.array([quartic, cubic, acceleration / 2, velocity, position])[:, None], [0, duration])
