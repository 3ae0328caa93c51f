"""How a real robot differs from its model: its joints' names, signs and offsets, its drives and its sensors."""

import math
import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from scipy.spatial.transform import Rotation

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.robot.description import FEET, SUPPORTS
from zmptrack_ros.robot.robot import Robot

COMMANDS = ("effort", "drive")
MAX_BYTES = 100_000


@dataclass(frozen=True)
class Mount:
    """The IMU's pose in the root body."""

    position: Floats = field(default_factory=lambda: np.zeros(3))
    axes: Floats = field(default_factory=lambda: np.eye(3))  # as columns

    @property
    def quaternion(self) -> Floats:
        return np.roll(Rotation.from_matrix(self.axes).as_quat(), 1)


@dataclass(frozen=True)
class Wiring:
    """An entry for each of the model's joints: hardware angle = sign × model angle + offset."""

    names: list[str]
    signs: Floats
    offsets: Floats
    kp: Floats
    kd: Floats
    command: str  # one of COMMANDS
    wrenches: tuple[str, ...]  # the supports that have a force-torque sensor
    imu: Mount

    def model_state(self, angles: Floats, rates: Floats) -> tuple[Floats, Floats]:
        return self.signs * (angles - self.offsets), self.signs * rates

    def hardware_state(self, angles: Floats, rates: Floats) -> tuple[Floats, Floats]:
        return self.signs * angles + self.offsets, self.signs * rates


class _Loader(yaml.BaseLoader):
    """Every value stays text, since a joint may be called 007; and a repeated key does not silently win."""

    def construct_mapping(self, node: Any, deep: bool = False) -> dict:
        keys = [str(key.value) for key, _ in node.value if isinstance(key, yaml.ScalarNode)]
        if len(set(keys)) < len(keys):
            raise InputError(f"{max(keys, key=keys.count)!r} is given twice")
        return super().construct_mapping(node, deep)


def _section(entries: Any, what: str, known: list[str]) -> dict[str, Any]:
    entries = entries or {}
    if not isinstance(entries, dict):
        raise InputError(f"{what} should hold lines like '{known[0]}: ...'")
    for key in entries.keys() - known:
        nearest = "".join(f"; did you mean {match!r}?" for match in get_close_matches(key.lower(), known, n=1))
        raise InputError(f"{key!r} is unknown in {what}{nearest}")
    return entries


def _number(text: Any, what: str, low: float, high: float) -> float:
    try:
        value = float(text)
    except (TypeError, ValueError):
        value = math.nan
    if not low <= value <= high:
        raise InputError(f"{what} should be a number from {low:.3g} to {high:.3g}")
    return value


def _choice(text: Any, what: str, choices: tuple[str, ...]) -> str:
    if not isinstance(text, str) or text.lower() not in choices:
        raise InputError(f"{what} should be {' or '.join(choices)}")
    return text.lower()


def _joint(joint: str, entries: Any, drive: bool) -> tuple[str, float, float, float, float]:
    entries = _section(entries, joint, ["name", "sign", "offset", "kp", "kd"])
    name, sign = entries.get("name", joint), _number(entries.get("sign", 1), f"{joint}'s sign", -1, 1)
    if not isinstance(name, str) or not re.fullmatch(r"[\w-]+", name, re.ASCII):
        raise InputError(f"{joint} needs a hardware name of letters, digits, '_' and '-'")
    if abs(sign) != 1:
        raise InputError(f"{joint}'s sign should be 1 or -1")
    if not drive and entries.keys() & {"kp", "kd"}:
        raise InputError(f"{joint} has gains, which need 'command: drive'")
    offset = _number(entries.get("offset", 0), f"{joint}'s offset, in radians,", -math.tau, math.tau)
    kp, kd = (_number(entries.get(gain, 0), f"{joint}'s {gain}", 0, 1e4) for gain in ("kp", "kd"))
    return name, sign, offset, kp, kd


def _mount(entries: Any) -> Mount:
    entries, vectors = _section(entries, "imu", ["xyz", "rpy"]), []
    for key, most in (("xyz", 1.0), ("rpy", math.tau)):
        parts = entries.get(key, [0] * 3)
        if not isinstance(parts, list) or len(parts) != 3:
            raise InputError(f"the imu's {key} should be a list of three numbers")
        vectors.append(np.array([_number(part, f"each of the imu's {key}", -most, most) for part in parts]))
    return Mount(vectors[0], Rotation.from_euler("xyz", vectors[1]).as_matrix())


def _parse(robot: Robot, entries: Any) -> Wiring:
    entries = _section(entries, "the wiring", ["joints", "command", "hand_sensors", "imu"])
    command = _choice(entries.get("command", "effort"), "command", COMMANDS)
    hands = _choice(entries.get("hand_sensors", "false"), "hand_sensors", ("true", "false")) == "true"
    joints = _section(entries.get("joints"), "joints", robot.joint_names)
    rows = [_joint(joint, joints.get(joint), command == "drive") for joint in robot.joint_names]
    names, (signs, offsets, kp, kd) = [row[0] for row in rows], np.array([row[1:] for row in rows]).T
    if len(set(names)) < len(names):
        raise InputError(f"two joints are both called {max(names, key=names.count)}")
    return Wiring(
        names, signs, offsets, kp, kd, command, SUPPORTS[: None if hands else FEET], _mount(entries.get("imu"))
    )


def load_wiring(robot: Robot, source: str | Path | None = None) -> Wiring:
    """With no file, the hardware is just as the model has it."""
    if not source:
        return _parse(robot, {})
    try:
        if not Path(source).is_file():
            raise InputError("no such file")
        if Path(source).stat().st_size > MAX_BYTES:
            raise InputError(f"a wiring file has at most {MAX_BYTES} bytes")
        return _parse(robot, yaml.load(Path(source).read_bytes(), _Loader))
    except RecursionError:
        raise InputError(f"{source}: nested too deeply") from None
    except (InputError, OSError, yaml.YAMLError) as error:
        raise InputError(f"{source}: {' '.join(str(error).split())}") from None
