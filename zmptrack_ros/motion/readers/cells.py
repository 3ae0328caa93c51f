"""CSV as people save it: any common separator, decimal commas, title lines, empty rows."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.limits import MAX_FRAMES, MAX_JOINTS, require_at_most
from zmptrack_ros.motion.readers.text import read_text, split_lines

UNIT = r"(?:\s*[(\[]\w+[)\]])?"
_TIME = re.compile(rf"(?:t|time|timestamp|seconds)(?:[\s_]s)?{UNIT}", re.I)
_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,]*(?:e[-+]?\d+)?", re.I)
_COMMENT = re.compile(r"```|#(?!N/A|[\w/]+[!?])")  # but not a spreadsheet's #DIV/0!
_MISSING = {"", "na", "n/a", "#n/a", "null", "none", "-"}
_START_WITHIN = 30  # lines
_FEWEST_COLUMNS = 3
_FEWEST_MARKS = 10  # more separators than a title has


@dataclass(frozen=True)
class Cells:
    lines: list[str]
    start: int  # the first line under the header
    delimiter: str
    header: list[str]  # of empty names, if the file has none

    @property
    def clock(self) -> list[int]:
        """The column of seconds, if there is one."""
        return [column for column, name in enumerate(self.header) if _TIME.fullmatch(name)][:1]

    def values(self, wanted: list[int]) -> Floats:
        """These columns, with NaN for empty cells."""
        rows, width = [], len(self.header)
        reader = csv.reader(self.lines[self.start :], delimiter=self.delimiter, skipinitialspace=True)
        try:
            for line, cells in enumerate(reader, self.start + 1):
                if not "".join(cells).strip() or _COMMENT.match(cells[0]):
                    continue
                if len(cells) <= max(wanted) or "".join(cells[width:]).strip():
                    raise InputError(f"truncated or malformed: line {line} has {len(cells)} of {width} cells")
                try:
                    rows.append(np.array([cells[column] for column in wanted], dtype=float))
                except ValueError:
                    rows.append(np.array([self._number(cells[column], line, column) for column in wanted]))
        except csv.Error as error:
            raise InputError(f"malformed CSV: {error}") from None
        if not rows:
            raise InputError("truncated: no rows under the header")
        return np.array(rows)

    def _number(self, cell: str, line: int, column: int) -> float:
        try:
            return float(cell.replace(",", ".").replace("−", "-"))
        except ValueError:
            if cell.strip().lower() in _MISSING:
                return np.nan
            name = self.header[column] or f"column {column + 1}"
            raise InputError(f"line {line}: {name} should be a number, not {cell[:40]!r}") from None


def read_cells(path: Path) -> Cells:
    lines = split_lines(read_text(path), 2 * MAX_FRAMES)
    top = lines[:_START_WITHIN]
    # Commas come last, since they may be decimal marks.
    delimiter = next((mark for mark in "\t;|," if max(line.count(mark) for line in top) >= _FEWEST_MARKS), " ")
    header: list[str] = []
    below = 0
    for index, line in enumerate(top):
        cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
        require_at_most(len(cells) // 4, MAX_JOINTS, "points")
        while cells and not cells[-1]:
            cells.pop()
        numbers, words = sum(bool(_NUMBER.fullmatch(cell)) for cell in cells), sum(map(bool, cells))
        if numbers >= _FEWEST_COLUMNS and 2 * numbers > words and not _COMMENT.match(line):
            named = 2 * len(header) > len(cells)  # else it was a title
            return Cells(lines, below if named else index, delimiter, header if named else [""] * len(cells))
        if words - numbers >= max(_FEWEST_COLUMNS, sum(map(bool, header)) + 1):
            header, below = [cells[0].lstrip("# "), *cells[1:]], index + 1
        elif not numbers and below == index:  # such as a row of units
            below += 1
    if not header:
        raise InputError("not a table of numbers in UTF-8")
    return Cells(lines, below, delimiter, header)


def evenly_spaced(values: Floats, times: Floats) -> tuple[Floats, float]:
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
