"""A jump off both feet with a half turn, from a stand to a stand."""

from functools import partial

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from zmptrack_ros.arrays import Floats
from zmptrack_ros.motion.synthetic import body as b
from zmptrack_ros.motion.synthetic.curves import ease, through
from zmptrack_ros.motion.synthetic.feet import LIFT, PITCH, YAW, X, Y, feet_from
from zmptrack_ros.motion.synthetic.gait import ARM_REST, ARM_SPREAD, ELBOW_BEND, STILL, standing
from zmptrack_ros.motion.synthetic.pose import arm_bones, assemble, balance, orientation, trunk_bones

TURN = np.pi
FLIGHT = 0.42  # s
CROUCH = 0.17  # m that the centre of mass sinks, before the jump and after it
TWIST = 0.4  # rad that the pelvis has turned by take-off, and has left to turn on landing
TIPTOE = 0.05  # m above standing height at take-off

# The instants of the motion, in seconds.
START = STILL
LOW = START + 0.6
TAKE_OFF = LOW + 0.24
LANDING = TAKE_OFF + FLIGHT
ABSORBED = LANDING + 0.22
RISEN = ABSORBED + 0.8
END = RISEN + STILL


def jump_turn(fps: float) -> Floats:
    body = b.Body()
    stand = standing(body)
    times = np.arange(round(END * fps) + 1) / fps
    com = stand.com[0] + np.outer(_rise(times), b.UP)
    feet = feet_from(_tracks(times, stand.feet[0]), body.foot)
    return balance(com, partial(assemble, body, feet, _upper_body(times) * body.upper_lengths[:, None]))


def _spline(times: Floats, keys: list[tuple[float, float, float]]) -> Floats:
    """Cubic through (time, value, rate) keys."""
    knots, values, rates = np.array(keys).T
    return CubicHermiteSpline(knots, values, rates)(np.clip(times, knots[0], knots[-1]))


def _rise(times: Floats) -> Floats:
    """Of the centre of mass. The cubic between take-off and landing is the parabola of free flight."""
    launch = b.GRAVITY * FLIGHT / 2
    flight = [(TAKE_OFF, TIPTOE, launch), (LANDING, TIPTOE, -launch)]
    return _spline(times, [(START, 0, 0), (LOW, -CROUCH, 0), *flight, (ABSORBED, -CROUCH, 0), (RISEN, 0, 0)])


def _yaw(times: Floats, twist: float) -> Floats:
    """A wind-up, a spin gained against the floor, held in the air and given back to the floor."""
    spin = (TURN - 2 * twist) / FLIGHT
    flight = [(TAKE_OFF, twist, spin), (LANDING, TURN - twist, spin)]
    wound = min(twist - spin * (TAKE_OFF - LOW) / 2, 0.0)
    return _spline(times, [(START, 0, 0), (LOW, wound, 0), *flight, (ABSORBED, TURN - wound, 0), (RISEN, TURN, 0)])


def _tracks(times: Floats, stand: Floats) -> Floats:
    turn = TURN * ease((times - TAKE_OFF) / FLIGHT)[:, None]
    tracks = np.tile(stand, (len(times), 1, 1))
    tracks[..., X], tracks[..., Y] = -np.sin(turn) * stand[:, Y], np.cos(turn) * stand[:, Y]
    tracks[..., YAW] += turn
    airborne = np.clip((times - TAKE_OFF) / FLIGHT, 0.0, 1.0)
    tracks[..., LIFT] = (1.1 * b.GRAVITY * FLIGHT**2 / 2 * airborne * (1 - airborne))[:, None]
    toes = [(TAKE_OFF - 0.09, 0.0), (TAKE_OFF + 0.05, 0.45), (LANDING - 0.05, 0.35), (LANDING + 0.08, 0.0)]
    tracks[..., PITCH] = through(times, toes)[:, None]
    return tracks


def _upper_body(times: Floats) -> Floats:
    """The trunk folds over the knees while the arms swing back, and opens as they swing up."""
    instants = (START, LOW - 0.05, TAKE_OFF + 0.05, LANDING - 0.05, ABSORBED + 0.03, RISEN)

    def keyed(*values: float) -> Floats:
        return through(times, list(zip(instants, values, strict=True)))

    chest = orientation(_yaw(times, 1.3 * TWIST), keyed(0.0, 0.55, 0.05, 0.08, 0.5, 0.0))
    swing = np.outer(keyed(ARM_REST, -0.35, 0.8, 0.6, 0.8, ARM_REST), np.ones(2))
    spread = keyed(ARM_SPREAD, 0.35, 0.3, 0.4, 0.55, ARM_SPREAD)[:, None]
    bend = keyed(ELBOW_BEND, 0.4, 1.3, 1.1, 0.6, ELBOW_BEND)[:, None]
    trunk = trunk_bones(orientation(_yaw(times, TWIST)), chest)
    return np.concatenate([trunk, arm_bones(chest, swing, spread, bend)], axis=1)
