"""Biovision hierarchy files."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.limits import MAX_DEPTH, MAX_FRAMES, MAX_JOINTS, require_at_most
from zmptrack_ros.motion.readers.text import numbers, read_text, split_lines
from zmptrack_ros.motion.skeleton import Pose, Skeleton, euler_matrices

_MOTION = re.compile(r"\bMOTION\s+Frames\s*:?\s*(\d{1,12})\s+Frame\s*Time\s*:?\s*(\S+)", re.I)
_POSITIONS = ("xpos", "ypos", "zpos")
_STATEMENT = re.compile(
    r"\b(?:ROOT|JOINT)[ \t]+(?P<joint>[^\n{]{0,200})|(?P<end>\bEnd\s*Site\b)|(?P<close>\})"
    r"|\bOFFSET(?P<offset>(?:\s+[^\s}]+){3})|\bCHANNELS\s+\d+(?P<channels>(?:\s+[XYZ](?:pos|rot|sca)\w+){0,9})",
    re.I,
)


@dataclass
class _Joint:
    name: str
    parent: int
    offset: Floats = field(default_factory=lambda: np.zeros(3))
    channels: dict[str, int] = field(default_factory=dict)  # such as "xrot", to its column

    @property
    def position_channels(self) -> tuple[list[int], list[int]]:
        """Their axes and their columns."""
        axes = [axis for axis, name in enumerate(_POSITIONS) if name in self.channels]
        return axes, [self.channels[_POSITIONS[axis]] for axis in axes]


def read_bvh(path: Path) -> Skeleton:
    # Commas only appear as the decimal marks of an exporter's locale.
    text = read_text(path).replace(",", ".")
    if "HIERARCHY" not in text[:4096].upper():
        raise InputError("not a BVH file: it does not start with HIERARCHY in UTF-8")
    motion = _MOTION.search(text)
    joints, width = _hierarchy(text[: motion.start()] if motion else text)
    if not motion:
        raise InputError("truncated: no MOTION section with Frames and Frame Time")
    (frame_time,) = numbers([motion[2]], 1, "Frame Time")
    if frame_time <= 0:
        raise InputError(f"Frame Time should be positive, not {motion[2]}")
    values = _frames(text[motion.end() :], int(motion[1]), width)
    _restore_cmu_bones(joints)
    relative = _positions_are_relative(joints, values[0])

    def local_pose(index: int, frames: slice) -> Pose:
        joint, rows = joints[index], values[frames]
        turns = {name[0]: column for name, column in joint.channels.items() if name[1:] == "rot"}
        position = np.tile(joint.offset, (len(rows), 1))
        axes, columns = joint.position_channels
        added = joint.parent >= 0 and (relative or not values[:, columns].any())
        position[:, axes] = rows[:, columns] + added * joint.offset[axes]
        return euler_matrices("".join(turns), np.radians(rows[:, list(turns.values())])), position

    names, parents = [joint.name for joint in joints], [joint.parent for joint in joints]
    return Skeleton(names, parents, len(values), _frame_rate(frame_time), local_pose)


def _hierarchy(text: str) -> tuple[list[_Joint], int]:
    """The joints, and the number of channels in a frame."""
    joints: list[_Joint] = []
    nest: list[int] = []
    width = 0
    for statement in _STATEMENT.finditer(text):
        kind = statement.lastgroup
        if kind == "joint":
            joints.append(_Joint(statement[kind].strip(), nest[-1] if nest else -1))
            nest.append(len(joints) - 1)
        elif not nest:
            raise InputError(f"{statement[0].split()[0]!r} stands outside any joint: check the braces")
        elif kind == "end":
            joints.append(_Joint(f"{joints[nest[-1]].name} end", nest[-1]))
            nest.append(len(joints) - 1)
        elif kind == "close":
            nest.pop()
        elif kind == "offset":
            joint = joints[nest[-1]]
            joint.offset = numbers(statement[kind].split(), 3, f"the OFFSET of {joint.name}")
        else:
            names = statement["channels"].lower().split()
            joints[nest[-1]].channels = {name[:4]: width + i for i, name in enumerate(names)}
            width += len(names)
        require_at_most(len(joints), MAX_JOINTS, "joints")
        require_at_most(len(nest), MAX_DEPTH, "levels of nested joints")
    if nest or not width:
        raise InputError("truncated: the HIERARCHY is not complete")
    return joints, width


def _frames(text: str, count: int, width: int) -> Floats:
    require_at_most(count, MAX_FRAMES, "frames")
    lines = [line for line in split_lines(text, 2 * MAX_FRAMES) if line.strip(" \t\x1a")]
    # Some exporters count one frame more than they write.
    if len(lines) < max(count - 1, 1):
        raise InputError(f"truncated: {len(lines)} of {count} frames")
    require_at_most(len(lines), MAX_FRAMES, "frames")
    try:
        values = np.loadtxt(lines, ndmin=2)
    except ValueError:
        values = np.empty((0, 0))
    if values.shape[1] != width or not np.isfinite(values).all():
        for frame, line in enumerate(lines, 1):
            words = line.split()
            if len(words) != width:
                cause = "truncated" if len(words) < width else "malformed"
                raise InputError(f"{cause}: frame {frame} has {len(words)} values for {width} channels")
            if not np.isfinite(np.genfromtxt(words)).all():
                break
        raise InputError(f"frame {frame} holds a value that is not a finite number")
    return values


def _positions_are_relative(joints: list[_Joint], frame: Floats) -> bool:
    """Most exporters write a joint's whole position, some only its change from the offset. The joints vote."""
    votes = 0.0
    for joint in joints:
        axes, columns = joint.position_channels
        if joint.parent >= 0:
            votes += np.sign(np.linalg.norm(frame[columns] - joint.offset[axes]) - np.linalg.norm(frame[columns]))
    return bool(votes > 0)


def _frame_rate(frame_time: float) -> float:
    """Frame times are written rounded: 0.008333 means 120 fps."""
    rate = 1 / frame_time
    return float(round(rate) if abs(rate - round(rate)) < 5e-4 * rate else rate)


def _restore_cmu_bones(joints: list[_Joint]) -> None:
    """BVH conversions of the CMU database give no length to bones that end in a fork.

    The thorax is as long as the bone below it, and the forearm's twist bone half as long as the radius.
    """
    if not any(joint.name.lower() == "lhipjoint" for joint in joints):
        return
    for index, joint in enumerate(joints):
        children = [child for child in joints if child.parent == index]
        if joint.parent >= 0 and len(children) > 1 and not any(child.offset.any() for child in children):
            if len(children) == 2:
                joint.offset = 1.5 * joint.offset
            else:
                for child in children:
                    child.offset = joint.offset
