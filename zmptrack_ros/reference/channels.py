"""Names for the columns of the targets, under which they travel in a stream or a bag."""

from collections.abc import Sequence

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.reference.reference import TARGET
from zmptrack_ros.robot.keypoints import KEYPOINTS
from zmptrack_ros.robot.robot import Robot


def _parts(robot: Robot, field: str) -> list[str]:
    """The suffixes of a field's columns, as far as this robot uses them."""
    if field == "keypoints":
        return [f"/{point}/{axis}" for point in KEYPOINTS for axis in "xyz"]
    if field in ("posture", "posture_rate"):
        return [f"/{joint}" for joint in robot.joint_names]
    if field == "floor":
        return [f"/{contact}" for contact in range(robot.tree.contact_count)]
    return [f"/{axis}" for axis in {(3,): "xyz", (4,): "wxyz"}.get(TARGET[field].shape, "")] or [""]


class Channels:
    """Such as `pelvis/z`, `keypoints/left_toe/x` and `posture/knee_left`."""

    def __init__(self, robot: Robot) -> None:
        columns = {
            field + part: layout[1] // 8 + index
            for field, layout in (TARGET.fields or {}).items()
            for index, part in enumerate(_parts(robot, field))
        }
        self.names, self._columns = list(columns), np.array(list(columns.values()))

    def pack(self, rows: Floats) -> Floats:
        return np.ascontiguousarray(rows[:, self._columns])

    def unpack(self, names: Sequence[str], values: Floats) -> Floats:
        """Rows of targets from a column of `values` for each name, in any order."""
        if names != self.names:
            if missing := [name for name in self.names if name not in names]:
                raise InputError(f"the reference has no channel {missing[0]}; is it for another robot?")
            values = values[:, [names.index(name) for name in self.names]]
        if not np.isfinite(values).all():
            raise InputError("the reference is not finite")
        rows = np.zeros((len(values), TARGET.itemsize // 8))
        rows[:, self._columns] = values
        return rows
