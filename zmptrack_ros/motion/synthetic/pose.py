"""Keypoints from a centre of mass, the feet and the directions of the upper body's bones."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from zmptrack_ros.arrays import Floats
from zmptrack_ros.motion.synthetic import body as b
from zmptrack_ros.motion.synthetic.curves import unit
from zmptrack_ros.robot.keypoints import KEYPOINTS

# Past this share of its length a limb stops following its target, gradually, so that it never snaps straight.
FULL_REACH = 0.988
BALANCE_ITERATIONS = 7


class Feet(NamedTuple):
    """Each (frames, 2, 3), left then right."""

    heels: Floats
    toes: Floats
    lateral: Floats  # leftward; the knee bends about it

    @property
    def ankles(self) -> Floats:
        return b.ankles(self.heels, self.toes, self.lateral)


def orientation(yaw: Floats, pitch: Floats | float = 0.0, roll: Floats | float = 0.0) -> Rotation:
    return Rotation.from_euler("ZYX", np.column_stack(np.broadcast_arrays(yaw, pitch, roll)))


def trunk_bones(pelvis: Rotation, chest: Rotation) -> Floats:
    """Directions of the first four of `upper_bones`."""
    up = chest.apply(b.UP)
    return np.stack([pelvis.apply(b.LEFT), up, chest.apply(b.LEFT), up], axis=1)


def arm_bones(chest: Rotation, swing: Floats, spread: Floats | float, bend: Floats | float) -> Floats:
    """Directions of the last four. From hanging, arms swing forwards and spread outwards; (frames, 2) rad."""
    out, down = np.sin(spread) * b.OUTWARD, np.cos(spread)
    local = [
        np.stack(np.broadcast_arrays(np.sin(angle) * down, out * share, -np.cos(angle) * down), axis=-1)
        for angle, share in ((swing, 1.0), (swing + bend, np.cos(bend)))
    ]
    return unit(np.concatenate(local, axis=1)) @ chest.as_matrix().transpose(0, 2, 1)


def two_links(root: Floats, target: Floats, axis: Floats, upper: float, lower: float) -> tuple[Floats, Floats]:
    """The middle joint and the end of a limb that reaches for the target and bends about the axis."""
    length, direction = upper + lower, unit(target - root)
    wanted = np.linalg.norm(target - root, axis=-1, keepdims=True) / length
    slack = 1 - FULL_REACH
    eased = FULL_REACH + 0.8 * slack * np.tanh((wanted - FULL_REACH) / (0.8 * slack))
    span = np.maximum(length * np.where(wanted > FULL_REACH, eased, wanted), abs(upper - lower) + 1e-6)
    along = (span**2 + upper**2 - lower**2) / (2 * span)
    aside = np.sqrt(np.maximum(upper**2 - along**2, 0.0))
    return root + along * direction + aside * unit(np.cross(direction, axis)), root + span * direction


def assemble(body: b.Body, feet: Feet, bones: Floats, pelvis: Floats) -> Floats:
    """Keypoints about a given pelvis. A foot out of reach is drawn towards its hip."""
    hip_line, spine, shoulder_line, neck = bones[:, :4].transpose(1, 0, 2)
    half = b.OUTWARD[:, None] / 2
    positions = np.empty((len(pelvis), len(KEYPOINTS), 3))
    positions[:, b.PELVIS] = pelvis
    positions[:, b.HEAD] = pelvis + spine + neck
    positions[:, b.HIPS] = pelvis[:, None] + half * hip_line[:, None]
    positions[:, b.SHOULDERS] = (pelvis + spine)[:, None] + half * shoulder_line[:, None]
    positions[:, b.ELBOWS] = positions[:, b.SHOULDERS] + bones[:, 4:6]
    positions[:, b.HANDS] = positions[:, b.ELBOWS] + bones[:, 6:]
    ankles = feet.ankles
    positions[:, b.KNEES], reached = two_links(positions[:, b.HIPS], ankles, feet.lateral, body.thigh, body.shin)
    positions[:, b.HEELS] = feet.heels + reached - ankles
    positions[:, b.TOES] = feet.toes + reached - ankles
    return positions


def balance(com: Floats, pose: Callable[[Floats], Floats]) -> Floats:
    """The keypoints that `pose` builds about a pelvis, placed so that the centre of mass is the given one."""
    pelvis = com.copy()
    for _ in range(BALANCE_ITERATIONS):
        positions = pose(pelvis)
        # The feet stay behind, so the centre of mass follows the pelvis by less than one to one.
        pelvis += 1.15 * (com - b.centre_of_mass(positions))
    return positions
