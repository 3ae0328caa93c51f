"""The simulator node: torques in, sensors out. Its time stands still while no controller answers."""

import math
from collections import deque
from time import perf_counter

import numpy as np
from geometry_msgs.msg import WrenchStamped
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Imu, JointState
from std_msgs.msg import Float64, Float64MultiArray, Header
from tf2_msgs.msg import TFMessage

from zmptrack_ros.arrays import Floats
from zmptrack_ros.control.controller import PERIOD
from zmptrack_ros.nodes import messages as m
from zmptrack_ros.nodes.diagnostics import ERROR, OK, REPORT_PERIOD, WARN, Reporter
from zmptrack_ros.nodes.parameters import ROBOT, Parameters, Spec
from zmptrack_ros.nodes.wiring import Outlet, offer, steady_timer
from zmptrack_ros.reference.gait_live import LiveGait
from zmptrack_ros.robot.description import SUPPORTS
from zmptrack_ros.robot.robot import load_robot
from zmptrack_ros.sim.plant import Plant
from zmptrack_ros.sim.sensors import MAX_DELAY, Sensors

PUSH_TIME = 0.1  # s
REPEAT_PERIOD = 0.05  # s between repeats of a state that waits

PARAMETERS = {
    "robot": ROBOT,
    "lockstep": Spec(False, "Step once for each torque, whatever the wall clock says"),
    "real_time_factor": Spec(1.0, "Simulated seconds in a second, outside lockstep", 0.01, 10),
    "patience": Spec(0.02, "Seconds for which a torque serves before time stops to wait for another", live=True),
    "paused": Spec(False, "Start paused"),
    "noise": Spec(0.0, "Sensor noise and bias: 0 is exact and 1 realistic", 0, 100),
    "delay": Spec(0.0, "Seconds by which every sensor is late", 0, MAX_DELAY),
    "seed": Spec(0, "Seeds the noise"),
    "ground_truth": Spec(True, "Publish the true `odom` and its transform"),
    "push.impulse": Spec(20.0, "The impulse of a push, in N·s", 0, 1000, live=True),
    "push.direction": Spec(90.0, "Its direction, in degrees from x towards y", -360, 360, live=True),
}


