"""What every view shows of one instant."""

from dataclasses import dataclass

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.reference.reference import Reference, turned, yaw_between
from zmptrack_ros.robot.keypoints import EXTREMITIES
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.robot.survey import survey
from zmptrack_ros.task.balance import Balance
from zmptrack_ros.task.support import polygon


@dataclass(frozen=True)
class Moment:
    time: float
    qpos: Floats
    keypoints: Floats
    skeleton: Floats  # the reference's keypoints, at the robot's x, y and heading, since those are not tracked
    polygon: Floats  # the support polygon's corners; none in flight
    zmp: Floats  # NaN in flight
    margin: float
    force: Floats  # the ground's, in robot weights

    @property
    def error(self) -> float:
        """The RMS distance of feet and hands from their targets, seen from the pelvis."""
        gaps = self.keypoints - self.skeleton
        return float(np.sqrt(np.mean(np.sum((gaps[EXTREMITIES] - gaps[0]) ** 2, axis=1))))


class Onlooker:
    """Call `see` after every plant step, since a contact's gate has hysteresis, and `moment` when there is a need."""

    def __init__(self, robot: Robot, reference: Reference) -> None:
        self._robot, self._reference, self._hands = robot, reference, reference.hands
        self._balance = Balance(robot)
        self._weight = robot.tree.subtree_mass[0] * robot.tree.gravity

    def see(self, time: float, qpos: Floats, wrenches: Floats) -> None:
        self._time, self._qpos, self._wrenches = time, qpos, wrenches
        self._target = self._reference.at(np.array([time]))
        self._balance.floor[:] = self._target.floor[0]
        self._balance.update(qpos, wrenches, self._hands)

    def moment(self) -> Moment:
        actual, target, balance = survey(self._robot, self._qpos), self._target, self._balance
        pelvis = np.r_[actual.keypoints[0, 0, :2], target.pelvis[0, 2]]
        skeleton = pelvis + turned(target.keypoints[0], yaw_between(actual.rotation, target.rotation)[0])
        corners, height = polygon(balance.points), balance.height
        return Moment(
            self._time,
            self._qpos,
            actual.keypoints[0],
            skeleton,
            np.column_stack([corners, np.full(len(corners), height)]),
            np.r_[balance.zmp, height],
            balance.margin,
            self._wrenches[:, 3:].sum(axis=0) / self._weight,
        )
