"""A body's proportions and mass distribution."""

from dataclasses import dataclass

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.motion.synthetic.curves import unit
from zmptrack_ros.robot.keypoints import INDEX, KEYPOINTS, both

HIPS, KNEES, HEELS, TOES = both("hip"), both("knee"), both("heel"), both("toe")
SHOULDERS, ELBOWS, HANDS = both("shoulder"), both("elbow"), both("hand")
PELVIS, HEAD = INDEX["pelvis"], INDEX["head"]

GRAVITY = 9.81
FORWARD, LEFT, UP = np.eye(3)
OUTWARD = np.array([1.0, -1.0])  # the sign of y on the left and on the right

# Each segment's share of the mass, split between the keypoints at its ends.
_SHARES: dict[str, float] = {"pelvis": 17, "head": 8, "shoulder": 11, "elbow": 3, "hand": 2}
_SHARES |= {"hip": 6.5, "knee": 10, "heel": 4, "toe": 1}
MASSES = np.array([_SHARES[name.split("_")[-1]] for name in KEYPOINTS]) / 100

# Clips have no ankle. It is taken to lie this far along the sole, and this high above it.
ANKLE_ALONG = 0.25
ANKLE_HEIGHT = 0.085


@dataclass(frozen=True)
class Body:
    """Lengths in metres. The defaults are an adult of about 1.6 m."""

    thigh: float = 0.39
    shin: float = 0.35
    foot: float = 0.19  # heel to ball
    hips: float = 0.20
    spine: float = 0.52  # pelvis to midway between the shoulders
    shoulders: float = 0.34
    neck: float = 0.15  # from there to the centre of the skull
    upper_arm: float = 0.30
    forearm: float = 0.31  # to the centre of the palm

    @property
    def leg(self) -> float:
        return self.thigh + self.shin

    @property
    def upper_lengths(self) -> Floats:
        """The lengths of `upper_bones`."""
        arms = [self.upper_arm, self.upper_arm, self.forearm, self.forearm]
        return np.array([self.hips, self.spine, self.shoulders, self.neck, *arms])


def centre_of_mass(positions: Floats) -> Floats:
    return MASSES @ positions


def angular_momentum(positions: Floats, dt: float) -> Floats:
    """(frames, 3), about the centre of mass and per unit mass."""
    arms = positions - centre_of_mass(positions)[:, None]
    return MASSES @ np.cross(arms, np.gradient(arms, dt, axis=0))


def upper_bones(positions: Floats) -> Floats:
    """(..., 8, 3): hip line, spine, shoulder line, neck, both upper arms, both forearms."""
    hips, shoulders, elbows = (positions[..., pair, :] for pair in (HIPS, SHOULDERS, ELBOWS))
    chest = shoulders.mean(axis=-2)
    trunk = [
        hips[..., 0, :] - hips[..., 1, :],
        chest - positions[..., PELVIS, :],
        shoulders[..., 0, :] - shoulders[..., 1, :],
        positions[..., HEAD, :] - chest,
    ]
    arms = [elbows - shoulders, positions[..., HANDS, :] - elbows]
    return np.concatenate([np.stack(trunk, axis=-2), *arms], axis=-2)


def ankles(heels: Floats, toes: Floats, lateral: Floats) -> Floats:
    """Ankle positions, given each foot's leftward axis."""
    sole = toes - heels
    return heels + ANKLE_ALONG * sole + ANKLE_HEIGHT * unit(np.cross(sole, lateral))


def measure(positions: Floats) -> Body:
    """The median proportions over some frames."""

    def length(vectors: Floats) -> float:
        return float(np.median(np.linalg.norm(vectors, axis=-1)))

    bones = upper_bones(positions)
    heels, toes, knees = positions[:, HEELS], positions[:, TOES], positions[:, KNEES]
    return Body(
        thigh=length(knees - positions[:, HIPS]),
        shin=length(knees - ankles(heels, toes, bones[:, :1])),
        foot=length(toes - heels),
        hips=length(bones[:, 0]),
        spine=length(bones[:, 1]),
        shoulders=length(bones[:, 2]),
        neck=length(bones[:, 3]),
        upper_arm=length(bones[:, 4:6]),
        forearm=length(bones[:, 6:]),
    )
