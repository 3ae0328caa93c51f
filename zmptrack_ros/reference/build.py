"""From a clip to the canonical reference for one robot."""

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from zmptrack_ros.arrays import Floats
from zmptrack_ros.motion.clip import Clip
from zmptrack_ros.motion.contacts import uses_hands
from zmptrack_ros.motion.synthetic.blend import with_stands
from zmptrack_ros.numerics.jit import Records, records
from zmptrack_ros.reference.reference import RATE, TARGET, Reference
from zmptrack_ros.reference.scaling import leg_scale, scale_to_robot
from zmptrack_ros.robot.ik import solve_postures
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.robot.survey import survey

POSTURE_SMOOTHING = 0.015  # s


def _rate(values: Floats) -> Floats:
    rate = np.gradient(values, 1 / RATE, axis=0)
    rate[[0, -1]] = 0  # the end frames are held
    return rate


def _smooth(values: Floats) -> Floats:
    return gaussian_filter1d(values, POSTURE_SMOOTHING * RATE, axis=0, mode="nearest")


def targets_for(robot: Robot, points: Floats, qpos: Floats, hands: bool) -> Records:
    """Targets from world keypoints at RATE and the postures that fit them."""
    frames, found, joints = records(TARGET, len(points)), survey(robot, qpos), robot.model.nv - 6
    rotation = _smooth(found.rotation)
    frames.pelvis, frames.keypoints, frames.intent = points[:, 0], points - points[:, :1], _rate(points[:, 0])
    frames.rotation = rotation / np.linalg.norm(rotation, axis=1, keepdims=True)
    turns = Rotation.from_quat(np.roll(rotation, -1, axis=1))
    frames.spin[1:-1] = (turns[2:] * turns[:-2].inv()).as_rotvec() * RATE / 2
    frames.com_velocity = _rate(_smooth(found.com))
    frames.posture[:, :joints] = _smooth(qpos[:, 7:])
    frames.posture_rate, frames.hands = _rate(frames.posture), hands
    return frames


def build_reference(clip: Clip, robot: Robot, hands: bool | None = None, keep_timing: bool = False) -> Reference:
    """Lengths scale by λ and time by √λ, so that flight stays ballistic, unless `keep_timing`.

    `hands` lets the hands bear weight; by default they may if they do in the clip.
    """
    rest, tree = survey(robot, robot.model.qpos0).keypoints[0], robot.tree
    whole, start, end = with_stands(clip)
    stretch = 1.0 if keep_timing else float(np.sqrt(leg_scale(clip, rest)))
    scaled = scale_to_robot(whole, rest, tree.contact_radius[tree.contact_count - 1])
    times = np.arange(0, whole.duration * stretch, 1 / RATE)
    points = CubicSpline(np.arange(len(scaled)) * stretch / whole.fps, scaled)(times)
    points[..., :2] -= points[0, 0, :2].copy()
    qpos = solve_postures(robot, points)
    frames = targets_for(robot, points, qpos, uses_hands(clip) if hands is None else hands)
    return Reference(clip.name, frames, qpos, start * stretch, end * stretch, clip.notes)
