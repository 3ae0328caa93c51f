"""Walking and running: a whole body over a given timing of steps. It faces along x."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d

from zmptrack_ros.arrays import Floats
from zmptrack_ros.motion.synthetic import body as b
from zmptrack_ros.motion.synthetic.curves import ease
from zmptrack_ros.motion.synthetic.feet import YAW, Footprint, X, feet_from, pitch_at, track
from zmptrack_ros.motion.synthetic.footholds import STAND_WIDTH, Start, place_feet
from zmptrack_ros.motion.synthetic.pendulum import Pendulum, Stance
from zmptrack_ros.motion.synthetic.pose import Feet, arm_bones, assemble, balance, orientation, trunk_bones

DT = 0.02  # of the pendulum; contact times are multiples of it
LEG_EXTENSION = 0.982  # the most that a supporting leg is stretched
STILL = 0.36  # s of standing at each end of a motion
TOE_OUT = 0.06
ARM_REST, ARM_SPREAD, ELBOW_BEND = -0.1, 0.2, 0.45

Restyle = Callable[[Floats, Floats], Floats]  # times, upper bones -> upper bones


@dataclass(frozen=True)
class Gait:
    stances: list[Stance]  # in order of landing
    velocity: Floats  # rows of time, x and y, linear in between; the gait ends at the last

    @property
    def duration(self) -> float:
        return float(self.velocity[-1, 0])

    def velocity_at(self, times: Floats) -> Floats:
        knots, *axes = self.velocity.T
        return np.column_stack([np.interp(times, knots, axis) for axis in axes])


def standing(body: b.Body) -> Start:
    """At rest over the origin."""
    tracks = np.zeros((2, 2, 5))
    tracks[0, :, 1], tracks[0, :, YAW] = b.OUTWARD * STAND_WIDTH / 2, b.OUTWARD * TOE_OUT
    feet = feet_from(tracks[:1], body.foot)
    bones = _upper_body(body, np.zeros(1), np.zeros(1), np.zeros(1))
    pelvis = b.UP * (b.ANKLE_HEIGHT + LEG_EXTENSION * body.leg - 0.003)
    height = b.centre_of_mass(assemble(body, feet, bones, pelvis[None]))[0, 2]
    return Start(np.array([height * b.UP, np.zeros(3)]), tracks)


def effort(gait: Gait, start: Start, stand_height: float) -> float:
    """How hard the gait is from this start, by a coarse solution."""
    pendulum = Pendulum(gait.stances, gait.duration, 2 * DT)
    wanted = _wanted_height(gait, pendulum.times, start, stand_height)
    vertical, _ = pendulum.vertical(start.com[:, 2], wanted, wanted + 1.0)
    velocity = gait.velocity_at(pendulum.times)
    horizontal, cost = place_feet(pendulum, start, vertical, velocity, np.zeros_like(velocity))
    # A rough ceiling: compass legs that the feet and the width of the hips make longer.
    offsets = (pendulum.position @ horizontal)[:, None] - pendulum.footholds @ horizontal
    spans = np.sum(np.maximum(np.abs(offsets) - 0.1, 0.0) ** 2, axis=-1)
    sink = np.where(pendulum.touching, spans / 1.5, -1.0).max(axis=1)
    ceiling = max(stand_height, start.com[0, 2] * pendulum.supported[0]) + 0.02 - sink
    return cost + pendulum.vertical(start.com[:, 2], wanted, ceiling)[1]


def perform(gait: Gait, body: b.Body, start: Start, times: Floats, restyle: Restyle = lambda _, bones: bones) -> Floats:
    """Keypoints at the given times; the body holds still before the gait and after it."""
    pendulum = Pendulum(gait.stances, gait.duration, DT)
    grid = pendulum.times
    velocity = gait.velocity_at(grid)
    wanted = _wanted_height(gait, grid, start, standing(body).com[0, 2])
    # Long steps lower the hips, and the height and the swinging limbs move the steps: alternate.
    ceiling, moments = wanted + 1.0, np.zeros_like(velocity)
    for remaining in (2, 1, 0):
        vertical, _ = pendulum.vertical(start.com[:, 2], wanted, ceiling)
        horizontal, _ = place_feet(pendulum, start, vertical, velocity, moments)
        com = pendulum.position @ np.column_stack([horizontal, vertical])
        prints = _footprints(pendulum, horizontal, start)
        feet = _feet(grid, body, start, prints)
        bones = _swinging(body, feet, velocity)
        if remaining:
            positions = balance(com, partial(assemble, body, feet, restyle(grid, bones)))
            ceiling = com[:, 2] + _headroom(pendulum, body, positions, feet)
            moments = pendulum.moments(positions)
    held = np.clip(times, 0.0, grid[-1])
    com = CubicSpline(grid, com, bc_type=((1, start.com[1]), "clamped"))(held)
    bones = CubicSpline(grid, bones)(held)
    return balance(com, partial(assemble, body, _feet(held, body, start, prints), restyle(held, bones)))


def _wanted_height(gait: Gait, times: Floats, start: Start, stand_height: float) -> Floats:
    """Lower at speed, and in no hurry to rise from a crouch."""
    speed = np.linalg.norm(gait.velocity_at(times), axis=1)
    cruise = stand_height - np.interp(speed, [0.0, 1.4, 2.5], [0.0, 0.004, 0.04])
    crouch = min(start.com[0, 2] + 0.1 * min(start.com[1, 2], 0.0) - cruise[0], 0.0)
    return cruise + crouch * (1 - ease(times / min(1.0, gait.duration)))


def _footprints(pendulum: Pendulum, horizontal: Floats, start: Start) -> list[Footprint]:
    prints = []
    for stance, place in zip(pendulum.stances, pendulum.footholds @ horizontal, strict=True):
        yaw = b.OUTWARD[stance.side] * TOE_OUT if stance.land > 0 else start.feet[0, stance.side, YAW]
        land, lift = (pitch_at(place[X] - pendulum.at(t) @ horizontal[:, X]) for t in (stance.land, stance.lift))
        prints.append(Footprint(stance, place, yaw, land, lift))
    return prints


def _feet(times: Floats, body: b.Body, start: Start, prints: list[Footprint]) -> Feet:
    tracks = [
        track(times, start.feet[0, side], start.feet[1, side], [p for p in prints if p.stance.side == side])
        for side in range(2)
    ]
    return feet_from(np.stack(tracks, axis=1), body.foot)


def _headroom(pendulum: Pendulum, body: b.Body, positions: Floats, feet: Feet) -> Floats:
    """How far the centre of mass can rise before a supporting leg is stretched."""
    legs = positions[:, b.HIPS] - feet.ankles
    # A clip may hand over a straighter leg than ours, and the hips cannot drop at once.
    extension = LEG_EXTENSION + 0.04 * (1 - ease(pendulum.times / 0.2))
    upright = (extension[:, None] * body.leg) ** 2 - np.sum(legs[..., :2] ** 2, axis=-1)
    room = np.sqrt(np.maximum(upright, (0.6 * body.leg) ** 2)) - legs[..., 2]
    sides = [stance.side for stance in pendulum.stances]
    return 0.85 * np.where(pendulum.touching, room[:, sides], 1.0).min(axis=1)


def _swinging(body: b.Body, feet: Feet, velocity: Floats) -> Floats:
    def smooth(signal: Floats, seconds: float) -> Floats:
        return gaussian_filter1d(signal, seconds / DT, mode="nearest")

    rest = ease(np.arange(len(velocity))[::-1] * DT / 0.3)
    stride = smooth(feet.ankles[:, 0, X] - feet.ankles[:, 1, X], 0.04)
    speed = smooth(np.abs(velocity[:, X]), 0.15)
    acceleration = smooth(np.gradient(velocity[:, X], DT), 0.15)
    return _upper_body(body, rest * stride, rest * speed, rest * acceleration)


def _upper_body(body: b.Body, stride: Floats, speed: Floats, acceleration: Floats) -> Floats:
    """The pelvis turns with the legs, the chest and arms against them. `stride` is the left foot's lead."""
    running = ease((speed - 1.3) / 1.0)
    lean = 0.015 * speed + 0.06 * running + 0.4 * acceleration / b.GRAVITY
    chest = orientation(0.12 * stride, lean)
    swing = -np.outer(stride * (0.5 + 0.15 * running), b.OUTWARD) + (ARM_REST - 0.04 * speed - 0.2 * running)[:, None]
    bend = (ELBOW_BEND + 1.0 * running)[:, None] + 0.3 * (swing - swing.mean(axis=1, keepdims=True))
    bones = [trunk_bones(orientation(-0.12 * stride), chest), arm_bones(chest, swing, ARM_SPREAD, bend)]
    return np.concatenate(bones, axis=1) * body.upper_lengths[:, None]
