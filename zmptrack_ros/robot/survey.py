"""Keypoints, pelvis rotation and centre of mass for many postures at once."""

from typing import NamedTuple

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.numerics.jit import Record, kernel, record
from zmptrack_ros.numerics.simd import load3, store, vector
from zmptrack_ros.robot.keypoints import KEYPOINTS
from zmptrack_ros.robot.kinematics import POSE, keypoint, pelvis_rotation, place_links, point_on
from zmptrack_ros.robot.robot import Robot


class Survey(NamedTuple):
    keypoints: Floats  # (postures, keypoints, 3)
    rotation: Floats  # of the pelvis, wxyz, continuous in sign
    com: Floats


@kernel
def _survey(tree: Record, pose: Record, qpos: Floats, keypoints: Floats, rotation: Floats, com: Floats) -> None:
    for frame in range(len(qpos)):
        for i in range(tree.nv + 1):
            pose.qpos[i] = qpos[frame, i]
        place_links(tree, pose)
        for index in range(keypoints.shape[1]):
            store(keypoints, (frame, index), keypoint(tree, pose, index))
        store(rotation, frame, pelvis_rotation(tree, pose))
        moment = vector((0, 0, 0))
        for link in range(5, tree.nv):
            moment += tree.mass[link] * point_on(pose, link, load3(tree.centre, link))
        store(com, frame, (1.0 / tree.subtree_mass[0]) * moment)


def survey(robot: Robot, qpos: Floats) -> Survey:
    """`qpos` is one posture or a row for each."""
    rows = np.array(qpos, dtype=float, ndmin=2, order="C")
    found = Survey(np.zeros((len(rows), len(KEYPOINTS), 3)), np.zeros((len(rows), 4)), np.zeros((len(rows), 3)))
    _survey(robot.tree, record(POSE), rows, *found)
    flips = np.einsum("ij,ij->i", found.rotation[1:], found.rotation[:-1]) < 0
    found.rotation[1:] *= np.cumprod(1 - 2 * flips)[:, None]
    return found
