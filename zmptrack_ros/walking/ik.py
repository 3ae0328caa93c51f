"""Whole-body IK for walking: both feet's poses, the pelvis's rotation and the centre of mass.

Gauss-Newton steps within the joint limits. Where the legs cannot reach, the height gives way first; where an
ankle cannot bend, the heel rises.
"""

import math

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.numerics.box_qp import solve_box_qp
from zmptrack_ros.numerics.jit import Record, inline, kernel, layout
from zmptrack_ros.numerics.simd import Vec, dot, load3, load6, store, vector
from zmptrack_ros.numerics.spatial import angular, combine, cross, yawed
from zmptrack_ros.robot.kinematics import displace, place_links, point_on, point_slope
from zmptrack_ros.robot.tree import LINKS, ROOT

PELVIS = 2  # the row of goals after the feet. Its position is the centre of mass's.

# Weights, per m² or rad².
FOOT, FOOT_ROTATION, PELVIS_ROTATION, BALANCE, HEIGHT, DAMPING = 100.0, 0.005, 1.0, 100.0, 3.0, 5e-5

LIMBS = layout(
    ("link", np.int64, 3),  # of each foot and the pelvis
    ("toe", np.float64, (2, 3)),  # in its link
    ("toe_ahead", np.float64),  # of the foot's position
    ("level_axes", np.float64, (3, 3, 3)),  # each link's, when its part is level and faces x
    ("low", np.float64, LINKS),
    ("high", np.float64, LINKS),
    ("hold", np.float64, LINKS),  # the weight that keeps each joint at its given angle
    ("moment", np.float64, (LINKS, 3)),  # work space: mass × centre of each subtree
    ("slope", np.float64, (LINKS, 3)),
)


@inline
def _oriented(pose: Floats, a: Vec) -> Vec:
    cosine, sine = math.cos(pose[5]), math.sin(pose[5])
    a = vector((a[0], cosine * a[1] - sine * a[2], sine * a[1] + cosine * a[2]))
    cosine, sine = math.cos(pose[4]), math.sin(pose[4])
    a = vector((cosine * a[0] + sine * a[2], a[1], cosine * a[2] - sine * a[0]))
    return yawed(a, math.cos(pose[3]), math.sin(pose[3]))


@inline
def _add_error(limbs: Record, qp: Record, joints: Floats, error: Vec, weight: Vec) -> None:
    """An error whose slope along each of `joints` is in `limbs.slope`."""
    for k, joint in enumerate(joints):
        weighted = weight * load3(limbs.slope, joint)
        qp.gradient[joint] += dot(weighted, error)
        for other in joints[: k + 1]:
            qp.hessian[joint, other] += dot(weighted, load3(limbs.slope, other))
            qp.hessian[other, joint] = qp.hessian[joint, other]


@inline
def _pull_part(tree: Record, limbs: Record, pose: Record, qp: Record, part: int, goal: Floats) -> None:
    link, ones = limbs.link[part], vector((1, 1, 1))
    chain, turn = tree.chain[link, : tree.depth[link] + 1], vector((0, 0, 0))
    for axis in range(3):
        turn += 0.5 * cross(_oriented(goal, load3(limbs.level_axes, (part, axis))), load3(pose.axes, (link, axis)))
    for joint in chain:
        store(limbs.slope, joint, angular(load6(pose.screw, joint)))
    _add_error(limbs, qp, chain, turn, (PELVIS_ROTATION if part == PELVIS else FOOT_ROTATION) * ones)
    if part != PELVIS:
        point = point_on(pose, link, load3(limbs.toe, part))
        for joint in chain:
            store(limbs.slope, joint, point_slope(pose, joint, point))
        _add_error(
            limbs, qp, chain, point - load3(goal, 0) - _oriented(goal, vector((limbs.toe_ahead, 0, 0))), FOOT * ones
        )


@inline
def _pull_mass(tree: Record, limbs: Record, pose: Record, qp: Record, goal: Floats) -> None:
    for link in range(ROOT, tree.nv):
        centre = load3(pose.origin, link) + combine(pose.axes, link, load3(tree.centre, link))
        store(limbs.moment, link, tree.mass[link] * centre)
    for link in range(tree.nv - 1, ROOT, -1):
        store(limbs.moment, tree.parent[link], load3(limbs.moment, tree.parent[link]) + load3(limbs.moment, link))
    for joint in range(tree.nv):
        mass = tree.subtree_mass[joint] + 1e-12
        centre = (1.0 / mass) * load3(limbs.moment, max(joint, ROOT))
        store(limbs.slope, joint, (mass / tree.subtree_mass[0]) * point_slope(pose, joint, centre))
        qp.free[joint] = joint
    error = (1.0 / tree.subtree_mass[0]) * load3(limbs.moment, ROOT) - load3(goal, 0)
    _add_error(limbs, qp, qp.free[: tree.nv], error, vector((BALANCE, BALANCE, HEIGHT)))


@kernel
def _step(tree: Record, limbs: Record, pose: Record, qp: Record, goals: Floats, angles: Floats) -> None:
    place_links(tree, pose)
    for joint in range(tree.nv):
        angle = pose.qpos[joint + 1]
        for other in range(tree.nv):
            qp.hessian[joint, other] = 0.0
        qp.hessian[joint, joint] = DAMPING + limbs.hold[joint]
        qp.gradient[joint] = limbs.hold[joint] * (angle - angles[max(joint - 6, 0)])
        qp.low[joint], qp.high[joint] = limbs.low[joint] - angle, limbs.high[joint] - angle
    for part in range(3):
        _pull_part(tree, limbs, pose, qp, part, goals[part])
    _pull_mass(tree, limbs, pose, qp, goals[PELVIS])
    if solve_box_qp(qp):
        displace(tree.nv, pose.qpos, qp.solution, 1.0, pose.qpos)


@kernel
def solve_frames(
    tree: Record, limbs: Record, pose: Record, qp: Record, goals: Floats, angles: Floats, first_steps: int, out: Floats
) -> None:
    """A posture in `out` for each frame of goals (3 poses) and joint angles, starting from `pose.qpos`."""
    for frame in range(len(goals)):
        for _ in range(2 if frame else first_steps):
            _step(tree, limbs, pose, qp, goals[frame], angles[frame])
        for i in range(tree.nv + 1):
            out[frame, i] = pose.qpos[i]
