"""The simulated robot as hardware, behind ros2_control's topic-based plugins.

It knows only the hardware's names, signs and offsets. Its clock never stops for a controller, and nothing but
`ground_truth/*` tells its true state. Until the supervisor is enabled it stands still, as on a gantry.

Each tick has two beats. On the first the robot steps and its sensors are published. On the second the clock moves on,
which sets the controller manager off: it reads those sensors, and writes the answer to the ones before.
"""

from functools import partial
from time import monotonic

import numpy as np
from nav_msgs.msg import Odometry
from pal_statistics_msgs.msg import StatisticsNames, StatisticsValues
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray, Header, String

from zmptrack_ros.control.controller import PERIOD
from zmptrack_ros.control.safety import Mode, Stream
from zmptrack_ros.nodes import messages as m
from zmptrack_ros.nodes.diagnostics import ERROR, OK, REPORT_PERIOD, Reporter
from zmptrack_ros.nodes.hardware.link import by_name
from zmptrack_ros.nodes.hardware.settings import HARDWARE, read_hardware
from zmptrack_ros.nodes.parameters import Parameters, Spec
from zmptrack_ros.nodes.simulator import PARAMETERS as SIMULATOR
from zmptrack_ros.nodes.wiring import Outlet, offer, steady_timer
from zmptrack_ros.reference.gait_live import LiveGait
from zmptrack_ros.robot.ros2_control import sensor_interfaces
from zmptrack_ros.sim.plant import Plant
from zmptrack_ros.sim.sensors import Sensors

PERIOD_NS = round(PERIOD * 1e9)
IDLE_PATIENCE = 0.3  # s; while disabled, the MPC is often silent for a reason

PARAMETERS = {
    **HARDWARE,
    **{name: SIMULATOR[name] for name in ("real_time_factor", "noise", "seed")},
    "lockstep": Spec(False, "Slow down whenever a node is late"),
    "patience": Spec(2.0, "Seconds of silence after which, in lockstep, a node is no longer waited for", 0.1, 10),
}


class Rig(Node):
    def __init__(self) -> None:
        super().__init__("rig")
        self._p = p = Parameters(self, PARAMETERS)
        robot, self._wiring = read_hardware(p)
        self._plant, self._stand, self._names = Plant(robot), LiveGait(robot).stand, robot.joint_names
        self._sensors = Sensors(self._plant, p["noise"], seed=p["seed"], mount=self._wiring.imu)
        self._torque, self._mode, self._reporter = np.zeros(len(self._names)), "", Reporter(self)
        self._now, self._stepped, self._beat_at = 0, False, monotonic()
        self._written, self._planned, self._passed = map(Stream, ("manager", "MPC", "supervisor"))

        self._time = self.create_publisher(Clock, "clock", m.STREAM)
        self._joints = self.create_publisher(JointState, "hardware/robot_joint_states", m.STREAM)
        self._channels = self.create_publisher(StatisticsNames, "hardware/sensors/names", m.STREAM)
        self._values = self.create_publisher(StatisticsValues, "hardware/sensors/values", m.STREAM)
        self._true_base = Outlet(self, Odometry, "ground_truth/odom")
        self._true_joints = Outlet(self, JointState, "ground_truth/joint_states")
        self.create_subscription(JointState, "hardware/robot_joint_commands", self._on_command, m.NEWEST)
        self.create_subscription(String, "mode", self._on_mode, m.LATCHED)
        if p["lockstep"]:
            for topic, answers in (("torques", self._planned), ("safe_torques", self._passed)):
                self.create_subscription(Float64MultiArray, topic, partial(self._on_answer, answers), m.NEWEST)
        offer(self, reset=self._reset)
        steady_timer(self, PERIOD / 2 / p["real_time_factor"], self._on_beat)
        steady_timer(self, REPORT_PERIOD, self._report)
        self._reset()

    def _reset(self) -> None:
        """Stand the robot up, and hold it until the next enable."""
        self._plant.reset(self._stand, np.zeros(self._plant.model.nv))
        self._held, self._fallen = True, False

    def _on_mode(self, message: String) -> None:
        self._mode = message.data
        self._held &= self._mode != Mode.ENABLED

    def _on_command(self, message: JointState) -> None:
        self._torque = self._wiring.signs * by_name(message, "effort", self._wiring.names)
        self._written.is_new(monotonic(), self._now)  # the plugin's own stamp may be a tick old

    def _on_answer(self, answers: Stream, message: Float64MultiArray) -> None:
        if stamp := m.answered(message):
            answers.is_new(monotonic(), stamp)

    def _is_awaited(self) -> bool:
        awaited = self._written if not self._stepped else self._planned if self._mode == Mode.DISABLED else self._passed
        now, patience = monotonic(), IDLE_PATIENCE if self._mode == Mode.DISABLED else self._p["patience"]
        # A single lost message must hold the rig up for less than the supervisor's timeout.
        return awaited.stamp < self._now and now - awaited.heard < patience and now - self._beat_at < patience / 3

    def _on_beat(self) -> None:
        if self._p["lockstep"] and self._is_awaited():
            return
        if self._stepped:
            self._now += PERIOD_NS
            self._time.publish(Clock(clock=m.to_stamp(self._now * 1e-9)))
        else:
            self._step()
            self._publish(Header(stamp=m.to_stamp((self._now + PERIOD_NS) * 1e-9)))
        self._stepped, self._beat_at = not self._stepped, monotonic()

    def _step(self) -> None:
        plant = self._plant
        if self._held:
            self._sensors.reset()
            return
        for _ in range(round(PERIOD / plant.timestep)):
            plant.step(self._torque)
        touch = plant.touch()
        self._sensors.read(touch)
        self._fallen |= touch.other or plant.diverged

    def _publish(self, header: Header) -> None:
        reading, wiring, plant = self._sensors.latest, self._wiring, self._plant
        angles, rates = wiring.hardware_state(reading.angles, reading.rates)
        self._joints.publish(
            JointState(header=header, name=wiring.names, position=angles.tolist(), velocity=rates.tolist())
        )
        wrenches = reading.wrenches[: len(wiring.wrenches)].ravel()
        values = np.concatenate([reading.orientation, reading.spin, reading.acceleration, wrenches])
        self._values.publish(StatisticsValues(header=header, values=values.tolist(), names_version=1))
        if self._true_base:
            self._true_base.publish(m.odometry_message(header.stamp, plant.qpos, plant.qvel))
        if self._true_joints:
            position, velocity = plant.qpos[7:].tolist(), plant.qvel[6:].tolist()
            self._true_joints.publish(JointState(header=header, name=self._names, position=position, velocity=velocity))

    def _report(self) -> None:
        # The plugin cannot take a latched message, and may start at any time.
        sensors = sensor_interfaces(self._wiring)
        names = [f"state_interface.{sensor}/{interface}" for sensor in sensors for interface in sensors[sensor]]
        self._channels.publish(StatisticsNames(names=names, names_version=1))
        states = [(self._fallen, ERROR, "the robot has fallen"), (self._held, OK, "held"), (True, OK, "running")]
        self._reporter.publish_first(states, {"time": self._plant.time})
