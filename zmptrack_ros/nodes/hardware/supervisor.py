"""The one way from the MPC to the joints."""

import math
from time import monotonic

import numpy as np
from builtin_interfaces.msg import Time
from nav_msgs.msg import Odometry
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, Float64MultiArray, String
from std_srvs.srv import Trigger

from zmptrack_ros.arrays import Floats
from zmptrack_ros.control.drive import Drive, limit_drive
from zmptrack_ros.control.safety import Mode, Safety
from zmptrack_ros.nodes.diagnostics import ERROR, OK, REPORT_PERIOD, WARN, Reporter
from zmptrack_ros.nodes.hardware.link import RECENT, Link, by_name
from zmptrack_ros.nodes.hardware.settings import read_guard
from zmptrack_ros.nodes.messages import LATCHED, STREAM, answered, seconds, torque_message, wxyz, xyz

TAKEN_OVER = "supervisor: fell silent, and the bridge is damping"


class Supervisor(Node):
    def __init__(self) -> None:
        super().__init__("supervisor")
        robot, self._wiring, limits = read_guard(self)
        self._names, self._safety = robot.joint_names, Safety(robot, limits)
        self._link, self._reporter = Link(self, self._wiring, self._on_joints), Reporter(self)
        self._sent: Floats | None = None  # nothing goes out before the first enable or fault
        self._announced: Mode | None = None
        self._mode = self.create_publisher(String, "mode", LATCHED)
        self._safe_torques = self.create_publisher(Float64MultiArray, "safe_torques", STREAM)
        self.create_subscription(Odometry, "odom", self._on_odometry, RECENT)
        if self._link.has_drives:
            self.create_subscription(JointState, "setpoints", self._on_setpoints, RECENT)
        else:
            self.create_subscription(Float64MultiArray, "torques", self._on_torques, RECENT)
        self.create_subscription(String, "hardware/fault", self._on_hardware_fault, LATCHED)
        # One that matches any publisher, and one that also hears a stop latched before this node started.
        for profile in (RECENT, LATCHED):
            self.create_subscription(Bool, "emergency_stop", self._on_emergency_stop, profile)
        for name, serve in (("enable", self._enable), ("stop", self._stop), ("reset", self._reset)):
            self.create_service(Trigger, f"~/{name}", serve)
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self._silence = self.create_timer(limits.timeout / 2, self._on_silence, clock=steady)
        self.create_timer(REPORT_PERIOD, self._report, clock=steady)
        self._announce()

    def destroy_node(self) -> None:
        if self._sent is not None:  # the controller would hold the last torque for ever
            self._link.damp(self._safety.envelope, np.zeros_like(self._sent))
        super().destroy_node()

    def _on_joints(self, stamp: Time, angles: Floats, rates: Floats) -> None:
        news = self._safety.see_joints(monotonic(), seconds(stamp), angles, rates)
        self._react(idle=news)

    def _on_odometry(self, message: Odometry) -> None:
        pose, twist = message.pose.pose, message.twist.twist
        state = np.array([*xyz(pose.position), *wxyz(pose.orientation), *xyz(twist.linear), *xyz(twist.angular)])
        self._safety.see_base(monotonic(), seconds(message.header.stamp), state[:7], state[7:])
        self._react()

    def _on_torques(self, message: Float64MultiArray) -> None:
        wanted, stamp = np.asarray(message.data), answered(message)
        if self._admits(self._safety.joints.stamp if stamp is None else stamp * 1e-9, wanted):
            torque = self._safety.torque(wanted)
            self._link.send_torque(torque)
            self._record(torque, self._safety.commands.stamp)
        self._react()

    def _on_setpoints(self, message: JointState) -> None:
        wanted = np.array([by_name(message, field, self._names) for field in ("position", "velocity", "effort")])
        safety = self._safety
        if self._admits(seconds(message.header.stamp), wanted):
            drive = limit_drive(safety, Drive(wanted[0], wanted[1], self._wiring.kp, self._wiring.kd, wanted[2]))
            self._link.send_drive(drive)
            self._record(drive.torque(safety.angles, safety.rates), safety.commands.stamp)
        self._react()

    def _admits(self, stamp: float, wanted: Floats) -> bool:
        return self._safety.see_command(monotonic(), stamp, wanted) and self._safety.mode is Mode.ENABLED

    def _on_hardware_fault(self, message: String) -> None:
        if message.data == TAKEN_OVER:  # also in a supervisor that has only just started
            self._safety.trip(TAKEN_OVER)
        self._safety.object(monotonic(), "bridge", message.data)
        self._react()

    def _on_emergency_stop(self, message: Bool) -> None:
        if message.data:
            self._safety.trip("emergency stop")
        self._safety.object(monotonic(), "button", "the emergency stop is pressed" if message.data else "")
        self._react()

    def _on_silence(self) -> None:
        self._safety.check(monotonic())
        if self._safety.mode is Mode.ENABLED and self._sent is not None:
            self._safe_torques.publish(torque_message(self._sent, None))  # shows the bridge who is not at fault
        self._react(idle=True)

    def _react(self, idle: bool = False) -> None:
        """Outside the MPC's control, command the joints on a change of mode and whenever `idle`."""
        safety = self._safety
        if idle or safety.mode is not self._announced:
            if safety.mode is Mode.DAMPING:
                self._record(self._link.damp(safety.envelope, safety.known_rates(monotonic())), safety.joints.stamp)
            elif safety.mode is Mode.DISABLED and self._sent is not None:
                self._record(self._link.go_limp(), safety.joints.stamp)
        if safety.mode is not self._announced:
            self._announce()

    def _record(self, torque: Floats, stamp: float) -> None:
        self._sent = torque
        self._silence.reset()
        self._safe_torques.publish(torque_message(torque, round(stamp * 1e9) if math.isfinite(stamp) else None))

    def _announce(self) -> None:
        self._announced = self._safety.mode
        self._mode.publish(String(data=self._announced.value))
        self._report()

    def _report(self) -> None:
        safety = self._safety
        if safety.mode is Mode.DISABLED:
            self._reporter.publish(WARN, f"disabled: {safety.problem(monotonic()) or 'ready to enable'}")
        elif safety.mode is Mode.DAMPING:
            self._reporter.publish(ERROR, f"damping: {safety.cause}")
        else:
            self._reporter.publish(OK, "enabled", {"ramp": safety.ramp})

    def _answer(self, response: Trigger.Response, refusal: str) -> Trigger.Response:
        self._react()
        response.success, response.message = not refusal, refusal or self._safety.mode.value
        return response

    def _enable(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        return self._answer(response, self._safety.enable(monotonic()))

    def _stop(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._safety.trip("emergency stop")
        return self._answer(response, "")

    def _reset(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        if not (refusal := self._safety.reset()):
            self._announced = None  # the others start afresh on every reset
        return self._answer(response, refusal)
