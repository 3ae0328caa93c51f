"""Footsteps, and the ways to make them: walk parameters, or a velocity."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.walking.poses import LEFT, RIGHT, moved, outward
from zmptrack_ros.walking.style import Style

MAX_STEPS = 500
TOE_ROOM = 0.15  # m of extra width for each radian between the feet


@dataclass(frozen=True)
class Footsteps:
    """The feet take turns: rows 0 and 1 are where they stand, and step k takes a foot from row k to row k + 2."""

    poses: Floats
    first: int  # the side of row 0

    def __len__(self) -> int:
        return len(self.poses) - 2

    def side(self, row: int) -> int:
        return (self.first + row) % 2


def check_count(steps: int) -> None:
    if not 1 <= steps <= MAX_STEPS:
        raise InputError(f"a walk has 1 to {MAX_STEPS} steps, not {steps}")


def standing(first: int, width: float) -> list[Floats]:
    """Both feet beside the origin, the one that lifts first."""
    return [moved(np.zeros(6), 0, outward(side) * width / 2) for side in (first, 1 - first)]


def next_foothold(stance: Floats, side: int, forward: float, width: float, turn: float) -> Floats:
    """Where the foot of `side` lands, for the walk parameters (s_x, s_y, s_θ).

    Half the width lies in the old heading and half in the new, so that s_x = 0 turns on the spot.
    """
    half = outward(side) * width / 2
    return moved(moved(moved(stance, 0, half, turn / 2), forward, 0, turn / 2), 0, half)


def parameters_for(velocity: Floats, side: int, style: Style) -> tuple[float, float, float]:
    """The walk parameters of a step at a velocity: forward, leftward and turning."""
    forward, leftward, turn = velocity * style.step_time
    width = max(style.width, (style.narrowest + style.width) / 2 + abs(leftward) + TOE_ROOM * abs(turn))
    return forward, width + outward(side) * leftward, turn


def from_parameters(parameters: Sequence[Sequence[float]], width: float = Style.width, first: int = LEFT) -> Footsteps:
    """A step for each row (s_x, s_y, s_θ), from a stand at the origin."""
    check_count(len(parameters))
    poses = standing(first, width)
    for step, row in enumerate(parameters):
        poses.append(next_foothold(poses[-1], (first + step) % 2, *row))
    return Footsteps(np.array(poses), first)


def from_velocity(velocity: Sequence[float], steps: int, style: Style) -> Footsteps:
    """Steps at a steady velocity, the last of which brings the feet side by side.

    The body ends where that velocity takes it in the time of the other steps.
    """
    check_count(steps)
    if not np.isfinite(velocity).all():
        raise InputError("a velocity must be finite")
    travel = np.array(velocity, dtype=float)
    first = RIGHT if (travel[1] or travel[2]) < 0 else LEFT
    forward, leftward, turn = travel * style.step_time
    width = (parameters_for(travel, LEFT, style)[1] + parameters_for(travel, RIGHT, style)[1]) / 2
    poses, middle = standing(first, width), np.zeros(6)
    for step in range(steps):
        if step < steps - 1:
            middle = moved(moved(middle, 0, 0, turn / 2), forward, leftward, turn / 2)
        poses.append(moved(middle, 0, outward((first + step) % 2) * width / 2))
    return Footsteps(np.array(poses), first)
