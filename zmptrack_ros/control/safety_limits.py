"""The states in which a robot may be driven, and the torques that it may be given."""

import math
from dataclasses import dataclass, field, fields
from typing import Any

import mujoco
import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.robot.robot import Robot

FADE = 0.05  # rad past a joint's range over which torque that pushes further out is taken away


def _limit(default: float, low: float, high: float, meaning: str) -> Any:
    return field(default=default, metadata={"low": low, "high": high, "help": meaning})


@dataclass(frozen=True)
class Limits:
    timeout: float = _limit(0.015, 0.006, 10.0, "Seconds of silence from any input after which damping starts")
    max_age: float = _limit(0.015, 0.01, 1.0, "Seconds by which an estimate or a command may lag the joints")
    ramp_time: float = _limit(0.5, 0.005, 60.0, "Seconds from enabling until the full torque limits are open")
    torque_share: float = _limit(1.0, 0.0, 1.0, "Share of the model's torque limits that may be used")
    torque_rate: float = _limit(100.0, 1.0, 400.0, "Fastest change of a torque, in its limits a second")
    max_overtravel: float = _limit(0.2, 0.0, 1.0, "Radians past its range at which a joint is a fault")
    max_speed: float = _limit(40.0, 0.1, 200.0, "Radians a second at which a joint is a fault")
    min_height: float = _limit(0.5, 0.0, 1.0, "Share of the base's standing height below which it has fallen")
    max_tilt: float = _limit(60.0, 1.0, 180.0, "Degrees of the base from upright beyond which it has fallen")
    damping_rate: float = _limit(60.0, 0.0, 200.0, "Decay of the fastest mode under damping, in 1/s")

    def __post_init__(self) -> None:
        for limit in fields(self):
            value, low, high = getattr(self, limit.name), limit.metadata["low"], limit.metadata["high"]
            if not low <= value <= high:
                raise InputError(f"{limit.name} is between {low:g} and {high:g}, not {value}")


def damping_gains(robot: Robot, rate: float) -> Floats:
    """Gains in proportion to the inertia that each joint feels, such that no mode decays faster than `rate`.

    Damping computed from late rates is unstable once rate × delay nears π/2, first on the lightest links.
    """
    model, data = robot.model, mujoco.MjData(robot.model)
    mujoco.mj_forward(model, data)
    inverse = np.zeros((model.nv, model.nv))
    mujoco.mj_solveM(model, data, inverse, np.eye(model.nv))
    inertia = 1 / np.diag(inverse)[6:]
    return inertia * rate / np.linalg.eigvalsh(inverse[6:, 6:] * np.sqrt(np.outer(inertia, inertia))).max()


class Envelope:
    def __init__(self, robot: Robot, limits: Limits) -> None:
        self._limits, self._names, joints = limits, robot.joint_names, slice(6, robot.model.nv)
        self._low, self._high = robot.tree.low[joints], robot.tree.high[joints]
        self.ceiling = limits.torque_share * robot.torque_limits
        self.gains = damping_gains(robot, limits.damping_rate)
        self._slew, self._lowest = limits.torque_rate * robot.torque_limits, limits.min_height * robot.model.qpos0[2]
        self._unstand = robot.model.qpos0[3:7] * (1, -1, -1, -1)

    def joint_problem(self, angles: Floats, rates: Floats) -> str:
        overtravel = np.maximum(self._low - angles, angles - self._high)
        checks = {
            "is missing or not finite": np.isfinite(angles) & np.isfinite(rates),
            "is out of its range": overtravel <= self._limits.max_overtravel,
            "is too fast": np.abs(rates) <= self._limits.max_speed,
        }
        return next(
            (f"joints: {self._names[fine.argmin()]} {why}" for why, fine in checks.items() if not fine.all()), ""
        )

    def base_problem(self, pose: Floats, twist: Floats) -> str:
        if not (np.isfinite(pose).all() and np.isfinite(twist).all()):
            return "estimate: not finite"
        if pose[2] < self._lowest:
            return f"fall: the base is {pose[2]:.2f} m above the floor"
        turn = np.zeros(4)
        mujoco.mju_mulQuat(turn, pose[3:7], self._unstand)
        tilt = math.degrees(2 * math.atan2(math.hypot(turn[1], turn[2]), math.hypot(turn[0], turn[3])))
        return f"fall: the base leans by {tilt:.0f}°" if tilt > self._limits.max_tilt else ""

    def limit(self, wanted: Floats, previous: Floats, elapsed: float, angles: Floats, share: float) -> Floats:
        """The rate limit comes first, so that it yields to the others."""
        step, ceiling = self._slew * elapsed, share * self.ceiling
        room = np.clip(1 + np.stack([angles - self._low, self._high - angles]) / FADE, 0.0, 1.0)
        return np.clip(np.clip(wanted, previous - step, previous + step), -ceiling * room[0], ceiling * room[1])

    def damp(self, rates: Floats) -> Floats:
        """A rate that is not finite gets no torque."""
        return np.clip(-self.gains * np.where(np.isfinite(rates), rates, 0.0), -self.ceiling, self.ceiling)
