"""Uneven ground as boxes, with the footsteps that cross it: stairs, a slope, and stepping stones."""

import math
from typing import NamedTuple

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.walking.biped import Biped
from zmptrack_ros.walking.footsteps import Footsteps, check_count, from_parameters
from zmptrack_ros.walking.poses import PITCH, X, Z, moved

BREADTH = 1.2  # m, of stairs and slopes
TREAD = 1.6  # sole lengths
STEEPEST = 20.0  # degrees
HIGHEST = 0.25  # m, of a stair
RISER_ROOM = 0.05  # of a tread, by which a foot stands off its middle, away from the riser
LANDING = 3  # treads of level ground at the top


class Block(NamedTuple):
    pose: Floats  # of the middle of its top
    size: tuple[float, float, float]  # length, breadth and depth


Terrain = tuple[Block, ...]


def _block(x: float, z: float, length: float, depth: float, pitch: float = 0.0) -> Block:
    return Block(np.array([x, 0, z, 0, pitch, 0]), (length, BREADTH, depth))


def _treads(count: int, biped: Biped) -> tuple[Footsteps, float, float]:
    """A step to each of `count` treads and one to close; a tread's length; and the middle of the first foot's."""
    check_count(count)
    tread, width = TREAD * float(np.ptp(biped.outline[:, X])), biped.style.width
    footsteps = from_parameters([(tread, width, 0)] * count + [(0, width, 0)], width)
    return footsteps, tread, float(biped.outline[:, X].mean())


def stairs(count: int, rise: float, biped: Biped) -> tuple[Footsteps, Terrain]:
    """One step to each stair. With a negative rise the walk starts at the top."""
    if not 0 < abs(rise) <= HIGHEST:
        raise InputError(f"a stair rises or falls by more than 0 and at most {HIGHEST} m, not {rise}")
    footsteps, tread, middle = _treads(count, biped)
    heights = rise * np.arange(count + 1) - min(rise * count, 0)
    footsteps.poses[:, Z] = np.pad(heights, 1, mode="edge")
    middle += math.copysign(RISER_ROOM * tread, rise)
    # Each stair runs on under those above it.
    lengths = tread * (LANDING + np.arange(count + 1)[:: -1 if rise > 0 else 1])
    centres = middle + tread * np.arange(count + 1) + np.sign(rise) * (lengths - tread) / 2
    stack = zip(centres, heights, lengths, strict=True)
    return footsteps, tuple(_block(x, z, length, abs(rise)) for x, z, length in stack if z > 1e-9)


def slope(count: int, degrees: float, biped: Biped) -> tuple[Footsteps, Terrain]:
    """A ramp between two levels, with all but the last of `count` steps on it. A negative one goes down."""
    if not 0 < abs(degrees) <= STEEPEST or count < 3:
        raise InputError(f"a slope takes 3 steps or more, and is above 0° and at most {STEEPEST:g}° up or down")
    footsteps, tread, middle = _treads(count - 1, biped)
    angle, start, run = math.radians(degrees), middle + tread / 2, tread * (count - 2)
    rise, poses = run * math.tan(angle), footsteps.poses
    poses[:, Z] = np.interp(poses[:, X], (start, start + run), (0, rise)) - min(rise, 0)
    poses[2:-2, PITCH] = -angle
    ramp = _block(start + run / 2, abs(rise) / 2, run / math.cos(angle), 0.05, -angle)
    top = start + run / 2 + math.copysign(run + LANDING * tread, rise) / 2
    return footsteps, (ramp, _block(top, abs(rise), LANDING * tread, abs(rise)))


def stepping_stones(footsteps: Footsteps, biped: Biped) -> Terrain:
    """A stone under each foothold that is off the floor."""
    length, middle = TREAD * float(np.ptp(biped.outline[:, X])), float(biped.outline[:, X].mean())
    stones = []
    for pose in footsteps.poses[footsteps.poses[:, Z] > 0]:
        top = moved(pose, middle * math.cos(pose[PITCH]), 0)
        top[Z] -= middle * math.sin(pose[PITCH])
        stones.append(Block(top, (length, biped.style.width, pose[Z])))
    return tuple(stones)
