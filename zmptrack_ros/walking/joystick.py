"""Footholds from a velocity command."""

import math
from collections import deque

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.walking.footsteps import next_foothold, parameters_for
from zmptrack_ros.walking.poses import LEFT, RIGHT, heading
from zmptrack_ros.walking.style import Style

# Forward and leftward in m/s, and turning in rad/s.
SLOWEST, FASTEST = np.array([-0.4, -0.3, -1.0]), np.array([1.0, 0.3, 1.0])
ACCELERATION = np.array([1.2, 1.0, 2.5])  # of each, per second
DEAD_BAND = 0.01
PATIENCE = 0.5  # s
TRIM_RATE, MOST_TRIM = 1.8, 0.35  # per s, and m/s
LAG = 1.4  # steps from asking for a velocity until the body has it
TRIM_RANGE = 0.8  # the change in the command over which a trim is forgotten


class Joystick:
    def __init__(self, style: Style) -> None:
        self.style, self.patience = style, PATIENCE
        self.velocity = np.zeros(3)  # the command, with its changes spread out
        self._wanted, self._heard, self._time = np.zeros(3), -math.inf, math.nan
        self._trim = np.zeros(3)  # makes up for steps that come out short or long
        self._asked: deque[tuple[float, Floats]] = deque()
        self._shortfalls: deque[tuple[float, Floats]] = deque()

    def command(self, time: float, forward: float, sideways: float, turn: float) -> None:
        if not np.isfinite([forward, sideways, turn]).all():
            raise InputError("a velocity command must be finite")
        wanted = np.clip([forward, sideways, turn], SLOWEST, FASTEST)
        self._wanted, self._heard = np.where(np.abs(wanted) < DEAD_BAND, 0.0, wanted), time

    def listen(self, time: float, velocity: Floats, yaw: float, standing: bool) -> None:
        """Move on to `time`, at which the centre of mass has this velocity and the body this heading."""
        elapsed, self._time = float(np.clip(np.nan_to_num(time - self._time), 0, 0.1)), time
        wanted = self._wanted if abs(time - self._heard) <= self.patience else np.zeros(3)
        most = ACCELERATION * elapsed
        before, self.velocity = self.velocity, np.clip(wanted, self.velocity - most, self.velocity + most)
        self._trim *= math.exp(-float(np.linalg.norm(self.velocity - before)) / TRIM_RANGE)
        if standing:
            self._trim[:] = 0
            self._asked.clear()
            self._shortfalls.clear()
        else:
            self._adapt_trim(time, elapsed, velocity[:2] @ heading(yaw))

    def _adapt_trim(self, time: float, elapsed: float, measured: Floats) -> None:
        """Against what was asked for a lag ago: integrating the plain error would overshoot and ring."""
        self._asked.append((time, (self.velocity + self._trim)[:2]))
        if time - self._asked[0][0] >= LAG * self.style.step_time:
            self._shortfalls.append((time, self._asked.popleft()[1] - measured))
        # The sway cancels over two steps.
        if self._shortfalls and time - self._shortfalls[0][0] >= 2 * self.style.step_time:
            self._shortfalls.popleft()
            shortfall = np.clip(np.mean([value for _, value in self._shortfalls], axis=0), -MOST_TRIM, MOST_TRIM)
            self._trim[:2] += TRIM_RATE * elapsed * (shortfall - self._trim[:2])

    def first_side(self) -> int | None:
        """The foot to set off with, or None to stand."""
        if not self.velocity.any():
            return None
        return RIGHT if (self.velocity[1] or self.velocity[2]) < 0 else LEFT

    def ahead(self, stance: Floats, side: int, count: int) -> list[Floats]:
        """The next footholds, the first of which is for the foot of `side`."""
        poses = [stance]
        for step in range(side, side + count):
            parameters = parameters_for(self.velocity + self._trim, step % 2, self.style)
            poses.append(next_foothold(poses[-1], step % 2, *parameters))
        return poses[1:]
