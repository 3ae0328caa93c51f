"""When the controller's torques may reach the robot, and what is sent when they may not.

    disabled ── enable ──▶ enabled ── any fault ──▶ damping ── reset ──▶ disabled

Two clocks are in use. `now` is a steady one, which measures silence. A `stamp` is the robot's own.
"""

import math
from enum import StrEnum

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.control.controller import PERIOD
from zmptrack_ros.control.safety_limits import Envelope, Limits
from zmptrack_ros.robot.robot import Robot

BACKWARDS = 3  # stamps in a row from the past that mean a clock jumped, and not that messages crossed
RESTART_TIME = 1.1  # s after a reset in which the estimator is silent, so that all behind it start afresh
_ROUNDING = 1e-4  # s


class Mode(StrEnum):
    DISABLED = "disabled"
    ENABLED = "enabled"
    DAMPING = "damping"


class Stream:
    """One source of stamped messages."""

    def __init__(self, name: str) -> None:
        self.name, self.heard, self.stamp, self.problem = name, -math.inf, -math.inf, ""
        self._older = 0

    def is_new(self, now: float, stamp: float) -> bool:
        """Repeated and overtaken messages are no sign of life."""
        self._older = self._older + 1 if stamp < self.stamp else 0
        if stamp > self.stamp or self._older >= BACKWARDS:
            self.problem = f"{self.name}: the clock jumped back" if self._older else ""
            self.heard, self.stamp, self._older = now, stamp, 0
            return True
        return False


class Safety:
    """Report every input as it comes, call `check` when none does, and send `torque`."""

    def __init__(self, robot: Robot, limits: Limits | None = None) -> None:
        self.limits = limits or Limits()
        self.envelope = Envelope(robot, self.limits)
        self.mode, self.cause = Mode.DISABLED, ""
        # From the source down, so that the first to be silent is the cause.
        self._streams = self.joints, self.base, self.commands = tuple(map(Stream, ("joints", "estimate", "MPC")))
        self.angles, self.rates, self._sent = np.zeros((3, len(robot.joint_names)))
        self._objections: dict[str, str] = {}
        self._enabled_at = self._sent_at = self._moved_at = self._reset_at = -math.inf

    def enable(self, now: float) -> str:
        """The reason for refusing, or nothing."""
        if self.mode is Mode.DAMPING:
            return f"reset first: {self.cause}"
        if self.mode is Mode.DISABLED:
            if problem := self.problem(now):
                return problem
            self.mode, self._sent = Mode.ENABLED, np.zeros_like(self._sent)
            self._enabled_at = self._sent_at = self._moved_at = self.joints.stamp
            self._reset_at = -math.inf
        return ""

    def reset(self) -> str:
        """The reason for refusing, or nothing."""
        if self.mode is Mode.ENABLED:
            return "stop first: a reset lets the robot go limp"
        self.mode, self.cause, self._reset_at = Mode.DISABLED, "", self.joints.stamp
        return ""

    def trip(self, cause: str) -> None:
        """Damp until reset. The first cause is kept."""
        if self.mode is not Mode.DAMPING:
            self.mode, self.cause = Mode.DAMPING, cause

    def object(self, now: float, source: str, reason: str) -> None:
        """A fault found elsewhere. It stands until the same source gives an empty reason."""
        self._objections[source] = reason
        self.check(now)

    def problem(self, now: float) -> str:
        """Why the robot must not be driven now, or nothing."""
        for problem in (*self._objections.values(), *(stream.problem for stream in self._streams)):
            if problem:
                return problem
        if abs(self.commands.stamp - self._reset_at) < RESTART_TIME:
            return "starting afresh after the reset"
        if now - min(stream.heard for stream in self._streams) < self.limits.timeout:
            return ""
        # Those downstream of a silent source stop at the same stamp.
        oldest = min(stream.stamp for stream in self._streams)
        silent = next(stream for stream in self._streams if stream.stamp <= oldest + _ROUNDING)
        return f"{silent.name}: nothing new for {1000 * self.limits.timeout:g} ms"

    def check(self, now: float) -> None:
        if self.mode is Mode.ENABLED and (problem := self.problem(now)):
            self.trip(problem)

    def see_joints(self, now: float, stamp: float, angles: Floats, rates: Floats) -> bool:
        """Whether they are news."""
        if not self._is_new(self.joints, now, stamp):
            return False
        if not np.array_equal(rates, self.rates) or stamp < self._moved_at:
            self._moved_at = stamp
        self.angles, self.rates = angles, rates
        self.joints.problem = self.joints.problem or self.envelope.joint_problem(angles, rates)
        # ros2_control goes on stamping the last values of hardware that has stopped answering.
        if self.mode is Mode.ENABLED and self._frozen:
            self.joints.problem = "joints: the readings are frozen"
        self.check(now)
        return True

    def see_base(self, now: float, stamp: float, pose: Floats, twist: Floats) -> None:
        if self._is_new(self.base, now, stamp):
            self.base.problem = self.base.problem or self.envelope.base_problem(pose, twist) or self._lag(self.base)
            self.check(now)

    def see_command(self, now: float, stamp: float, values: Floats) -> bool:
        """Whether it is news. `stamp` is that of the state which it answers; `values` has a column for each joint."""
        if not self._is_new(self.commands, now, stamp):
            return False
        if values.shape[-1] != len(self._sent):
            self.commands.problem = f"MPC: {values.shape[-1]} torques for {len(self._sent)} joints"
        elif not np.isfinite(values).all():
            self.commands.problem = "MPC: a command is not finite"
        self.commands.problem = self.commands.problem or self._lag(self.commands)
        self.check(now)
        return True

    @property
    def ramp(self) -> float:
        """The share of the torque limits that is open."""
        return min(max(self.joints.stamp - self._enabled_at + PERIOD, 0.0) / self.limits.ramp_time, 1.0)

    def torque(self, wanted: Floats) -> Floats:
        """What to send while enabled: `wanted`, within every limit."""
        elapsed, self._sent_at = min(max(self.joints.stamp - self._sent_at, 0.0), PERIOD), self.joints.stamp
        self._sent = self.envelope.limit(wanted, self._sent, elapsed or PERIOD, self.angles, self.ramp)
        return self._sent

    def known_rates(self, now: float) -> Floats:
        """The rates to damp. Damping a rate that is no longer true would drive the joint."""
        fresh = now - self.joints.heard < self.limits.timeout / 2
        return self.rates if fresh and not self._frozen else np.zeros_like(self.rates)

    @property
    def _frozen(self) -> bool:
        """Whether a torque for these readings would act when they are `max_age` old."""
        return self.joints.stamp - self._moved_at + PERIOD >= self.limits.max_age - _ROUNDING

    def _is_new(self, stream: Stream, now: float, stamp: float) -> bool:
        self.check(now)  # before the message hides the silence that it ends
        return stream.is_new(now, stamp)

    def _lag(self, stream: Stream) -> str:
        lag = self.joints.stamp - stream.stamp
        return f"{stream.name}: {1000 * lag:.0f} ms behind the joints" if lag > self.limits.max_age + _ROUNDING else ""
