"""Robots as stick figures, so that a table of their joint angles can be read without their models."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from zmptrack_ros.arrays import Floats
from zmptrack_ros.motion.capture import PELVIS, stack_keypoints
from zmptrack_ros.motion.skeleton import Pose, Skeleton, euler_matrices


@dataclass(frozen=True)
class Figure:
    name: str
    joints: list[str]
    keypoints: Callable[[Floats], Floats]  # from rows of MuJoCo's qpos


# A link is its name, its offset from the one before in mm, the fixed roll and pitch of its frame in degrees, and
# its hinge's axis. A link with no axis is a keypoint.
_Link = tuple[str, tuple[float, float, float], tuple[float, float], str]

_G1_LEG: list[_Link] = [
    ("hip_pitch", (0, 64.5, -102.7), (0, 0), "y"),
    ("hip_roll", (0, 52, -30.5), (0, -10.02), "x"),
    ("hip_yaw", (25, 0, -124.1), (0, 0), "z"),
    ("knee", (-78.3, 2.1, -177.3), (0, 10.02), "y"),
    ("ankle_pitch", (0, -0.1, -300), (0, 0), "y"),
    ("ankle_roll", (0, 0, -17.6), (0, 0), "x"),
    ("heel", (-45, 0, -35), (0, 0), ""),
    ("toe", (165, 0, 0), (0, 0), ""),
]
_G1_TRUNK: list[_Link] = [
    ("waist_yaw", (0, 0, 0), (0, 0), "z"),
    ("waist_roll", (-4, 0, 44), (0, 0), "x"),
    ("waist_pitch", (0, 0, 0), (0, 0), "y"),
    ("head", (0, 0, 430), (0, 0), ""),
]
_G1_ARM: list[_Link] = [
    ("shoulder_pitch", (4, 100.2, 247.8), (16, 0), "y"),
    ("shoulder_roll", (0, 38, -13.8), (-16, 0), "x"),
    ("shoulder_yaw", (0, 6.2, -103.2), (0, 0), "z"),
    ("elbow", (15.8, 0, -80.5), (0, 0), "y"),
    ("wrist_roll", (100, 1.9, -10), (0, 0), "x"),
    ("wrist_pitch", (38, 0, 0), (0, 0), "y"),
    ("wrist_yaw", (46, 0, 0), (0, 0), "z"),
    ("hand", (80, 0, 0), (0, 0), ""),
]
_H1_LEG: list[_Link] = [
    ("hip_yaw", (0, 87.5, -174.2), (0, 0), "z"),
    ("hip_roll", (39.5, 0, 0), (0, 0), "x"),
    ("hip_pitch", (0, 115.4, 0), (0, 0), "y"),
    ("knee", (0, 0, -400), (0, 0), "y"),
    ("ankle", (0, 0, -400), (0, 0), "y"),
    ("heel", (-35, 0, -70), (0, 0), ""),
    ("toe", (175, 0, 0), (0, 0), ""),
]
_H1_TRUNK: list[_Link] = [("torso", (0, 0, 0), (0, 0), "z"), ("head", (50, 0, 640), (0, 0), "")]
_H1_ARM: list[_Link] = [
    ("shoulder_pitch", (5.5, 155.4, 430), (25, 0), "y"),
    ("shoulder_roll", (-5.5, 56.5, -16.5), (-25, 0), "x"),
    ("shoulder_yaw", (0, 0, -134.3), (0, 0), "z"),
    ("elbow", (18.5, 0, -198), (0, 0), "y"),
    ("hand", (280, 0, -15), (0, 0), ""),
]


def _figure(name: str, leg: list[_Link], trunk: list[_Link], arm: list[_Link], hip: str) -> Figure:
    """Joints come in Unitree's order: the legs, the trunk, the arms, with left before right."""
    links: list[_Link] = [("root", (0, 0, 0), (0, 0), "")]
    parents = [-1]
    chest = 2 * len(leg) + len(trunk) - 1
    for prefix, chain, base in (
        ("left_", leg, 0),
        ("right_", leg, 0),
        ("", trunk, 0),
        ("left_", arm, chest),
        ("right_", arm, chest),
    ):
        sign = -1 if prefix == "right_" else 1
        parents += [base, *range(len(links), len(links) + len(chain) - 1)]
        links += [(prefix + part, (x, sign * y, z), (sign * r, p), axis) for part, (x, y, z), (r, p), axis in chain]
    names, joints = [link[0] for link in links], [link[0] for link in links if link[3]]

    pelvis = np.sum([link[1] for link in links[1 : names.index(f"left_{hip}") + 1]], axis=0) * (1e-3, 0, 1e-3)

    def keypoints(qpos: Floats) -> Floats:
        def local_pose(index: int, frames: slice) -> Pose:
            (link, offset, tilt, axis), rows = links[index], qpos[frames]
            if not index:
                return Rotation.from_quat(rows[:, [4, 5, 6, 3]]).as_matrix(), rows[:, :3]
            turn = euler_matrices(axis, rows[:, [7 + joints.index(link)] if axis else []])
            return euler_matrices("xy", np.radians([tilt])) @ turn, np.tile(np.divide(offset, 1000), (len(rows), 1))

        poses = Skeleton(names, parents, len(qpos), np.nan, local_pose).world_poses(range(len(names)))
        points = {link: poses[index][1] for index, link in enumerate(names)}
        for side in ("left", "right"):
            points[f"{side}_hip"], points[f"{side}_shoulder"] = points[f"{side}_{hip}"], points[f"{side}_shoulder_roll"]
        positions = stack_keypoints(points)
        # A robot's hips are not ball joints, and the point between them would wander on the pelvis.
        positions[:, PELVIS] = points["root"] + poses[0][0] @ pelvis
        return positions

    return Figure(name, joints, keypoints)


UNITREE = (
    _figure("Unitree G1", _G1_LEG, _G1_TRUNK, _G1_ARM, "hip_roll"),
    _figure("Unitree H1", _H1_LEG, _H1_TRUNK, _H1_ARM, "hip_pitch"),
)
