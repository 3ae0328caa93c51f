"""Postures that fit keypoint trajectories, within the joint limits and above the floor.

Each frame takes a few Gauss-Newton steps from its neighbour, each step a box QP. A limb can be led into a
corner of its range that it cannot leave, so the clip is solved forwards and backwards, and the better one kept
wherever the two part.
"""

import numpy as np
from scipy.ndimage import label
from scipy.spatial.transform import Rotation

from zmptrack_ros.arrays import Floats
from zmptrack_ros.numerics.box_qp import BOX_QP, solve_box_qp
from zmptrack_ros.numerics.jit import Record, inline, kernel, record
from zmptrack_ros.numerics.simd import Vec, dot, load3, vector
from zmptrack_ros.robot.keypoints import EXTREMITIES, INDEX, KEYPOINTS, both
from zmptrack_ros.robot.kinematics import POSE, contact_centre, displace, keypoint, place_links, point_slope
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.robot.survey import survey

STEPS, FIRST_STEPS = 2, 60
LARGEST_STEP = 0.12  # rad
APART = 0.1  # rad between two postures that are not the same
# Weights, per m² or rad².
DAMPING = 0.02
NEUTRAL, NEUTRAL_TRUNK = 0.002, 0.02
FLOOR, TENDON = 10.0, 5.0
WEIGHTS = np.ones(len(KEYPOINTS))
WEIGHTS[[0, *both("hip")]], WEIGHTS[EXTREMITIES], WEIGHTS[both("elbow")] = 4.0, 4.0, 0.3


@inline
def _pull(tree: Record, pose: Record, qp: Record, link: int, point: Vec, error: Vec, weight: Vec) -> None:
    for k in range(tree.depth[link] + 1):
        joint = tree.chain[link, k]
        weighted = weight * point_slope(pose, joint, point)
        qp.gradient[joint] += dot(weighted, error)
        for other in tree.chain[link, : k + 1]:
            qp.hessian[joint, other] += dot(weighted, point_slope(pose, other, point))
            qp.hessian[other, joint] = qp.hessian[joint, other]


@inline
def _keep_limits(tree: Record, pose: Record, qp: Record) -> None:
    for joint in range(tree.nv):
        angle = pose.qpos[joint + 1]
        qp.low[joint] = min(max(tree.low[joint] - angle, -LARGEST_STEP), LARGEST_STEP) if joint >= 6 else -np.inf
        qp.high[joint] = max(min(tree.high[joint] - angle, LARGEST_STEP), -LARGEST_STEP) if joint >= 6 else np.inf
    for limit in range(tree.limit_count):
        links, gains = tree.limit_link[limit], tree.limit_gain[limit]
        slack = gains[0] * pose.qpos[links[0] + 1] + gains[1] * pose.qpos[links[1] + 1] - tree.limit_bound[limit]
        if slack < 0.0 and gains[1] != 0.0:
            for i in range(2):
                qp.gradient[links[i]] += TENDON * gains[i] * slack
                for j in range(2):
                    qp.hessian[links[i], links[j]] += TENDON * gains[i] * gains[j]


@inline
def _step(tree: Record, pose: Record, qp: Record, goals: Floats, weights: Floats, neutral: Floats) -> None:
    place_links(tree, pose)
    for joint in range(tree.nv):
        for other in range(tree.nv):
            qp.hessian[joint, other] = 0.0
        qp.hessian[joint, joint] = DAMPING + neutral[joint]
        qp.gradient[joint] = neutral[joint] * (pose.qpos[joint + 1] - tree.zero_angle[joint])
    for index in range(len(weights)):
        point, weight = keypoint(tree, pose, index), weights[index] * vector((1, 1, 1))
        _pull(tree, pose, qp, tree.keypoint_link[index], point, point - load3(goals, index), weight)
    for contact in range(tree.contact_count):
        centre = contact_centre(tree, pose, contact)
        height = centre[2] - tree.contact_radius[contact]
        if height < 0.0:
            _pull(tree, pose, qp, tree.contact_link[contact], centre, vector((0, 0, height)), vector((0, 0, FLOOR)))
    _keep_limits(tree, pose, qp)
    if solve_box_qp(qp):
        displace(tree.nv, pose.qpos, qp.solution, 1.0, pose.qpos)


@kernel
def _solve(
    tree: Record, pose: Record, qp: Record, goals: Floats, weights: Floats, neutral: Floats, out: Floats
) -> None:
    for frame in range(len(goals)):
        for _ in range(STEPS if frame else FIRST_STEPS):
            _step(tree, pose, qp, goals[frame], weights, neutral)
        for i in range(tree.nv + 1):
            out[frame, i] = pose.qpos[i]


def _splice(robot: Robot, goals: Floats, first: Floats, second: Floats) -> Floats:
    """The better of two solutions, changing over only where they agree."""
    errors = [((survey(robot, qpos).keypoints - goals) ** 2).sum(axis=2) @ WEIGHTS for qpos in (first, second)]
    stretch, _ = label(np.abs(first - second)[:, 7:].max(axis=1) > APART)
    gain = np.bincount(stretch, errors[0] - errors[1])
    return np.where(((stretch > 0) & (gain[stretch] > 0))[:, None], second, first)


def solve_postures(robot: Robot, goals: Floats) -> Floats:
    """qpos for each frame of world keypoints. The first frame must be upright."""
    tree, pose = robot.tree, record(POSE)
    left, right = goals[0, both("hip")]
    yaw = Rotation.from_euler("z", np.arctan2(right[0] - left[0], left[1] - right[1]))
    pose.qpos[: tree.nv + 1] = robot.model.qpos0
    pose.qpos[:2], pose.qpos[3:7] = goals[0, 0, :2], np.roll(yaw.as_quat(), 1)
    # Bent knees, so that the first steps do not have to choose which way they fold.
    for knee in tree.keypoint_link[both("knee")]:
        pose.qpos[knee + 1] = 0.2 * np.clip([tree.low[knee], tree.high[knee]], -3, 3).sum()
    # Keypoints do not show how the pelvis pitches; a straight back decides it.
    neutral = np.r_[np.zeros(6), np.full(tree.nv - 6, NEUTRAL)]
    for link in tree.keypoint_link[[0, INDEX["head"]]]:
        neutral[tree.chain[link, 6 : tree.depth[link] + 1]] = NEUTRAL_TRUNK
    (forwards, backwards), qp = np.zeros((2, len(goals), tree.nv + 1)), record(BOX_QP, count=tree.nv)
    _solve(tree, pose, qp, np.ascontiguousarray(goals), WEIGHTS, neutral, forwards)
    _solve(tree, pose, qp, np.ascontiguousarray(goals[::-1]), WEIGHTS, neutral, backwards)
    return _splice(robot, goals, forwards, backwards[::-1])