class Simulator(Node):
    def __init__(self) -> None:
        super().__init__("simulator")
        self._p = p = Parameters(self, PARAMETERS)
        self._robot = robot = load_robot(p["robot"])
        self._plant, self._stand, self._names = Plant(robot), LiveGait(robot).stand, robot.joint_names
        self._sensors = Sensors(self._plant, p["noise"], p["delay"], p["seed"])
        self._paused, self._reporter = p["paused"], Reporter(self)
        self._truths: deque[tuple[float, Floats, Floats]] = deque()  # as late as the sensors
        self._sent: deque[tuple[int, float]] = deque(maxlen=200)  # each state's stamp, and when it went out

        self._joints = self.create_publisher(JointState, "joint_states", m.STREAM)
        self._odometry = self.create_publisher(Odometry, "odom" if p["ground_truth"] else "ground_truth/odom", m.STREAM)
        self._transforms = Outlet(self, TFMessage, "tf", 100) if p["ground_truth"] else None
        self._imu, self._time = Outlet(self, Imu, "imu"), Outlet(self, Clock, "clock")
        self._round_trip = Outlet(self, Float64, "round_trip")
        self._wrenches = [Outlet(self, WrenchStamped, f"wrench/{support}") for support in SUPPORTS]
        self.create_subscription(Float64MultiArray, "torques", self._on_torques, m.NEWEST)
        offer(self, pause=self._pause, resume=self._resume, step=self._step_once, reset=self._reset, push=self._push)
        if not p["lockstep"]:
            steady_timer(self, PERIOD / p["real_time_factor"], self._on_tick)
        steady_timer(self, REPEAT_PERIOD, self._repeat)
        steady_timer(self, REPORT_PERIOD, self._report)
        self._reset()

    def _reset(self) -> None:
        self._plant.reset(self._stand, np.zeros(self._robot.model.nv))
        self._sensors.reset()
        self._truths.clear()
        self._keep_truth()
        self._torque, self._answered = np.zeros(len(self._names)), -math.inf
        self._moved, self._fallen, self._problem = False, False, ""
        self._late = self._waits = self._reported = 0
        self._publish()

    def _pause(self) -> None:
        self._paused = True

    def _resume(self) -> None:
        self._paused = False

    def _step_once(self) -> None:
        self._paused = True
        self._advance()

    def _push(self) -> None:
        angle = math.radians(self._p["push.direction"])
        force = self._p["push.impulse"] / PUSH_TIME * np.array([math.cos(angle), math.sin(angle), 0.0])
        self._plant.push(force, PUSH_TIME)

    def _on_torques(self, message: Float64MultiArray) -> None:
        torque, stamp = np.array(message.data), m.answered(message)
        if len(torque) != len(self._names) or not np.isfinite(torque).all():
            self._problem = f"ignoring torques that are not {len(self._names)} finite numbers"
            return
        stamp = self._stamp if stamp is None else stamp
        # Controllers that have not started send zeros, and an answer from before a reset is from the future.
        if not self._answered <= stamp <= self._stamp or not (self._plant.steps or torque.any()):
            return
        if stamp > self._answered and self._round_trip:
            sent = next((time for state, time in reversed(self._sent) if state == stamp), math.nan)
            self._round_trip.publish(Float64(data=perf_counter() - sent))
        self._torque, self._answered, self._problem = torque, stamp, ""
        if self._p["lockstep"] and stamp == self._stamp and not self._paused:
            self._advance()

    def _on_tick(self) -> None:
        if self._paused:
            return
        age = (self._stamp - self._answered) * 1e-9
        if age <= self._p["patience"]:
            self._late += age > 0
            self._advance()
        elif self._plant.steps:
            self._waits += 1

    def _advance(self) -> None:
        plant = self._plant
        for _ in range(round(PERIOD / plant.timestep)):
            plant.step(self._torque)
            touch = plant.touch()
            self._sensors.read(touch)
            self._keep_truth()
        self._moved, self._fallen = True, self._fallen or touch.other or plant.diverged
        self._publish()

    def _keep_truth(self) -> None:
        self._truths.append((self._plant.time, self._plant.qpos[:7].copy(), self._plant.qvel[:6].copy()))
        while self._truths[0][0] < self._sensors.latest.time:
            self._truths.popleft()

    def _repeat(self) -> None:
        if not self._moved:
            self._publish()
        self._moved = False

    def _publish(self) -> None:
        reading = self._sensors.latest
        stamp = m.to_stamp(reading.time)
        self._stamp = m.nanoseconds(stamp)
        odometry = m.odometry_message(stamp, *self._truths[0][1:])
        joints = JointState(header=Header(stamp=stamp), name=self._names)
        joints.position, joints.velocity = reading.angles.tolist(), reading.rates.tolist()
        joints.effort = self._torque.clip(-self._robot.torque_limits, self._robot.torque_limits).tolist()
        # The state that sets the controller off goes last, so that it finds the rest there.
        for outlet, support, wrench in zip(self._wrenches, SUPPORTS, reading.wrenches, strict=True):
            if outlet:
                outlet.publish(m.wrench_message(stamp, self._robot.description.supports[support][0], wrench))
        if self._imu:
            self._imu.publish(m.imu_message(stamp, reading))
        if not self._sent or self._sent[-1][0] != self._stamp:
            self._sent.append((self._stamp, perf_counter()))
        self._odometry.publish(odometry)
        self._joints.publish(joints)
        if self._time:
            self._time.publish(Clock(clock=m.to_stamp(self._plant.time)))
        if self._transforms:
            self._transforms.publish(TFMessage(transforms=[m.transform_message(odometry)]))

    def _report(self) -> None:
        waiting, self._reported = self._plant.steps == self._reported, self._plant.steps
        states = [
            (self._problem, ERROR, self._problem),
            (self._fallen, ERROR, "the robot has fallen"),
            (self._paused, OK, "paused"),
            (waiting, WARN, "waiting for torques"),
            (True, OK, "running"),
        ]
        values = {"time": self._plant.time, "late_torques": self._late, "ticks_waited": self._waits}
        self._reporter.publish_first(states, values)
