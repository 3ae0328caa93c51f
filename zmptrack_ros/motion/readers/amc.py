"""Acclaim motion files (AMC) with their skeletons (ASF)."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.limits import MAX_DEPTH, MAX_FRAMES, MAX_JOINTS, require_at_most
from zmptrack_ros.motion.readers.text import numbers, read_text, split_lines
from zmptrack_ros.motion.skeleton import Pose, Skeleton, euler_matrices

FPS = 120.0  # the format does not state it; most of the CMU database has this
_MAX_LINES = 32 * MAX_FRAMES
# Despite their name these bones start in mid-forearm.
_TWIST_BONES = {"lwrist": "lforearm_twist", "rwrist": "rforearm_twist"}


@dataclass(frozen=True)
class _Bone:
    vector: Floats  # from its joint to its end, at rest
    axes: Floats  # of its degrees of freedom
    dofs: list[str]


def read_amc(path: Path) -> Skeleton:
    sections = _sections(read_text(_find_asf(path)))
    to_radians = 1.0 if re.search(r"angle\s+rad", sections.get("units", "")) else np.pi / 180
    bones = _bones(sections, to_radians)
    names, parents = _hierarchy(sections["hierarchy"], bones)
    text = read_text(path).lower()
    values = _frames(text, bones)
    if ":radians" in text or ":degrees" in text:
        to_radians = 1.0 if ":radians" in text else np.pi / 180
    count = len(values["root"])
    tips = [index for index in range(len(names)) if index not in parents]
    parents += tips

    def local_pose(joint: int, frames: slice) -> Pose:
        offset = bones[names[parents[joint]]].vector if joint else np.zeros(3)
        position = np.tile(offset, (len(range(count)[frames]), 1))
        if joint >= len(names) or names[joint] not in values:
            return np.tile(np.eye(3), (len(position), 1, 1)), position
        bone, rows = bones[names[joint]], values[names[joint]][frames]
        for column, dof in enumerate(bone.dofs):
            if dof in ("tx", "ty", "tz"):
                position[:, "xyz".index(dof[1])] += rows[:, column]
        turns = [column for column, dof in enumerate(bone.dofs) if dof in ("rx", "ry", "rz")][::-1]
        rotation = euler_matrices("".join(bone.dofs[c][1] for c in turns), to_radians * rows[:, turns])
        return bone.axes @ rotation @ bone.axes.T, position

    labels = [_TWIST_BONES.get(name, name) for name in names] + [f"{names[tip]} end" for tip in tips]
    return Skeleton(labels, parents, count, FPS, local_pose)


def _find_asf(path: Path) -> Path:
    """The skeleton named as the take (02_01.asf) or as its subject (02.asf), else the only one there."""
    found = {file.stem: file for file in path.parent.iterdir() if file.suffix.lower() == ".asf"}
    subject = path.stem.split("_")[0]
    for stem in (path.stem, subject):
        if stem in found:
            return found[stem]
    # Another CMU subject's skeleton would load, with the wrong bones.
    if len(found) == 1 and not (subject.isdigit() and next(iter(found)).isdigit()):
        return found.popitem()[1]
    raise InputError(f"its skeleton is missing: put {subject}.asf beside it")


def _sections(text: str) -> dict[str, str]:
    parts = re.split(r"^[ \t]*:(\w+)", re.sub("#.*", "", text.lower()), flags=re.M)
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))
    for name in ("root", "bonedata", "hierarchy"):
        if name not in sections:
            raise InputError(f"its ASF skeleton is truncated: no :{name} section")
    return sections


def _fields(block: str) -> dict[str, list[str]]:
    return {words[0]: words[1:] for words in map(str.split, block.splitlines()) if words}


def _bones(sections: dict[str, str], to_radians: float) -> dict[str, _Bone]:
    def axes(angles: list[str], order: list[str], bone: str) -> Floats:
        sequence = "".join(order) or "xyz"
        if sorted(sequence) != ["x", "y", "z"]:
            raise InputError(f"the axis order of {bone} should be like XYZ, not {sequence!r}")
        by_axis = dict(zip("xyz", to_radians * numbers(angles, 3, f"the axis of {bone}"), strict=True))
        return euler_matrices(sequence[::-1], np.array([[by_axis[axis] for axis in sequence[::-1]]]))[0]

    root = _fields(sections["root"])
    orientation = axes(root.get("orientation", ["0"] * 3), root.get("axis", []), "root")
    bones = {"root": _Bone(np.zeros(3), orientation, root.get("order", []))}
    for block in re.split(r"\bbegin\b", sections["bonedata"])[1:]:
        fields = _fields(block)
        name, axis = " ".join(fields.get("name", [])), fields.get("axis", [])
        direction = numbers(fields.get("direction", []), 3, f"the direction of {name}")
        length = numbers(fields.get("length", []), 1, f"the length of {name}")
        bones[name] = _Bone(direction * length, axes(axis[:3], axis[3:], name), fields.get("dof", []))
        require_at_most(len(bones), MAX_JOINTS, "joints")
    return bones


def _hierarchy(section: str, bones: dict[str, _Bone]) -> tuple[list[str], list[int]]:
    children: dict[str, list[str]] = {}
    for words in filter(None, map(str.split, section.splitlines())):
        children.setdefault(words[0], []).extend(words[1:])
    if "end" not in children:
        raise InputError("its ASF skeleton is truncated: the hierarchy has no end")
    names, parents, depths = ["root"], [-1], [1]
    for index, name in enumerate(names):
        for child in children.get(name, []):
            if child not in bones or child in names:
                raise InputError(f"its ASF hierarchy has an unknown or repeated bone, {child}")
            names.append(child)
            parents.append(index)
            depths.append(depths[index] + 1)
    require_at_most(max(depths), MAX_DEPTH, "levels of nested joints")
    return names, parents


def _frames(text: str, bones: dict[str, _Bone]) -> dict[str, Floats]:
    """Each moving bone's values, (frames, dofs)."""
    rows: dict[str, list[str]] = {}
    count = 0
    for line in split_lines(text, _MAX_LINES):
        words = line.split(None, 1)
        if not words or words[0][0] in "#:":
            continue
        if words[0].isdigit():
            count += 1
            require_at_most(count, MAX_FRAMES, "frames")
        elif words[0] not in bones and count < 2:
            raise InputError(f"bone {words[0][:40]!r} is not in its ASF skeleton")
        elif len(words) == 2:
            rows.setdefault(words[0], []).append(words[1])
    if "root" not in rows:
        raise InputError("truncated: no frames")
    values = {}
    for name, lines in rows.items():
        width = len(bones[name].dofs) if name in bones else 0
        words = " ".join(lines).split()
        if len(lines) != count or len(words) != count * width:
            raise InputError(f"truncated: {name} has {len(words)} values for {count} frames of {width}")
        values[name] = numbers(words, len(words), f"the motion of {name}").reshape(count, width)
    return values
