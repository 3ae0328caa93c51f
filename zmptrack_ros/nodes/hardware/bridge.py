"""From ros2_control to the stack: it keeps the right controllers active, and publishes the joints as the model's.

It is also the supervisor's watchdog.
"""

from time import monotonic

import numpy as np
from builtin_interfaces.msg import Time
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray, Header, String

from zmptrack_ros.arrays import Floats
from zmptrack_ros.control.safety import Mode, Safety
from zmptrack_ros.nodes.diagnostics import ERROR, OK, REPORT_PERIOD, Reporter
from zmptrack_ros.nodes.hardware.link import Link
from zmptrack_ros.nodes.hardware.manager import Manager
from zmptrack_ros.nodes.hardware.settings import read_guard
from zmptrack_ros.nodes.hardware.supervisor import TAKEN_OVER
from zmptrack_ros.nodes.messages import LATCHED, NEWEST, STREAM, seconds
from zmptrack_ros.robot.ros2_control import controllers


class Bridge(Node):
    def __init__(self) -> None:
        super().__init__("bridge")
        robot, wiring, limits = read_guard(self)
        self._names, self._watch, self._damping = robot.joint_names, Safety(robot, limits), False
        self._heard = monotonic()  # the supervisor, last
        self._link, self._reporter = Link(self, wiring, self._on_joints), Reporter(self)
        self._manager = Manager(self, controllers(robot, wiring), self._report)
        self._joints = self.create_publisher(JointState, "joint_states", STREAM)
        self._fault = self.create_publisher(String, "hardware/fault", LATCHED)
        self.create_subscription(String, "mode", self._on_mode, LATCHED)
        self.create_subscription(Float64MultiArray, "safe_torques", self._on_supervisor, NEWEST, raw=True)
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self._silence = self.create_timer(limits.timeout, self._on_silence, clock=steady, autostart=False)
        self.create_timer(REPORT_PERIOD, self._poll, clock=steady)
        self._report()

    def destroy_node(self) -> None:
        if self._damping:
            self._link.damp(self._watch.envelope, np.zeros(len(self._names)))
        super().destroy_node()

    def _on_joints(self, stamp: Time, angles: Floats, rates: Floats) -> None:
        if not self._watch.see_joints(monotonic(), seconds(stamp), angles, rates):
            return
        if self._damping:
            self._damp()
        if np.isfinite(angles).all() and np.isfinite(rates).all():
            header = Header(stamp=stamp)
            self._joints.publish(
                JointState(header=header, name=self._names, position=angles.tolist(), velocity=rates.tolist())
            )

    def _on_mode(self, message: String) -> None:
        self._manager.may_switch = message.data == Mode.DISABLED
        self._manager.poll()

    def _on_supervisor(self, _: bytes) -> None:
        self._heard = monotonic()
        self._silence.reset()
        if self._damping:
            self._damping = False
            self._report()

    def _on_silence(self) -> None:
        if monotonic() - self._heard < self._watch.limits.timeout:  # it was queued before the last reset
            return
        self._damp()
        if not self._damping:
            self._damping = True
            self._report()

    def _damp(self) -> None:
        self._link.damp(self._watch.envelope, self._watch.known_rates(monotonic()))

    def _poll(self) -> None:
        self._manager.poll()
        self._report()

    def _report(self) -> None:
        controllers = self._manager.problem and f"controllers: {self._manager.problem}"
        fault = TAKEN_OVER if self._damping else controllers
        self._fault.publish(String(data=fault))
        problem = fault or self._watch.joints.problem
        self._reporter.publish(ERROR if problem else OK, problem or "the controllers are active")
