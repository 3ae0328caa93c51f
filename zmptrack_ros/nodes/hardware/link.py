"""The joints of ros2_control, in the model's names, signs and offsets.

The supervisor and the bridge each hold a link of their own, so either can damp the robot without the other.
"""

import math
from collections.abc import Callable

import numpy as np
from builtin_interfaces.msg import Time
from control_msgs.msg import DynamicInterfaceGroupValues, InterfaceValue
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray

from zmptrack_ros.arrays import Floats
from zmptrack_ros.control.drive import Drive
from zmptrack_ros.control.safety_limits import Envelope
from zmptrack_ros.nodes.messages import STREAM
from zmptrack_ros.robot.ros2_control import DRIVE
from zmptrack_ros.robot.wiring import Wiring

RECENT = qos_profile_sensor_data  # a short queue, so that a stray old message cannot push a new one out


def by_name(message: JointState, field: str, names: list[str]) -> Floats:
    """NaN for a joint that the message lacks, so that the others can still be damped."""
    values = getattr(message, field)
    found = dict(zip(message.name, values, strict=True)) if len(values) == len(message.name) else {}
    return np.array([found.get(name, math.nan) for name in names])


class Link:
    def __init__(self, node: Node, wiring: Wiring, on_joints: Callable[[Time, Floats, Floats], None]) -> None:
        self._wiring, self._on_joints, self.has_drives = wiring, on_joints, wiring.command == "drive"
        kind = DynamicInterfaceGroupValues if self.has_drives else Float64MultiArray
        self._commands = node.create_publisher(kind, f"hardware/{wiring.command}_controller/commands", STREAM)
        node.create_subscription(JointState, "hardware/joint_states", self._read, RECENT)

    def _read(self, message: JointState) -> None:
        state = (by_name(message, field, self._wiring.names) for field in ("position", "velocity"))
        self._on_joints(message.header.stamp, *self._wiring.model_state(*state))

    def send_torque(self, torque: Floats) -> None:
        self._commands.publish(Float64MultiArray(data=(self._wiring.signs * torque).tolist()))

    def send_drive(self, drive: Drive) -> None:
        wiring = self._wiring
        columns = (
            *wiring.hardware_state(drive.position, drive.velocity),
            drive.kp,
            drive.kd,
            wiring.signs * drive.effort,
        )
        values = [InterfaceValue(interface_names=DRIVE, values=row) for row in np.transpose(columns).tolist()]
        self._commands.publish(DynamicInterfaceGroupValues(interface_groups=wiring.names, interface_values=values))

    def damp(self, envelope: Envelope, rates: Floats) -> Floats:
        """Returns the torque."""
        torque = envelope.damp(rates)
        if self.has_drives:
            self.send_drive(Drive.passive(envelope.gains))
        else:
            self.send_torque(torque)
        return torque

    def go_limp(self) -> Floats:
        """Returns the torque."""
        zeros = np.zeros(len(self._wiring.names))
        if self.has_drives:
            self.send_drive(Drive.passive(zeros))
        else:
            self.send_torque(zeros)
        return zeros
