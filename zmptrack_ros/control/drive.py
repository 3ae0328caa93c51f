"""The command for drives that close a loop of their own: τ = effort + kp (position − q) + kd (velocity − q̇)."""

from typing import NamedTuple

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.control.safety import Safety

SERVO_SHARE = 0.25  # of a joint's torque limit, the most that each of the two gains may add


class Drive(NamedTuple):
    position: Floats
    velocity: Floats
    kp: Floats
    kd: Floats
    effort: Floats

    @classmethod
    def passive(cls, kd: Floats) -> "Drive":
        """Damping that needs no state from us, so it stays safe if nothing follows it."""
        return cls(np.zeros_like(kd), np.zeros_like(kd), np.zeros_like(kd), kd, np.zeros_like(kd))

    def torque(self, angles: Floats, rates: Floats) -> Floats:
        return self.effort + self.kp * (self.position - angles) + self.kd * (self.velocity - rates)


def limit_drive(safety: Safety, wanted: Drive) -> Drive:
    """A command whose whole torque, in the latest state, has passed the safety limits. The gains ramp in too."""
    angles, rates, ceiling = safety.angles, safety.rates, safety.envelope.ceiling

    def within_reach(target: Floats, now: Floats, gain: Floats) -> Floats:
        reach = SERVO_SHARE * ceiling / np.maximum(gain, 1e-9)
        return np.clip(target, now - reach, now + reach)

    position, velocity = (
        within_reach(wanted.position, angles, wanted.kp),
        within_reach(wanted.velocity, rates, wanted.kd),
    )
    drive = Drive(position, velocity, safety.ramp * wanted.kp, safety.ramp * wanted.kd, np.zeros_like(angles))
    servo = drive.torque(angles, rates)
    return drive._replace(effort=np.clip(safety.torque(wanted.effort + servo) - servo, -ceiling, ceiling))
