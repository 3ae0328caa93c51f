"""Odometry from the joints, the IMU and the contact wrenches of one cycle."""

import math
from functools import partial
from time import monotonic
from typing import Any

import numpy as np
from geometry_msgs.msg import WrenchStamped
from nav_msgs.msg import Odometry
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from sensor_msgs.msg import Imu, JointState
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from zmptrack_ros.control import estimator
from zmptrack_ros.control.reading import Reading
from zmptrack_ros.control.safety import RESTART_TIME, Mode, Stream
from zmptrack_ros.errors import InputError
from zmptrack_ros.nodes.diagnostics import ERROR, OK, REPORT_PERIOD, WARN, Reporter
from zmptrack_ros.nodes.hardware.settings import HARDWARE, read_hardware
from zmptrack_ros.nodes.messages import (
    LATCHED,
    NEWEST,
    STREAM,
    JointOrder,
    odometry_message,
    seconds,
    transform_message,
    wrench_of,
    wxyz,
    xyz,
)
from zmptrack_ros.nodes.parameters import Parameters
from zmptrack_ros.robot.description import SUPPORTS

TOGETHER = 0.002  # s; the controller manager stamps each broadcaster of a cycle separately
TF_PERIOD = 0.019  # s


class Estimator(Node):
    def __init__(self) -> None:
        super().__init__("estimator")
        robot, wiring = read_hardware(Parameters(self, HARDWARE))
        self._filter, self._order = estimator.Estimator(robot, wiring.imu), JointOrder(robot.joint_names)
        kinds = {"joint_states": JointState, "imu": Imu} | {f"wrench/{name}": WrenchStamped for name in wiring.wrenches}
        self._streams = {topic: Stream(topic) for topic in kinds}
        self._latest: dict[str, Any] = {}
        self._problem, self._paused_at, self._transformed_at = "", -math.inf, -math.inf
        self._answered, self._matched = -math.inf, False
        self._reporter = Reporter(self)
        self._odometry = self.create_publisher(Odometry, "odom", STREAM)
        self._transforms = self.create_publisher(TFMessage, "tf", 10)
        for topic, kind in kinds.items():
            self.create_subscription(kind, topic, partial(self._on_message, topic), NEWEST)
        self.create_subscription(String, "mode", self._on_mode, LATCHED)
        self.create_timer(REPORT_PERIOD, self._report, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def _on_mode(self, message: String) -> None:
        if message.data == Mode.DISABLED:
            self._paused_at = self._streams["joint_states"].stamp

    @property
    def _paused(self) -> bool:
        return 0 <= self._streams["joint_states"].stamp - self._paused_at < RESTART_TIME

    def _on_message(self, topic: str, message: Any) -> None:
        time, source = seconds(message.header.stamp), self._streams[topic]
        repeated = topic == "joint_states" and time == source.stamp  # a simulator that waits asks again
        if not (source.is_new(monotonic(), time) or repeated):
            return
        self._latest[topic] = message
        time = self._streams["joint_states"].stamp
        apart = any(not abs(stream.stamp - time) <= TOGETHER for stream in self._streams.values())
        if self._paused or apart or (time == self._answered and not repeated):
            return
        stamp, self._answered, self._matched = self._latest["joint_states"].header.stamp, time, True
        try:
            state = self._filter.update(self._reading(time))
        except InputError as error:
            self._problem = str(error)
            return
        odometry, self._problem, self._paused_at = odometry_message(stamp, *state), "", -math.inf
        self._odometry.publish(odometry)
        if abs(time - self._transformed_at) >= TF_PERIOD:
            self._transformed_at = time
            self._transforms.publish(TFMessage(transforms=[transform_message(odometry)]))

    def _reading(self, time: float) -> Reading:
        joints, imu, wrenches = self._latest["joint_states"], self._latest["imu"], np.zeros((len(SUPPORTS), 6))
        for row, support in zip(wrenches, SUPPORTS, strict=True):
            if message := self._latest.get(f"wrench/{support}"):
                row[:] = wrench_of(message)
        return Reading(
            time,
            self._order.pick(joints, "position"),
            self._order.pick(joints, "velocity"),
            np.array(wxyz(imu.orientation)),
            np.array(xyz(imu.angular_velocity)),
            np.array(xyz(imu.linear_acceleration)),
            wrenches,
        )

    def _report(self) -> None:
        matched, self._matched = self._matched, False
        silent = [stream.name for stream in self._streams.values() if monotonic() - stream.heard > REPORT_PERIOD]
        if problem := f"nothing new on {', '.join(silent)}" if silent else self._problem:
            self._reporter.publish(ERROR, problem)
        elif self._paused:
            self._reporter.publish(WARN, "starting again")
        elif not matched:
            self._reporter.publish(ERROR, f"the sensors' stamps are more than {1000 * TOGETHER:g} ms apart")
        else:
            biases = {"spin_bias": self._filter.spin_bias, "acceleration_bias": self._filter.acceleration_bias}
            values = {name: float(np.linalg.norm(bias)) for name, bias in biases.items()}
            self._reporter.publish(OK, "estimating", values)
