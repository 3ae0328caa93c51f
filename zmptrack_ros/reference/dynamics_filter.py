"""The dynamics filter: preview control moves the body so that its multibody ZMP lies between the supports."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.optimize import nnls

from zmptrack_ros.arrays import Floats
from zmptrack_ros.reference.build import targets_for
from zmptrack_ros.reference.reference import RATE, Reference
from zmptrack_ros.robot.ik import solve_postures
from zmptrack_ros.robot.keypoints import both
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.robot.survey import survey
from zmptrack_ros.walking.biped import Biped
from zmptrack_ros.walking.generators.preview import follow_zmp
from zmptrack_ros.walking.multibody import ground_moments

DELAY = 0.8  # s of preview
PASSES = 2
SMOOTHING = 0.03  # s; captured postures are too noisy to differentiate twice
TOUCHING = 0.02  # m
FARTHEST = 0.1  # m by which the body is moved, at most


def _floors(robot: Robot, reference: Reference) -> Floats:
    """The lowest ground under each foot."""
    return np.minimum.reduceat(
        reference.frames.floor[:, : robot.tree.patch_start[2]], robot.tree.patch_start[:2], axis=1
    )


def _supports(biped: Biped, reference: Reference, points: Floats) -> tuple[Floats, np.ndarray]:
    """Where each foot and hand best bears weight, and whether it touches. For a flat foot, that is under its ankle."""
    heels, toes, hands = (points[:, both(part)] for part in ("heel", "toe", "hand"))
    floors, (back, front) = _floors(biped.robot, reference), biped.outline[:, 0]
    rocked = (heels[..., 2] - toes[..., 2]) / TOUCHING
    feet = heels + np.interp(rocked, (-2, -1, 1, 2), (0, *[back / (back - front)] * 2, 1))[..., None] * (toes - heels)
    palms = (hands[..., 2] < floors + 4 * TOUCHING) & reference.hands
    return np.hstack([feet, hands]), np.hstack([np.minimum(heels, toes)[..., 2] < floors + TOUCHING, palms])


def zmp_error(reference: Reference, biped: Biped) -> Floats:
    """For each frame, from the postures' ZMP to the nearest point between the supports, times the load's share of the
    weight. In flight it is zero."""
    robot = biped.robot
    supports, touching = _supports(biped, reference, survey(robot, reference.qpos).keypoints)
    floors = _floors(robot, reference)
    floor = np.where(touching[:, 0] == touching[:, 1], floors.mean(axis=1), np.where(touching[:, 0], *floors.T))
    found = ground_moments(robot.model, reference.qpos, floor, 1 / RATE)
    moments, loads = (gaussian_filter1d(rows, SMOOTHING * RATE, axis=0, mode="nearest") for rows in found)
    errors = np.zeros_like(moments)
    for frame in np.flatnonzero(touching.any(axis=1) & (loads[:, 0] > 0.1)):
        ways = (loads[frame] * supports[frame, touching[frame], :2] - moments[frame]).T
        # The point of a convex hull that is nearest to the origin, up to the scale of its weights.
        weights = nnls(np.vstack([ways, np.ones(ways.shape[1])]), np.array([0.0, 0.0, 1.0]))[0]
        errors[frame] = ways @ weights / weights.sum()
    return errors


def filtered(reference: Reference, robot: Robot) -> Reference:
    """The feet, and hands that bear weight, stay where they are."""
    biped, frames = Biped(robot), reference.frames
    points = frames.pelvis[:, None] + frames.keypoints
    fitted, carried = solve_postures(robot, points), np.ones(points.shape[:2])
    carried[:, both("heel") + both("toe")], carried[:, both("knee")] = 0.0, 0.5
    if reference.hands:
        carried[:, both("hand")] = np.clip(points[:, both("hand"), 2] / 0.3 - 0.3, 0, 1)
        carried[:, both("elbow")] = (1 + carried[:, both("hand")]) / 2
    # The legs follow the body only in part, so it must move further than the centre of mass.
    lever, shift, result = 1 + 2 * biped.swing_share, np.zeros((len(points), 3)), reference
    for _ in range(PASSES):
        shift[:, :2] += lever * follow_zmp(zmp_error(result, biped), biped.pendulum, DELAY)[0]
        limited = shift / (1 + (np.linalg.norm(shift, axis=1, keepdims=True) / FARTHEST) ** 4) ** 0.25
        moved = points + carried[..., None] * limited[:, None]
        # Only the IK's change is taken, smoothed: the postures keep what keypoints do not show, and gain no jitter.
        change = gaussian_filter1d(solve_postures(robot, moved) - fitted, SMOOTHING * RATE, axis=0, mode="nearest")
        change[:, 3:7] *= np.sign(np.sum(fitted[:, 3:7] * reference.qpos[:, 3:7], axis=1, keepdims=True))
        qpos = reference.qpos + change
        qpos[:, 3:7] /= np.linalg.norm(qpos[:, 3:7], axis=1, keepdims=True)
        qpos[:, 7:] = qpos[:, 7:].clip(robot.tree.low[6 : robot.model.nv], robot.tree.high[6 : robot.model.nv])
        result = replace(reference, qpos=qpos, frames=targets_for(robot, moved, qpos, reference.hands))
        result.frames.floor = frames.floor
    before, after = (100 * np.sqrt(np.mean(np.sum(zmp_error(r, biped) ** 2, axis=1))) for r in (reference, result))
    if not after < before:
        return replace(
            reference, notes=(*reference.notes, "warning: the dynamics filter did not help, and is left out")
        )
    note = f"cleaned: the dynamics filter took the ZMP's error from {before:.1f} to {after:.1f} cm RMS"
    return replace(result, notes=(*reference.notes, note))
