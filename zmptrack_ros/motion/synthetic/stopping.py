"""The timing of the steps that bring a moving body to a stand. The body faces along x."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from zmptrack_ros.arrays import Bools
from zmptrack_ros.motion.synthetic.body import GRAVITY
from zmptrack_ros.motion.synthetic.feet import LIFT, PITCH, YAW, X, Y
from zmptrack_ros.motion.synthetic.footholds import NARROWEST, REACH_AHEAD, REACH_BEHIND, Start
from zmptrack_ros.motion.synthetic.gait import DT, Gait, effort
from zmptrack_ros.motion.synthetic.pendulum import Stance

BRAKING = 2.2  # m/s²
REACTION = 0.16  # s before braking begins: it takes a foot set down ahead
SETTLING = 0.72  # s on both feet after the last step
TICK = 2 * DT  # contact times fall on the coarse solution's samples
SLOW = 0.3  # m/s, from which the feet can close
STEP_COST = 3.0  # in units of `effort`
SHORTEST_SWING = 0.28
LANDINGS = np.array([0.08, 0.12, 0.16, 0.2, 0.24, 0.32, 0.4])
# Above each speed: the time from landing to landing, and the time on both feet (negative for a flight).
TIMINGS = (
    (3.8, 0.32, -0.16),
    (2.8, 0.32, -0.12),
    (1.9, 0.32, -0.08),
    (1.3, 0.36, 0.04),
    (-np.inf, 0.44, 0.12),
)


class Opening(NamedTuple):
    stances: list[Stance]  # that are under way, or begin with the first landing
    side: int  # of the foot that lands next
    land: float


def stop(start: Start, stand_height: float) -> Gait:
    """The easiest of a few ways to stop."""
    lift = start.feet[0, :, LIFT]
    down = (lift < 0.03) & (np.linalg.norm(start.feet[1, :, :3], axis=1) < 0.7) | (lift < 0.008)
    if down.all() and _stands(start):
        stances = [Stance(side, -np.inf, np.inf) for side in range(2)]
        rise = abs(stand_height - start.com[0, 2])
        return _braking(start, stances, _on_tick(SETTLING + 2 * rise))
    ways = [way for opening in _openings(start, down, stand_height) for way in _steps(start, opening)]
    return min(ways, key=lambda way: effort(way, start, stand_height) + STEP_COST * len(way.stances))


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


def _openings(start: Start, down: Bools, stand_height: float) -> Iterator[Opening]:
    """They differ in which foot lands next and when, and in when the other one leaves or lands."""
    for side, other in ((0, 1), (1, 0)):
        if down[side] and down[other]:
            for lift in (0.04, 0.16, 0.4, 0.72):
                land = lift + 0.36
                yield Opening([Stance(side, -np.inf, lift), Stance(other, -np.inf, land + 0.12)], side, land)
        elif down[other]:
            last = _last_lift(start, other)
            for land in LANDINGS[_descent(start, side) <= LANDINGS]:
                overlaps = (0.12, 0.04, -0.08) if _speed(start, 0.0) > 1.3 else (0.12,)
                for lift in sorted({_on_tick(np.clip(land + overlap, TICK, last)) for overlap in overlaps}):
                    yield Opening([Stance(other, -np.inf, lift)], side, land)
        # A body on its way up may be about to leave the floor.
        if not down.any() or start.com[1, 2] > (1.5 if down[side] else 0.5):
            leaving = [Stance(foot, -np.inf, TICK) for foot in (side, other) if down[foot]]
            fall, soonest = _fall_time(start, stand_height), TICK + SHORTEST_SWING * down[side]
            for land in sorted({max(_on_tick(fall + shift), soonest) for shift in (-0.04, 0.0, 0.04, 0.08)}):
                yield Opening(leaving, side, land)
                if land >= TICK + SHORTEST_SWING * down[other]:
                    yield Opening([*leaving, Stance(other, land, land + 0.24)], side, land)


def _steps(start: Start, opening: Opening) -> Iterator[Gait]:
    """Alternate steps after the opening, slower as the speed falls, closing the feet once they can."""
    stances, side, land = opening
    planted = stances[-1] if stances and stances[-1].side != side else None
    free = planted.lift if planted else 0.0
    # One step will do, beside a foot that points the right way.
    if planted and free > land and abs(start.feet[0, planted.side, YAW]) < 0.4 and _speed(start, land) < SLOW:
        closed = [*stances[:-1], replace(planted, lift=np.inf), Stance(side, land, np.inf)]
        yield _braking(start, closed, land + SETTLING)
    endings = 0
    while endings < 2:
        speed = _speed(start, land)
        period, overlap = next(timing for least, *timing in TIMINGS if speed > least)
        following = max(land + period, free + SHORTEST_SWING)
        if speed < SLOW:
            closed = [*stances, Stance(side, land, np.inf), Stance(1 - side, following, np.inf)]
            yield _braking(start, closed, following + SETTLING)
            # From far off a stand the shorter ending is as good, and the longer one only costs time.
            endings += 1 if len(stances) < 3 else 2
        free = following + overlap
        stances = [*stances, Stance(side, land, free)]
        side, land = 1 - side, following


def _braking(start: Start, stances: list[Stance], duration: float) -> Gait:
    halt = min(REACTION + TICK + _speed(start, 0.0) / BRAKING, duration - TICK)
    moving = start.com[1, :2]
    return Gait(stances, np.array([[0.0, *moving], [REACTION, *moving], [halt, 0, 0], [duration, 0, 0]]))


def _speed(start: Start, time: float) -> float:
    return float(np.linalg.norm(start.com[1, :2])) - BRAKING * max(time - REACTION, 0.0)


def _last_lift(start: Start, side: int) -> float:
    """When the body has carried on out of a planted foot's reach."""
    velocity = start.com[1, :2]
    speed = max(float(np.linalg.norm(velocity)), 0.1)
    passed = (start.com[0, :2] - start.feet[0, side, :2]) @ velocity / speed
    reach = REACH_BEHIND if velocity[X] > 0 else REACH_AHEAD
    return max(float(reach[X] - passed) / speed, TICK)


def _descent(start: Start, side: int) -> float:
    """The least time in which a swinging foot can be put down."""
    lift, climb = start.feet[:, side, LIFT]
    return min(0.4, 0.36 * np.sqrt(max(lift + 0.04 * climb, 0.0)))


def _fall_time(start: Start, stand_height: float) -> float:
    """When a body in flight is down to where its legs reach the floor."""
    height, climb = start.com[:, 2]
    return float(climb + np.sqrt(max(climb**2 + 2 * GRAVITY * (height - stand_height), 0.0))) / GRAVITY


def _on_tick(time: float) -> float:
    return round(time / TICK) * TICK
