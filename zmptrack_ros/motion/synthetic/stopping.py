"""The timing of the steps that bring a moving body to a stand. The body faces along x."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.motion.synthetic.body import GRAVITY
from zmptrack_ros.motion.synthetic.feet import LIFT, PITCH, YAW, X, Y
from zmptrack_ros.motion.synthetic.footholds import NARROWEST, Start
from zmptrack_ros.motion.synthetic.gait import DT, Gait, effort
from zmptrack_ros.motion.synthetic.pendulum import Stance

BRAKING = 2.0  # m/s²
SETTLING = 0.72  # s on both feet after the last step
TICK = 2 * DT  # contact times fall on the coarse solution's samples
RUNNING = 1.9  # m/s, above which steps have a flight between them


def stop(start: Start, stand_height: float) -> Gait:
    """The easiest of a few ways to stop."""
    lift = start.feet[0, :, LIFT]
    down = (lift < 0.03) & (np.linalg.norm(start.feet[1, :, :3], axis=1) < 0.7) | (lift < 0.008)
    if down.all() and _stands(start):
        stances = [Stance(side, -np.inf, np.inf) for side in range(2)]
        rise = abs(stand_height - start.com[0, 2])
        return _braking(start, stances, _on_tick(SETTLING + 2 * rise))
    return min(_ways(start, list(down), stand_height), key=lambda gait: effort(gait, start, stand_height))


def _stands(start: Start) -> bool:
    """Whether the feet are side by side already, and can stop the body where they are."""
    left, right = start.feet[0]
    capture = start.com[0, :2] + start.com[1, :2] * np.sqrt(start.com[0, 2] / GRAVITY)
    offset, gap = capture - (left[:2] + right[:2]) / 2, left - right
    return bool(
        abs(gap[X]) < 0.08
        and 0.9 * NARROWEST < gap[Y] < 0.4
        and abs(gap[YAW]) < 1.0
        and np.abs(start.feet[0, :, PITCH]).max() < 0.5
        and abs(offset[X]) < 0.07
        and abs(offset[Y]) < gap[Y] / 2
    )


def _ways(start: Start, down: list[bool], stand_height: float) -> Iterator[Gait]:
    """Stops that differ in which foot lands next and when, and in when the other one leaves or lands."""
    for side in range(2):
        other = 1 - side
        if down[side] and down[other]:
            for lift in (0.04, 0.12, 0.24, 0.44):
                land = lift + 0.32
                opening = [Stance(side, -np.inf, lift), Stance(other, -np.inf, land + 0.12)]
                yield _steps(start, opening, side, land)
        elif down[other]:
            for land, overlap in product((0.08, 0.16, 0.24, 0.32, 0.4), (0.12, 0.0, -0.08)):
                if land + overlap > 0 and (overlap > 0 or _speed(start, 0.0) > 1.2):
                    yield _steps(start, [Stance(other, -np.inf, land + overlap)], side, land)
        elif not down[side]:
            fall = _fall_time(start, stand_height)
            for land in sorted({max(_on_tick(fall + shift), TICK) for shift in (-0.04, 0.0, 0.04, 0.08)}):
                yield _steps(start, [], side, land)
                yield _steps(start, [Stance(other, land, land + 0.24)], side, land)


def _steps(start: Start, opening: list[Stance], side: int, land: float) -> Gait:
    """Alternate steps after the opening, slower as the speed falls, until the feet can close."""
    stances = list(opening)
    first, free = land, max([stance.lift for stance in opening if stance.side != side], default=0.0)
    while land == first or _speed(start, land) > 0.25:
        speed = _speed(start, land)
        period, overlap = (0.32, -0.08) if speed > RUNNING else (0.36, 0.04) if speed > 1.3 else (0.44, 0.12)
        following = max(land + period, free + 0.28)
        free = following + overlap
        stances.append(Stance(side, land, free))
        side, land = 1 - side, following
    closing = land + 0.44
    stances += [Stance(side, land, np.inf), Stance(1 - side, closing, np.inf)]
    return _braking(start, stances, closing + SETTLING)


def _braking(start: Start, stances: list[Stance], duration: float) -> Gait:
    halt = min(max(_speed(start, 0.0) / BRAKING, TICK), duration - TICK)
    velocity: Floats = np.array([[0.0, *start.com[1, :2]], [halt, 0.0, 0.0], [duration, 0.0, 0.0]])
    return Gait(stances, velocity)


def _speed(start: Start, time: float) -> float:
    return float(np.linalg.norm(start.com[1, :2])) - BRAKING * time


def _fall_time(start: Start, stand_height: float) -> float:
    """When a body in flight is down to where its legs reach the floor."""
    height, climb = start.com[:, 2]
    return float(climb + np.sqrt(max(climb**2 + 2 * GRAVITY * (height - stand_height), 0.0))) / GRAVITY


def _on_tick(time: float) -> float:
    return round(time / TICK) * TICK
