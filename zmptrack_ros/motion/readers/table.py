"""Keypoint CSV: a header, then one row per frame."""

import csv
import re
from pathlib import Path

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.capture import Capture
from zmptrack_ros.motion.limits import MAX_FRAMES, MAX_JOINTS, require_at_most
from zmptrack_ros.motion.mapping import Mapping
from zmptrack_ros.motion.readers.points import capture_from_points
from zmptrack_ros.motion.readers.text import read_text

_UNIT = r"(?:\s*[(\[]\w+[)\]])?"
_COORDINATE = re.compile(rf"(.+?)[\s_.:-]*([xyz]){_UNIT}", re.I)
_TIME = re.compile(rf"(?:t|time|timestamp|seconds)(?:[\s_]s)?{_UNIT}", re.I)
_MISSING = {"", "na", "n/a", "#n/a", "null", "none", "-"}
_HEADER_WITHIN = 30  # lines


def read_table(path: Path, mapping: Mapping) -> Capture:
    lines = read_text(path).split("\n")
    require_at_most(len(lines), MAX_FRAMES + _HEADER_WITHIN, "frames")
    start, delimiter, header = _header(lines)
    columns = _point_columns(header)
    clock = [column for column, name in enumerate(header) if _TIME.fullmatch(name)][:1]
    values = _values(lines, start + 1, delimiter, header, [c for xyz in columns.values() for c in xyz] + clock)
    points, fps = values[:, : 3 * len(columns)], np.nan
    if clock and not mapping.fps:
        points, fps = _evenly_spaced(points, values[:, -1])
    return capture_from_points(list(columns), points.reshape(len(points), -1, 3), fps, "keypoint CSV", mapping)


def _header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The header's line, its delimiter and its cells."""
    for index, line in enumerate(lines[:_HEADER_WITHIN]):
        delimiter = max(",;\t|", key=line.count)
        require_at_most(line.count(delimiter) // 4, MAX_JOINTS, "points")
        cells = [cell.strip().strip('"').strip() for cell in line.split(delimiter)]
        if _point_columns(cells):
            return index, delimiter, cells
    raise InputError("not a keypoint table: no UTF-8 header with columns like head_x, head_y, head_z")


def _point_columns(header: list[str]) -> dict[str, list[int]]:
    axes: dict[str, dict[str, int]] = {}
    for column, cell in enumerate(header):
        match = _COORDINATE.fullmatch(cell[:200])
        if match and axes.setdefault(match[1], {}).setdefault(match[2].lower(), column) != column:
            raise InputError(f"the header has two columns named {cell!r}")
    return {name: [found[axis] for axis in "xyz"] for name, found in axes.items() if len(found) == 3}


def _values(lines: list[str], start: int, delimiter: str, header: list[str], wanted: list[int]) -> Floats:
    rows = []
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    try:
        for number, cells in enumerate(reader, start + 1):
            if not "".join(cells).strip() or cells[0].startswith("#"):
                continue
            if len(cells) <= max(wanted) or "".join(cells[len(header) :]).strip():
                raise InputError(f"truncated or malformed: line {number} has {len(cells)} of {len(header)} cells")
            rows.append(np.array([_number(cells[column], number, header[column]) for column in wanted]))
    except csv.Error as error:
        raise InputError(f"malformed CSV: {error}") from None
    if not rows:
        raise InputError("truncated: no rows under the header")
    return np.array(rows)


def _number(cell: str, line: int, column: str) -> float:
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        if cell.strip().lower() in _MISSING:
            return np.nan
        raise InputError(f"line {line}: {column} should be a number, not {cell[:40]!r}") from None


def _evenly_spaced(values: Floats, times: Floats) -> tuple[Floats, float]:
    """The rows at an even rate, and that rate: cameras drop frames."""
    steps = np.diff(times)
    if not len(steps) or not (steps > 0).all() or not np.isfinite(steps).all():
        raise InputError("the time column should hold seconds that rise from row to row")
    count = int(np.maximum(np.round(steps / np.median(steps)), 1).sum())
    require_at_most(count, MAX_FRAMES, "frames")
    fps = count / float(times[-1] - times[0])
    # With no frame dropped, uneven steps are only the clock's rounding.
    if count > len(steps):
        even = np.linspace(times[0], times[-1], count + 1)
        values = np.column_stack([np.interp(even, times, column) for column in values.T])
    return values, fps
