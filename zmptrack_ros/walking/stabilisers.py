"""The stabilisers of a joint-servoed robot that follows a pattern.

Each is a small law on deviations from the pattern. Vectors are horizontal, and a state is two rows: the centre
of mass's position and its velocity.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_continuous_are

from zmptrack_ros.arrays import Floats
from zmptrack_ros.walking.pendulum import Pendulum

STABILISERS = (
    "ankle_torque",
    "lq",
    "com_acceleration",
    "hip_posture",
    "model_zmp",
    "capture_point",
    "foot_placement",
    "impact_absorption",
)
SENSOR_LAG = 0.04  # s, of the measured ZMP


def ankle_gains(pendulum: Pendulum, mass: float, frequency: float = 2.5, damping: float = 0.9) -> Floats:
    """k_p and k_d of τ = k_p x + k_d ẋ, for errors that settle with this ω and ζ."""
    height = pendulum.height
    return mass * np.array([height * frequency**2 + pendulum.gravity, 2 * height * damping * frequency])


def lq_gains(pendulum: Pendulum, lag: float = SENSOR_LAG) -> Floats:
    """The ZMP's shift per error in position, velocity and ZMP, for a ZMP that follows its demand with a lag."""
    stiffness = pendulum.time_constant**-2
    dynamics = np.array([[0, 1, 0], [stiffness, 0, -stiffness], [0, 0, -1 / lag]])
    drive = np.array([[0], [0], [1 / lag]])
    return -(drive.T @ solve_continuous_are(dynamics, drive, np.diag([0.1, 0.0, 0.0]), np.eye(1)))[0]


@dataclass
class Lag:
    """A first-order filter."""

    time: float
    value: Floats

    def follow(self, wanted: Floats, dt: float) -> Floats:
        self.value = wanted + (self.value - wanted) * math.exp(-dt / self.time)
        return self.value


class ComAcceleration:
    """Speeds the commanded centre of mass toward where the ZMP is in excess, which moves the ZMP back.

    The wanted ZMP goes through the sensor's lag too, so that a quick change in it is not taken for an error.
    """

    GAIN, DAMPING, LEAK, MOST = 6.0, 8.0, 1.0, 0.08  # 1/s², 1/s, 1/s² and m

    def __init__(self) -> None:
        self.offset, self._rate, self._wanted = np.zeros(2), np.zeros(2), Lag(SENSOR_LAG, np.zeros(2))

    def update(self, wanted: Floats, measured: Floats, dt: float) -> None:
        error = measured - self._wanted.follow(wanted, dt)
        self._rate += dt * (self.GAIN * error - self.DAMPING * self._rate - self.LEAK * self.offset)
        self.offset = np.clip(self.offset + dt * self._rate, -self.MOST, self.MOST)


class HipPosture:
    """Turns the trunk on the hips against its measured pitch and roll."""

    RATE, MOST = 1.5, 0.25  # 1/s and rad

    def __init__(self) -> None:
        self.offset = np.zeros(2)

    def update(self, error: Floats, dt: float) -> None:
        self.offset = np.clip(self.offset - self.RATE * dt * error, -self.MOST, self.MOST)


class Model:
    """The pendulum that the servos follow, as its deviation from the pattern."""

    RETURN, SLACK, FARTHEST = 2.0, 0.03, 0.3  # its ZMP's gain on its capture point; and two distances in m

    def __init__(self, pendulum: Pendulum) -> None:
        self.pendulum, self.state, self.acceleration = pendulum, np.zeros((2, 2)), np.zeros(2)

    def returning_zmp(self, support: Floats) -> Floats:
        """The shift from `support` that would bring the model back over it."""
        return self.RETURN * (self.pendulum.capture_point(*self.state) - support)

    def advance(self, support: Floats, shift: Floats, dt: float) -> None:
        """Model ZMP control adds to `shift` what the real ZMP could not give: the model falls, and the feet hold."""
        self.acceleration = (self.state[0] - support - shift) / self.pendulum.time_constant**2
        self.state += dt * np.array([self.state[1] + dt * self.acceleration, self.acceleration])
        beyond = np.abs(self.state[0] - support) > self.FARTHEST
        self.state[0], self.state[1, beyond] = (
            support + np.clip(self.state[0] - support, -self.FARTHEST, self.FARTHEST),
            0,
        )

    def replan(self, error: Floats) -> Floats:
        """Restart from the measured capture point, but for some slack. Returns the error that is left."""
        distance = float(np.linalg.norm(self.pendulum.capture_point(*error)))
        taken = error * max(1 - self.SLACK / max(distance, 1e-9), 0.0)
        self.state += taken
        return error - taken


def foot_placement(pendulum: Pendulum, state: Floats, shift: Floats, remaining: float, step_time: float) -> Floats:
    """How far to move the next foothold, for a deviation from the stance foot and a ZMP shift held until landing."""
    position, velocity = pendulum.motion(state[0] - shift, state[1], remaining)
    return pendulum.place_foot((position + shift, velocity), (0.0, 0.0), step_time)


class ImpactAbsorption:
    """A leg is soft while its foot comes down. It then keeps, for a while, the height at which it landed."""

    SOFTEST, BEFORE, AFTER, FADING, MOST = 0.35, 0.12, 0.01, 0.25, 0.05  # a share; three times in s; m

    def __init__(self) -> None:
        self.firmness, self.lift = np.ones(2), np.zeros(2)  # for each leg

    def update(self, until_landing: Floats, since_landing: Floats, heights: Floats, dt: float) -> None:
        """`heights` are the feet's, above where the pattern has them."""
        nearness = np.minimum(until_landing / self.BEFORE, since_landing / self.AFTER)
        self.firmness = 1 - (1 - self.SOFTEST) * np.exp(-(nearness**4))
        met = np.clip(heights - heights[::-1] + self.lift[::-1], 0, self.MOST)
        self.lift = np.where(since_landing < dt, met, self.lift * math.exp(-dt / self.FADING))
