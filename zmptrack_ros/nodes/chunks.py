"""The reference on the wire: each message holds all the targets from its stamp on, and replaces the one before."""

from array import array
from functools import cache

import numpy as np
from builtin_interfaces.msg import Duration
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.nodes.messages import WORLD, seconds, to_stamp
from zmptrack_ros.reference.channels import Channels
from zmptrack_ros.reference.reference import RATE


@cache
def _offset(frame: int) -> Duration:
    stamp = to_stamp(frame / RATE)
    return Duration(sec=stamp.sec, nanosec=stamp.nanosec)


def chunk_message(channels: Channels, rows: Floats, first_time: float) -> JointTrajectory:
    points = [
        JointTrajectoryPoint(positions=array("d", values.tobytes()), time_from_start=_offset(frame))
        for frame, values in enumerate(channels.pack(rows))
    ]
    header = Header(stamp=to_stamp(first_time), frame_id=WORLD)
    return JointTrajectory(header=header, joint_names=channels.names, points=points)


def read_chunk(channels: Channels, message: JointTrajectory) -> tuple[Floats, float]:
    """The targets, and the time of the first."""
    points, names = message.points, message.joint_names
    positions = [point.positions for point in points]
    if len(points) < 2 or set(map(len, positions)) != {len(names)}:
        raise InputError("the reference needs two points or more, each with a position for every channel")
    if abs(seconds(points[-1].time_from_start) * RATE - (len(points) - 1)) > 0.01:
        raise InputError(f"the reference's points must be {1 / RATE} s apart, from 0")
    values = np.frombuffer(b"".join(positions)).reshape(len(points), -1)
    return channels.unpack(names, values), seconds(message.header.stamp)
