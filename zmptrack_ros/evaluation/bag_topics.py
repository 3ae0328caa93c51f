"""The stack's topics in a rosbag, as arrays. This needs no ROS."""

import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.reference.channels import Channels
from zmptrack_ros.reference.reference import RATE
from zmptrack_ros.robot.description import FEET, SUPPORTS
from zmptrack_ros.robot.robot import Robot

MAX_MESSAGES = 5_000_000  # some three quarters of an hour
WRENCHES = [f"wrench/{support}" for support in SUPPORTS]
TRUTH = ["ground_truth/joint_states", "ground_truth/odom"]
REQUIRED = ["joint_states", "odom", "reference", "torques", *WRENCHES[:FEET], "solve_time", "diagnostics"]
TOPICS = [*REQUIRED, *WRENCHES[FEET:], "safe_torques", *TRUTH]

Entry = tuple[int, float, Floats]  # when it was recorded, in ns; its stamp, in s; its values


def _xyz(*vectors: Any) -> list[float]:
    return [part for vector in vectors for part in (vector.x, vector.y, vector.z)]


def _messages(path: Path, namespace: str) -> Iterator[tuple[str, int, Any]]:
    if not path.exists():
        raise InputError("no such bag")
    if path.name == "metadata.yaml":
        path = path.parent
    if path.is_dir() and not (path / "metadata.yaml").exists():
        raise InputError("no metadata.yaml here; give a bag's folder, or its .mcap or .db3 file")
    prefix = f"/{namespace.strip('/')}/".replace("//", "/")
    with AnyReader([path], default_typestore=get_typestore(Stores.ROS2_JAZZY)) as reader:
        found = [one for one in reader.connections if one.topic.removeprefix(prefix) in TOPICS and one.msgcount]
        if not found:
            others = [topic.removesuffix("odom") for topic in reader.topics if topic.endswith("/odom")]
            raise InputError(
                f"nothing of the stack under {prefix}" + (f"; try --namespace {min(others)}" if others else "")
            )
        if sum(one.msgcount for one in found) > MAX_MESSAGES:
            raise InputError(f"more than {MAX_MESSAGES} messages; split it with `ros2 bag convert`")
        for connection, recorded, data in reader.messages(found):
            yield connection.topic.removeprefix(prefix), recorded, reader.deserialize(data, connection.msgtype)


def _stamp(message: Any) -> float:
    if hasattr(message, "header"):
        return message.header.stamp.sec + 1e-9 * message.header.stamp.nanosec
    labels = [one.label for one in message.layout.dim] if hasattr(message, "layout") else []
    return 1e-9 * int(labels[0]) if labels and labels[0].isdecimal() else math.nan


def _values(topic: str, message: Any, names: list[str], channels: Channels) -> Any:
    """None for a message that says nothing of use."""
    if topic.endswith("joint_states"):
        if not (
            set(names) <= set(message.name) and len(message.position) == len(message.velocity) == len(message.name)
        ):
            return None
        order = [message.name.index(name) for name in names]
        return np.r_[message.position[order], message.velocity[order]]
    if topic.endswith("odom"):
        pose, twist = message.pose.pose, message.twist.twist
        return [*_xyz(pose.position), pose.orientation.w, *_xyz(pose.orientation, twist.linear, twist.angular)]
    if topic in WRENCHES:
        return _xyz(message.wrench.torque, message.wrench.force)
    if topic == "reference":
        return channels.unpack(message.joint_names, np.array([point.positions for point in message.points]))
    if topic == "diagnostics":
        counts = {pair.key: pair.value for status in message.status for pair in status.values}
        return [counts["ticks"], counts["solver_failures"]] if "solver_failures" in counts else None
    return [message.data] if topic == "solve_time" else message.data if len(message.data) == len(names) else None


def _shorten(chunks: list[Entry], next_stamp: float) -> None:
    """Keep of a chunk only what its successor does not replace."""
    if chunks and next_stamp > chunks[-1][1]:
        recorded, stamp, rows = chunks[-1]
        chunks[-1] = recorded, stamp, rows[: math.ceil((next_stamp - stamp) * RATE) + 1].copy()


def read_topics(path: Path, robot: Robot, namespace: str = "") -> dict[str, list[Entry]]:
    """Each topic's sound messages, in the order of recording."""
    entries: dict[str, list[Entry]] = defaultdict(list)
    names, channels = robot.joint_names, Channels(robot)
    try:
        for topic, recorded, message in _messages(path, namespace):
            found = _values(topic, message, names, channels)
            if found is not None and np.isfinite(values := np.array(found, dtype=float)).all():
                if topic == "reference":
                    _shorten(entries[topic], _stamp(message))
                entries[topic].append((recorded, _stamp(message), values))
    except InputError:
        raise
    except Exception as error:  # a damaged file fails anywhere in the reader, its storage or its decompressor
        raise InputError(f"not a readable bag: {' '.join(str(error).split())[:200]}") from error
    if missing := [topic for topic in REQUIRED if topic not in entries]:
        raise InputError(f"no usable message on {', '.join(missing)}")
    return entries
