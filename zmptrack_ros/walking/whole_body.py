"""From footsteps to postures whose multibody ZMP is the pattern's."""

from dataclasses import dataclass

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.walking.biped import Biped
from zmptrack_ros.walking.footsteps import Footsteps
from zmptrack_ros.walking.generators.cart_table import solve_cart_table
from zmptrack_ros.walking.generators.pattern import Pattern
from zmptrack_ros.walking.generators.registry import DEFAULT, find_generator
from zmptrack_ros.walking.multibody import multibody_zmp
from zmptrack_ros.walking.pendulum import Pendulum
from zmptrack_ros.walking.poses import Z
from zmptrack_ros.walking.timeline import DT, Timeline

CORRECTIONS = 2
THIGH_AND_SHIN, SPARE = 0.87, 0.06  # of the leg's length; and of theirs, for the correction to use
LOWEST = 0.7  # of the height on straight legs
MISS = 0.03  # m by which a foot may fall short of its goal


@dataclass(frozen=True)
class Gait:
    """Every array has a row for each of the timeline's times."""

    pattern: Pattern
    com: Floats  # the pattern's, corrected
    qpos: Floats
    zmp: Floats  # x and y, of the postures


def pendulum_for(timeline: Timeline, biped: Biped) -> Pendulum:
    """The usual pendulum, lowered until the legs reach their feet throughout."""
    times, leg = timeline.times, THIGH_AND_SHIN * biped.leg_length
    ways = timeline.feet(times)[..., :3] - solve_cart_table(timeline.zmp(times), biped.pendulum)[:, None]
    spans = np.sqrt((np.sum(ways[..., :2] ** 2, axis=2) - biped.style.width**2 / 4).clip(0)) + SPARE * leg
    drops = leg - np.sqrt((leg**2 - spans**2).clip(0)) - ways[..., Z]
    crouch = max(biped.style.crouch, 0.3 * biped.style.crouch + drops.max())
    return Pendulum(max(biped.tallest - crouch, LOWEST * biped.tallest), biped.gravity)


def generate(footsteps: Footsteps, biped: Biped, generator: str = DEFAULT, corrections: int = CORRECTIONS) -> Gait:
    """Each correction moves the centre of mass by the cart-table solution for the multibody ZMP's error."""
    timeline = Timeline.of(footsteps, biped.style)
    pendulum = pendulum_for(timeline, biped)
    pattern = find_generator(generator)(timeline, pendulum, biped.reach)
    timeline, com = pattern.timeline, pattern.com.copy()
    feet, yaw = timeline.feet(timeline.times), timeline.yaw(timeline.times)
    for remaining in range(corrections, -1, -1):
        qpos = biped.postures(feet, com, yaw)
        zmp = multibody_zmp(biped.robot.model, qpos, pattern.zmp[:, Z], DT)
        if remaining:
            com[:, :2] += solve_cart_table(pattern.zmp[:, :2] - zmp, pendulum)
    _check_reach(timeline, biped, qpos)
    return Gait(pattern, com, qpos, zmp)


def _check_reach(timeline: Timeline, biped: Biped, qpos: Floats) -> None:
    at_rest = np.zeros(biped.robot.model.nv)
    for step, landing in enumerate(timeline.landings, 1):
        frame = round(landing / DT)
        errors = biped.observe(qpos[frame], at_rest)[0] - timeline.feet(timeline.times[frame : frame + 1])[0]
        miss, turn = np.linalg.norm(errors[:, :3], axis=1).max(), np.abs(np.angle(np.exp(1j * errors[:, 3]))).max()
        if not (miss < MISS and turn < 0.2):
            short = f"{100 * miss:.0f} cm and {np.degrees(turn):.0f}°"
            raise InputError(f"step {step} is out of the legs' reach by {short}: take smaller steps")
