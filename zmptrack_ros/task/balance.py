"""The measured ZMP and support polygon of a real or simulated robot."""

import math

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.numerics.jit import Record, kernel, record
from zmptrack_ros.robot.description import FEET, SUPPORTS
from zmptrack_ros.robot.kinematics import POSE, contact_centre, place_links
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.robot.tree import CONTACTS
from zmptrack_ros.task.support import GATE_OFF, GATE_ON, MIN_LOAD, SUPPORT, find_margin


@kernel
def _measure(
    tree: Record, pose: Record, floor: Floats, gates: Floats, supports: int, wrench: Floats, support: Record
) -> float:
    place_links(tree, pose)
    support.count, support.height = 0, 0.0
    for contact in range(tree.patch_start[supports]):
        centre = contact_centre(tree, pose, contact)
        height = centre[2] - tree.contact_radius[contact] - floor[contact]
        gates[contact] = height <= (GATE_OFF if gates[contact] else GATE_ON)
        if gates[contact]:
            support.point[support.count, 0], support.point[support.count, 1] = centre[0], centre[1]
            support.count += 1
            support.height += (floor[contact] - support.height) / support.count
    if support.count == 0 or not wrench[5] >= MIN_LOAD * tree.subtree_mass[0] * tree.gravity:
        support.zmp[0] = support.zmp[1] = math.nan
        return math.nan
    find_margin(support, wrench)
    return support.margin


class Balance:
    """Update it on every tick: a contact's gate has hysteresis. With no support, `zmp` and `margin` are NaN."""

    def __init__(self, robot: Robot) -> None:
        self._tree, self._pose, self._support = robot.tree, record(POSE), record(SUPPORT)
        self._qpos, self._gates = self._pose.qpos[: robot.model.nq], np.zeros(CONTACTS)
        self.floor = np.zeros(CONTACTS)  # the ground's height under each support sphere
        self.zmp, self.margin = self._support.zmp, math.nan

    def update(self, qpos: Floats, wrenches: Floats, hands: bool) -> None:
        """`wrenches` has a row for each of SUPPORTS: the floor's torque about the world's origin, then its force."""
        self._qpos[:], supports = qpos, len(SUPPORTS) if hands else FEET
        total = wrenches[:supports].sum(axis=0)
        self.margin = _measure(self._tree, self._pose, self.floor, self._gates, supports, total, self._support)

    @property
    def height(self) -> float:
        """That of the plane in which the ZMP and the polygon lie."""
        return float(self._support.height)

    @property
    def points(self) -> Floats:
        """The supporting points' x and y."""
        return self._support.point[: self._support.count]
