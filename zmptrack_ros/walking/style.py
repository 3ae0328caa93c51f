"""How a robot walks: its timing, and the room that its feet have."""

import math
from dataclasses import dataclass, replace

from zmptrack_ros.errors import InputError

LEG = 0.817  # m from hip to sole, for which the defaults hold
_TIMES = ("step_time", "double_support", "shift_time", "quickest_swing")
_LENGTHS = ("width", "narrowest", "widest", "longest", "clearance", "crouch")


@dataclass(frozen=True)
class Style:
    step_time: float = 0.4  # s from landing to landing
    double_support: float = 0.08  # s of that on both feet
    shift_time: float = 0.36  # s to take the weight from both feet to one, or back
    quickest_swing: float = 0.21  # s, to catch a fall
    width: float = 0.18  # m between the feet
    narrowest: float = 0.125
    widest: float = 0.55
    longest: float = 0.7  # m, of a step that catches a fall
    clearance: float = 0.06  # m under a swinging foot
    crouch: float = 0.05  # m below straight legs, at least

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not 0 < value < 4:
                raise InputError(f"{name.replace('_', ' ')} must be above 0 and below 4, not {value}")
        if self.step_time < self.double_support + 0.1:
            raise InputError(f"a step of {self.step_time:g} s is too quick: allow {self.double_support + 0.1:g} s")

    def paced(self, step_time: float | None) -> "Style":
        """With steps of another duration, if one is given, and the same share of it on both feet."""
        if step_time is None:
            return self
        return replace(self, step_time=step_time, double_support=self.double_support * step_time / self.step_time)

    def for_leg(self, length: float) -> "Style":
        """The dynamically similar style for a leg of another length."""
        scales = dict.fromkeys(_LENGTHS, length / LEG) | dict.fromkeys(_TIMES, math.sqrt(length / LEG))
        return replace(self, **{name: getattr(self, name) * scale for name, scale in scales.items()})
