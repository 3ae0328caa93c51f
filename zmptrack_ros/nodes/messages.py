"""Between arrays and standard messages. In MuJoCo, quaternions are wxyz and the root moves in world axes."""

from collections.abc import Sequence
from typing import Any

import mujoco
import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import TransformStamped, WrenchStamped
from nav_msgs.msg import Odometry
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Imu, JointState
from std_msgs.msg import Float64MultiArray, Header, MultiArrayDimension

from zmptrack_ros.arrays import Floats
from zmptrack_ros.control.reading import Reading
from zmptrack_ros.errors import InputError
from zmptrack_ros.robot.urdf import BASE_LINK

WORLD = "odom"
STREAM = QoSProfile(depth=1)  # reliable, so that any subscriber matches; only the newest message counts
NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)  # a subscriber that matches any publisher
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def nanoseconds(stamp: Time) -> int:
    return stamp.sec * 10**9 + stamp.nanosec


def seconds(stamp: Time) -> float:
    return stamp.sec + stamp.nanosec * 1e-9


def to_stamp(time: float) -> Time:
    sec, nanosec = divmod(round(time * 1e9), 10**9)
    return Time(sec=sec, nanosec=nanosec)


def xyz(vector: Any) -> tuple[float, float, float]:
    return vector.x, vector.y, vector.z


def wxyz(quaternion: Any) -> tuple[float, float, float, float]:
    return quaternion.w, quaternion.x, quaternion.y, quaternion.z


def set_xyz(vector: Any, values: Floats) -> None:
    vector.x, vector.y, vector.z = values.tolist()


def set_wxyz(quaternion: Any, values: Floats) -> None:
    quaternion.w, quaternion.x, quaternion.y, quaternion.z = values.tolist()


def torque_message(torque: Floats, stamp_ns: int | None) -> Float64MultiArray:
    """The type has no header, so its dimension's label holds the stamp of the state that it answers."""
    message = Float64MultiArray(data=torque.tolist())
    if stamp_ns is not None:
        message.layout.dim = [MultiArrayDimension(label=str(stamp_ns), size=len(torque), stride=len(torque))]
    return message


def answered(message: Float64MultiArray) -> int | None:
    label = message.layout.dim[0].label if message.layout.dim else ""
    return int(label) if label.isdecimal() and len(label) < 20 else None


class JointOrder:
    """Reads a JointState by name: its joints come in any order, and among others."""

    def __init__(self, names: Sequence[str]) -> None:
        self._wanted, self._seen, self._index = list(names), list(names), np.arange(len(names))

    def pick(self, message: JointState, field: str) -> Floats:
        if message.name != self._seen:
            if missing := [name for name in self._wanted if name not in message.name]:
                raise InputError(f"the joint state lacks {missing[0]}")
            self._seen, self._index = list(message.name), np.array([message.name.index(n) for n in self._wanted])
        values = getattr(message, field)
        if len(values) != len(message.name):
            raise InputError(f"the joint state has {len(message.name)} names and {len(values)} values of {field}")
        picked = np.asarray(values)[self._index]
        if not np.isfinite(picked).all():
            raise InputError(f"the {field} of {self._wanted[np.isfinite(picked).argmin()]} is not finite")
        return picked


def _axes(quaternion: Floats) -> Floats:
    axes = np.empty(9)
    mujoco.mju_quat2Mat(axes, quaternion)
    return axes.reshape(3, 3)


def odometry_message(stamp: Time, qpos: Floats, qvel: Floats) -> Odometry:
    message = Odometry(header=Header(stamp=stamp, frame_id=WORLD), child_frame_id=BASE_LINK)
    pose, twist = message.pose.pose, message.twist.twist
    set_xyz(pose.position, qpos[:3])
    set_wxyz(pose.orientation, qpos[3:7])
    set_xyz(twist.linear, qvel[:3] @ _axes(qpos[3:7]))
    set_xyz(twist.angular, qvel[3:6])
    return message


def root_state(message: Odometry) -> tuple[Floats, Floats]:
    """The first seven of qpos and the first six of qvel."""
    pose, twist = message.pose.pose, message.twist.twist
    state = np.array([*xyz(pose.position), *wxyz(pose.orientation), *xyz(twist.linear), *xyz(twist.angular)])
    if not np.isfinite(state).all():
        raise InputError("the odometry is not finite")
    if abs(mujoco.mju_normalize4(state[3:7]) - 1) > 0.01:
        raise InputError("the odometry's orientation is not a unit quaternion")
    state[7:10] = _axes(state[3:7]) @ state[7:10]
    return state[:7], state[7:]


def transform_message(odometry: Odometry) -> TransformStamped:
    message = TransformStamped(header=odometry.header, child_frame_id=odometry.child_frame_id)
    shift, pose = message.transform.translation, odometry.pose.pose
    (shift.x, shift.y, shift.z), message.transform.rotation = xyz(pose.position), pose.orientation
    return message


def imu_message(stamp: Time, reading: Reading) -> Imu:
    message = Imu(header=Header(stamp=stamp, frame_id=BASE_LINK))
    set_wxyz(message.orientation, reading.orientation)
    set_xyz(message.angular_velocity, reading.spin)
    set_xyz(message.linear_acceleration, reading.acceleration)
    return message


def wrench_message(stamp: Time, frame: str, wrench: Floats) -> WrenchStamped:
    message = WrenchStamped(header=Header(stamp=stamp, frame_id=frame))
    set_xyz(message.wrench.torque, wrench[:3])
    set_xyz(message.wrench.force, wrench[3:])
    return message


def wrench_of(message: WrenchStamped) -> tuple[float, ...]:
    """Torque, then force."""
    return *xyz(message.wrench.torque), *xyz(message.wrench.force)
