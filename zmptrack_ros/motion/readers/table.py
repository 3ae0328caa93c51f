"""CSV with one row per frame, of keypoints or of a robot's joints."""

import re
from pathlib import Path

import numpy as np

from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.capture import Capture
from zmptrack_ros.motion.mapping import Mapping
from zmptrack_ros.motion.readers.cells import UNIT, evenly_spaced, read_cells
from zmptrack_ros.motion.readers.joint_table import capture_from_joint_table
from zmptrack_ros.motion.readers.points import capture_from_points

_COORDINATE = re.compile(rf"(.+?)[\s_.:-]*([xyz]){UNIT}", re.I)
_FEWEST_POINTS = 8  # a robot's table has a few too: its root, its quaternion, a hip


def read_table(path: Path, mapping: Mapping) -> Capture:
    cells = read_cells(path)
    columns = _point_columns(cells.header)
    if len(columns) < _FEWEST_POINTS:
        return capture_from_joint_table(cells, path.stem, mapping)
    values = cells.values([column for xyz in columns.values() for column in xyz] + cells.clock)
    points, fps = values[:, : 3 * len(columns)], np.nan
    if cells.clock and not mapping.fps:
        points, fps = evenly_spaced(points, values[:, -1])
    return capture_from_points(list(columns), points.reshape(len(points), -1, 3), fps, "keypoint CSV", mapping)


def _point_columns(header: list[str]) -> dict[str, list[int]]:
    axes: dict[str, dict[str, int]] = {}
    for column, cell in enumerate(header):
        match = _COORDINATE.fullmatch(cell[:200])
        if match and axes.setdefault(match[1], {}).setdefault(match[2].lower(), column) != column:
            raise InputError(f"the header has two columns named {cell!r}")
    return {name: [found[axis] for axis in "xyz"] for name, found in axes.items() if len(found) == 3}
