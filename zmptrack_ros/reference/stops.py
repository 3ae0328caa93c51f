"""Stopping in the middle of a reference, and setting off from there again."""

import numpy as np
from scipy.ndimage import minimum_filter1d

from zmptrack_ros.arrays import Bools, Floats
from zmptrack_ros.motion.clip import Clip
from zmptrack_ros.reference.build import build_reference
from zmptrack_ros.reference.reference import FIRST_RATE, RATE, as_rows, as_targets
from zmptrack_ros.robot.keypoints import INDEX, both
from zmptrack_ros.robot.robot import Robot

CONTEXT = 30  # frames of motion from which a stop or a start is made
_GROUNDED = 0.015  # m
_UPRIGHT = 0.8  # the cosine of the trunk's lean
_SPIN, _RISE = 1.5, 0.3  # rad/s and m/s
_STILL = 0.05  # the fastest rate in a stand, in m/s or rad/s


def can_stop(rows: Floats) -> Bools:
    """Where the robot is upright, with a foot on level ground, and neither jumping nor spinning."""
    frames = as_targets(rows)
    soles = frames.keypoints[:, [*both("heel"), *both("toe")], 2] + frames.pelvis[:, 2:]
    head = frames.keypoints[:, INDEX["head"]]
    upright = minimum_filter1d(head[:, 2] / np.linalg.norm(head, axis=1), 2 * CONTEXT + 1) > _UPRIGHT
    calm = (np.linalg.norm(frames.spin, axis=1) < _SPIN) & (np.abs(frames.com_velocity[:, 2]) < _RISE)
    return (soles.min(axis=1) < _GROUNDED) & upright & calm & ~frames.floor.any(axis=1)


def is_still(rows: Floats) -> bool:
    return bool(np.abs(rows[:, FIRST_RATE:]).max() < _STILL)


def _between_stands(robot: Robot, rows: Floats) -> tuple[Floats, int, int]:
    frames = as_targets(rows)
    clip = Clip("the reference", RATE, frames.keypoints + frames.pelvis[:, None])
    whole = build_reference(clip, robot, hands=False, keep_timing=True)
    return as_rows(whole.frames), round(whole.start * RATE), round(whole.end * RATE)


def lead_out(robot: Robot, rows: Floats) -> Floats:
    """Steps from the last of these targets to a stand."""
    whole, _, end = _between_stands(robot, rows[-CONTEXT:])
    return whole[end:]


def lead_in(robot: Robot, rows: Floats) -> Floats:
    """Steps from a stand to the first of these targets."""
    whole, start, _ = _between_stands(robot, rows[:CONTEXT])
    return whole[: start + 1]
