"""Footsteps in CSV or YAML: a foothold for each step, or its walk parameters."""

import csv
import re
from pathlib import Path

import numpy as np
import yaml

from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.readers.text import read_text
from zmptrack_ros.walking.footsteps import Footsteps, check_count, from_parameters, standing
from zmptrack_ros.walking.poses import LEFT, RIGHT, YAW, wrapped

POSE, PARAMETERS = ("x", "y", "z", "yaw", "pitch", "roll"), ("sx", "sy", "stheta")
YAML = (".yaml", ".yml")
MAX_BYTES, MAX_DEPTH, HEADER_WITHIN = 200_000, 3, 30

_ALIASES = {"side": "foot", "leg": "foot", "theta": "yaw", "heading": "yaw", "sθ": "stheta"}
_IGNORED = ("", "step", "n", "index", "note", "comment")
_LENGTHS, _ANGLES = {"": 1.0, "m": 1.0, "cm": 0.01, "mm": 0.001}, {"": 1.0, "rad": 1.0, "deg": np.pi / 180}
_NAME = re.compile(r"(.*?)(?:[ _]*[(\[ _](m|cm|mm|rad|deg)[)\]]?)?", re.S)
_SIDES = {"left": LEFT, "l": LEFT, "right": RIGHT, "r": RIGHT}

Row = list[tuple[str, str]]  # names and cells, as written


def is_footstep_file(path: Path) -> bool:
    if path.suffix.lower() in YAML:
        return True
    return path.suffix.lower() in (".csv", ".tsv", ".txt") and path.is_file() and bool(_find_header(_top(path)))


def read_footsteps(path: Path, width: float) -> Footsteps:
    """The walk starts from a stand at the origin, facing x, with the feet `width` apart."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"too large for footsteps: more than {MAX_BYTES} bytes")
        text = read_text(path)
        rows = _yaml_rows(text) if path.suffix.lower() in YAML else _csv_rows(text.split("\n"))
        check_count(len(rows))
        return _footsteps([_entries(row, step) for step, row in enumerate(rows, 1)], width)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (InputError, yaml.YAMLError, csv.Error) as error:
        raise InputError(f"{path}: {' '.join(str(error).split())}") from None


def footsteps_csv(footsteps: Footsteps) -> str:
    rows = [
        [("left", "right")[footsteps.side(step)], *(f"{value:.5f}" for value in pose)]
        for step, pose in enumerate(footsteps.poses[2:])
    ]
    return "".join(",".join(row) + "\n" for row in [["foot", *POSE], *rows])


def _top(path: Path) -> list[str]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(4000).split("\n")


def _name(text: str) -> tuple[str, str]:
    """A column's name and its unit."""
    match = _NAME.fullmatch(text.strip("\"'# \t").lower()[:40])
    assert match
    name = match[1].replace("_", "").strip()
    return _ALIASES.get(name, name), match[2] or ""


def _find_header(lines: list[str]) -> tuple[int, str] | None:
    """Its line and its separator."""
    for index, line in enumerate(lines[:HEADER_WITHIN]):
        for separator in ",;\t| ":
            names = {_name(cell)[0] for cell in line.split(separator)} - set(_IGNORED)
            # A robot's table of joints may have an x and a y too, among many more.
            if (names >= {"x", "y"} or names >= {"sx", "sy"}) and len(names) <= len(POSE) + 3:
                return index, separator
    return None


def _csv_rows(lines: list[str]) -> list[Row]:
    if not (found := _find_header(lines)):
        raise InputError("no header like 'foot,x,y' or 'sx,sy,stheta' in UTF-8")
    header, *table = csv.reader(lines[found[0] :], delimiter=found[1], skipinitialspace=True)
    while not header[-1].strip():
        header.pop()
    table = [cells for cells in table if "".join(cells).strip() and not cells[0].startswith("#")]
    for step, cells in enumerate(table, 1):
        if len(cells) < len(header) or "".join(cells[len(header) :]).strip():
            raise InputError(f"step {step} has {len(cells)} cells, and the header {len(header)}")
    return [list(zip(header, cells, strict=False)) for cells in table]


def _yaml_rows(text: str) -> list[Row]:
    depth = 0
    for event in yaml.parse(text, yaml.BaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise InputError("nested too deeply for a list of footsteps")
    node = yaml.compose(text, yaml.BaseLoader)
    if isinstance(node, yaml.MappingNode) and [str(key.value).lower() for key, _ in node.value] in (
        ["steps"],
        ["footsteps"],
    ):
        node = node.value[0][1]
    if isinstance(node, yaml.SequenceNode) and all(isinstance(step, yaml.MappingNode) for step in node.value):
        check_count(len(node.value))
        if all(isinstance(part, yaml.ScalarNode) for step in node.value for pair in step.value for part in pair):
            return [[(key.value, value.value) for key, value in step.value] for step in node.value]
    raise InputError("it should be 'steps:' and then lines like '- {foot: left, x: 0.2, y: 0.09}'")


def _entries(row: Row, step: int) -> dict[str, float]:
    """In metres and radians."""
    entries: dict[str, float] = {}
    for label, cell in row:
        (name, unit), word = _name(label), cell.strip().lower()
        if name in _IGNORED:
            continue
        units = _ANGLES if name in (*POSE[YAW:], "stheta") else _LENGTHS
        if name not in ("foot", *POSE, *PARAMETERS) or unit not in units or name in entries:
            known = ", ".join(("foot", *POSE, *PARAMETERS))
            raise InputError(f"{label[:40]!r} is repeated or unknown; the names are {known}")
        if not word:
            continue
        try:
            entries[name] = (
                _SIDES[word] if name == "foot" else units[unit] * float(word.replace(",", ".").replace("−", "-"))
            )
        except (KeyError, ValueError):
            entries[name] = np.nan
        if not abs(entries[name]) < 1e6:
            raise InputError(
                f"step {step}: {name} should be {'left or right' if name == 'foot' else 'a number'}, not {cell[:40]!r}"
            )
    return entries


def _footsteps(steps: list[dict[str, float]], width: float) -> Footsteps:
    names = PARAMETERS if "sx" in steps[0] else POSE
    for step, entries in enumerate(steps, 1):
        if not set(names[:2]) <= entries.keys() <= {"foot", *names}:
            raise InputError(f"step {step} needs {names[0]} and {names[1]}, and may have foot, {', '.join(names[2:])}")
    rows = [[entries.get(name, 0.0) for name in names] for entries in steps]
    first = int(steps[0].get("foot", RIGHT if rows[0][1] < 0 else LEFT))
    if names == PARAMETERS:
        if any(entries.get("foot", (first + step) % 2) != (first + step) % 2 for step, entries in enumerate(steps)):
            raise InputError("with walk parameters the feet must take turns")
        return from_parameters(rows, width, first)
    poses = standing(first, width)
    for entries, row in zip(steps, rows, strict=True):
        if entries.get("foot", side := (first + len(poses)) % 2) != side:
            poses.append(poses[-2])  # the other foot steps in place
        poses.append(np.array(row))
        poses[-1][YAW] = poses[-2][YAW] + wrapped(poses[-1][YAW] - poses[-2][YAW])
    return Footsteps(np.array(poses), first)
