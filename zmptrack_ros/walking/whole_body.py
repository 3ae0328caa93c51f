"""From footsteps to postures whose multibody ZMP is the pattern's."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from zmptrack_ros.arrays import Bools, Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.walking.biped import Biped
from zmptrack_ros.walking.footsteps import Footsteps
from zmptrack_ros.walking.generators.cart_table import solve_cart_table
from zmptrack_ros.walking.generators.pattern import Pattern
from zmptrack_ros.walking.generators.registry import DEFAULT, find_generator
from zmptrack_ros.walking.multibody import ground_moments
from zmptrack_ros.walking.pendulum import Pendulum
from zmptrack_ros.walking.poses import PITCH, YAW, Z, heading, outward, wrapped
from zmptrack_ros.walking.timeline import DT, Timeline

CORRECTIONS = 2
UPHILL_PACE, DOWNHILL_PACE = 1.5, 2.5  # times the usual time for a step; a quicker descent often ends in a fall
LOWEST, LOWERING = 0.7, 0.025  # of the height on straight legs
LEAST_BEND = 0.3  # rad
MISS, TWIST = 0.03, 0.2  # m and rad by which a foot may miss its goal


@dataclass(frozen=True)
class Gait:
    """Every array has a row for each of the timeline's times."""

    pattern: Pattern
    com: Floats  # the pattern's, corrected
    qpos: Floats
    zmp: Floats  # x and y, of the postures


def generate(
    footsteps: Footsteps,
    biped: Biped,
    generator: str = DEFAULT,
    step_time: float | None = None,
    corrections: int = CORRECTIONS,
) -> Gait:
    """The walk is as high as it can be with no knee near straight. By default it is slower on uneven ground."""
    _check_layout(footsteps, biped)
    if step_time is None and (rises := np.diff(footsteps.poses[:, Z])).any():
        step_time = (DOWNHILL_PACE if rises.min() < 0 else UPHILL_PACE) * biped.style.step_time
    timeline, make = Timeline.of(footsteps, biped.style.paced(step_time)), find_generator(generator)
    for height in np.arange(biped.pendulum.height, LOWEST * biped.tallest, -LOWERING * biped.tallest):
        pendulum = Pendulum(height, biped.gravity)
        gait = _corrected(make(timeline, pendulum, biped.reach), pendulum, biped, corrections)
        if not _straightened(gait.qpos, biped).any():
            break
    _check_reach(gait, biped)
    return gait


def _check_layout(footsteps: Footsteps, biped: Biped) -> None:
    for step, (stance, foot) in enumerate(pairwise(footsteps.poses[1:]), 1):
        across = outward(footsteps.side(step + 1)) * (foot - stance)[:2] @ heading((foot + stance)[YAW] / 2)[:, 1]
        if not np.linalg.norm((foot - stance)[:3]) < biped.leg_length:
            raise InputError(f"step {step} is longer than a leg; lengths are in metres")
        if not np.abs([foot[YAW] - stance[YAW], *foot[PITCH:]]).max() < np.pi / 2:
            raise InputError(f"step {step} turns the foot by more than a right angle; angles are in radians")
        if across < 0.8 * biped.style.narrowest:
            least = f"{0.8 * biped.style.narrowest:.2f} m"
            raise InputError(f"step {step} crosses the other foot: keep them {least} apart, with y to the left")
        if foot[Z] < 0:
            raise InputError(f"step {step} is under the floor, which is at z = 0")


def _straightened(qpos: Floats, biped: Biped) -> Bools:
    """The frames in which a knee is near straight."""
    knees = biped.knees + 1
    return (np.abs(qpos[:, knees] - biped.robot.model.qpos0[knees]) < LEAST_BEND).any(axis=1)


def _corrected(pattern: Pattern, pendulum: Pendulum, biped: Biped, corrections: int) -> Gait:
    """Each correction moves the centre of mass by the cart-table solution for the multibody ZMP's error."""
    timeline, com = pattern.timeline, pattern.com.copy()
    feet, yaw = timeline.feet(timeline.times), timeline.yaw(timeline.times)
    while True:
        qpos = biped.postures(feet, com, yaw)
        moments, load = ground_moments(biped.robot.model, qpos, pattern.zmp[:, Z], DT)
        if not corrections or _straightened(qpos, biped).any():
            return Gait(pattern, com, qpos, moments / load)
        com[:, :2] += solve_cart_table(load * pattern.zmp[:, :2] - moments, pendulum)
        corrections -= 1


def _check_reach(gait: Gait, biped: Biped) -> None:
    timeline, qpos = gait.pattern.timeline, gait.qpos
    at_rest, stretched = np.zeros(biped.robot.model.nv), _straightened(qpos, biped)
    for step, landing in enumerate(timeline.landings, 1):
        frame = round(landing / DT)
        errors = biped.observe(qpos[frame], at_rest)[0][:2] - timeline.feet(timeline.times[frame : frame + 1])[0]
        miss, turn = np.linalg.norm(errors[:, :2], axis=1).max(), np.abs(wrapped(errors[:, YAW])).max()
        if (
            not (miss < MISS and turn < TWIST)
            or stretched[: frame + round(timeline.style.double_support / DT) + 1].any()
        ):
            raise InputError(f"step {step} is out of the legs' reach: take smaller or slower steps")
