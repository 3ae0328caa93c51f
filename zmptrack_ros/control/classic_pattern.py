"""A reference as the classical controller reads it: postures with their rates, and which feet are down."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from zmptrack_ros.arrays import Bools, Floats
from zmptrack_ros.numerics.jit import Records
from zmptrack_ros.reference.reference import RATE
from zmptrack_ros.robot.keypoints import both
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.robot.survey import survey
from zmptrack_ros.walking.multibody import velocities

DOWN = 0.003  # m above its floor at which a foot is down
NEVER = 1e3  # s


class Instant(NamedTuple):
    qpos: Floats
    qvel: Floats
    qacc: Floats
    down: Bools  # for each foot, as are the times
    until_landing: Floats
    since_landing: Floats


def _postures(robot: Robot, frames: Records) -> Floats:
    """qpos, with the root that puts the pelvis where the frames have it."""
    qpos = np.zeros((len(frames), robot.model.nq))
    qpos[:, 3], qpos[:, 7:] = 1.0, frames.posture[:, : robot.model.nv - 6]
    local = survey(robot, qpos)
    wanted, found = (Rotation.from_quat(np.roll(rows, -1, axis=1)) for rows in (frames.rotation, local.rotation))
    root = wanted * found.inv()
    qpos[:, :3], qpos[:, 3:7] = frames.pelvis - root.apply(local.keypoints[:, 0]), np.roll(root.as_quat(), 1, axis=1)
    qpos[1:, 3:7] *= np.cumprod(np.sign(np.sum(qpos[1:, 3:7] * qpos[:-1, 3:7], axis=1)))[:, None]
    return qpos


class Playback:
    def __init__(self, robot: Robot, frames: Records, first_time: float) -> None:
        self.first_time, self._qpos = first_time, _postures(robot, frames)
        self._qvel = velocities(robot.model, self._qpos, 1 / RATE)
        self._qacc = np.gradient(self._qvel, 1 / RATE, axis=0)
        self._qacc[-1] = 0
        heights = frames.pelvis[:, 2:] + frames.keypoints[..., 2]
        starts = robot.tree.patch_start
        floors = np.column_stack([frames.floor[:, starts[foot] : starts[foot + 1]].min(axis=1) for foot in (0, 1)])
        self._down = np.minimum(heights[:, both("heel")], heights[:, both("toe")]) - floors < DOWN
        lands = self._down & ~np.roll(self._down, 1, axis=0)
        lands[0], times = False, np.arange(len(frames))[:, None] / RATE
        self._next = np.minimum.accumulate(np.where(lands, times, NEVER)[::-1])[::-1]
        self._last = np.maximum.accumulate(np.where(lands, times, -NEVER))

    def at(self, time: float) -> Instant:
        place = min(max((time - self.first_time) * RATE, 0.0), len(self._qpos) - 1)
        row, near = min(int(place), len(self._qpos) - 2), round(place)
        share, elapsed = place - row, time - self.first_time
        qpos, qvel, qacc = (a[row] + share * (a[row + 1] - a[row]) for a in (self._qpos, self._qvel, self._qacc))
        return Instant(qpos, qvel, qacc, self._down[near], self._next[near] - elapsed, elapsed - self._last[near])
