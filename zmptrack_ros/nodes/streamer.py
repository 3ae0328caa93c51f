"""Streams a source's targets, from a thread of its own: loading a clip takes longer than a chunk lasts."""

import math
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
from geometry_msgs.msg import Twist, TwistStamped
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory
from visualization_msgs.msg import MarkerArray

from zmptrack_ros.errors import InputError
from zmptrack_ros.nodes import drawing
from zmptrack_ros.nodes import messages as m
from zmptrack_ros.nodes.chunks import chunk_message
from zmptrack_ros.nodes.state import Order, State, StateFeed
from zmptrack_ros.nodes.wiring import Outlet, steady_timer
from zmptrack_ros.reference.channels import Channels
from zmptrack_ros.reference.reference import sample
from zmptrack_ros.reference.source import Source
from zmptrack_ros.robot.robot import Robot

NAME = "reference_stream"
NAP = 0.025  # s between looks at the state
MATCH_PERIOD = 0.25  # s
COMMANDS = {"geometry_msgs/msg/Twist": Twist, "geometry_msgs/msg/TwistStamped": TwistStamped}
BESIDE = np.array([0.0, 0.9])  # m from the robot to the skeleton


class Streamer(Node):
    def __init__(self, robot: Robot, source: Source) -> None:
        # A node's own remapping comes before the process's, which would give it the other node's name.
        arguments = ["--ros-args", "-r", f"__node:={NAME}"]
        super().__init__(NAME, cli_args=arguments, start_parameter_services=False)
        self._source, self._channels = source, Channels(robot)
        self._time, self._sent, self._fed, self._bad_command = math.nan, -math.inf, False, ""
        self._chunks = self.create_publisher(JointTrajectory, "reference", m.STREAM)
        self._markers = Outlet(self, MarkerArray, "markers/reference")
        self._feed = StateFeed(self, robot.joint_names, self._on_state)
        self._commands = self.create_subscription(Twist, "cmd_vel", self._on_command, m.NEWEST)
        steady_timer(self, MATCH_PERIOD, self._match_commands)
        self._stopping = Event()
        self._thread = ThreadPoolExecutor(1).submit(self._spin)

    @property
    def problem(self) -> str:
        return "waiting for the robot's state" if math.isnan(self._time) else self._bad_command

    def check(self) -> None:
        """Raise what the thread has raised."""
        if self._thread.done():
            self._thread.result()

    def destroy_node(self) -> None:
        self._stopping.set()
        self._thread.result()
        super().destroy_node()

    def _spin(self) -> None:
        executor = SingleThreadedExecutor()
        executor.add_node(self)
        while not self._stopping.is_set():
            executor.spin_once(NAP)
            if self._fed:
                self._fed = False
                self._stopping.wait(NAP)

    def _match_commands(self) -> None:
        """Take the publisher's type. A node may not subscribe to one topic with two."""
        publishers = self.get_publishers_info_by_topic(self._commands.topic_name)
        kinds = [COMMANDS[found.topic_type] for found in publishers if found.topic_type in COMMANDS]
        if kinds and self._commands.msg_type not in kinds:
            self.destroy_subscription(self._commands)
            self._commands = self.create_subscription(kinds[0], "cmd_vel", self._on_command, m.NEWEST)

    def _on_command(self, message: Twist | TwistStamped) -> None:
        twist = message.twist if isinstance(message, TwistStamped) else message
        try:
            if not math.isnan(self._time):
                self._source.steer(self._time, twist.linear.x, twist.linear.y, twist.angular.z)
            self._bad_command = ""
        except InputError as error:
            self._bad_command = f"ignoring cmd_vel: {error}"

    def _on_state(self, state: State) -> None:
        self._time, self._fed = state.time, True
        if state.order is Order.FIRST:
            self._source.restart(state.time, state.qpos)
        if state.order is not Order.NEXT or state.time >= self._sent + self._source.period - NAP / 2:
            self._chunk, self._sent = self._source.chunk(state.time, state.qpos, state.qvel), state.time
            self._chunks.publish(chunk_message(self._channels, *self._chunk))
        if self._markers:
            rows, first_time = self._chunk
            target = sample(rows, np.array([state.time - first_time]))[0]
            keypoints = target.keypoints + np.r_[state.qpos[:2] + BESIDE, target.pelvis[2]]
            self._markers.publish(drawing.skeleton(Header(stamp=state.stamp, frame_id=m.WORLD), keypoints))
