"""The hardware stack on the real controller manager, as an operator and a saboteur handle it."""

import os
import re
import signal
import time
from collections import deque
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sensor_msgs.msg import Imu, JointState
from stack import Stack
from std_msgs.msg import Bool, Float64MultiArray, String

from zmptrack_ros.control.safety_limits import Envelope, Limits
from zmptrack_ros.nodes.messages import LATCHED, NEWEST, STREAM, seconds

TAMPERED = {"hardware/joint_states": JointState, "torques": Float64MultiArray, "imu": Imu}


class Command(NamedTuple):
    arrival: float
    stamp: float
    torque: np.ndarray
    rates: tuple  # the robot's latest


class Chain(Stack):
    """`commands` holds the latest that the hardware plugin sent to the robot."""

    def __init__(self, robot, tampered=False, **arguments):
        super().__init__()
        self.envelope, self._rates = Envelope(robot, Limits()), deque(maxlen=12)
        self.commands, self.bad_commands = deque(maxlen=4000), []
        self.modes, self.button = (
            self.listen(String, "mode", LATCHED),
            self.node.create_publisher(Bool, "emergency_stop", LATCHED),
        )
        self.tampering, self._frozen = {}, []
        self.node.create_subscription(JointState, "hardware/robot_joint_commands", self._on_command, NEWEST)
        self.node.create_subscription(JointState, "hardware/robot_joint_states", self._on_state, NEWEST)
        if not tampered:
            self.launched = self.launch("hardware.launch.py", **arguments)
            return
        for topic, kind in TAMPERED.items():
            outlet = self.node.create_publisher(kind, f"tampered/{topic}", STREAM)
            self.node.create_subscription(kind, topic, partial(self._pass_on, topic, outlet), NEWEST)
        words = [
            f"{name}:={value}" for name, value in {"rviz": False, "namespace": self.namespace, **arguments}.items()
        ]
        self.launched = self.start("ros2", "launch", Path(__file__).with_name("tampered.launch.py"), *words)

    def __exit__(self, *details):
        self.mend()
        super().__exit__(*details)

    @property
    def mode(self):
        return self.modes[-1].data if self.modes else ""

    def pid(self, executable):
        """Launch prints that of each process that it starts."""
        return int(re.findall(rf"\[{executable}-\d+\]: process started with pid \[(\d+)\]", self.launched.output)[-1])

    def kill(self, executable):
        os.kill(self.pid(executable), signal.SIGKILL)

    def freeze(self, executable):
        self._frozen.append(self.pid(executable))
        os.kill(self._frozen[-1], signal.SIGSTOP)

    def mend(self):
        self.tampering.clear()
        self.button.publish(Bool(data=False))
        while self._frozen:
            with suppress(ProcessLookupError):
                os.kill(self._frozen.pop(), signal.SIGCONT)

    def enable(self):
        self.wait_for("supervisor", "ready to enable")
        self.wait(lambda: self.call("supervisor/enable").success)
        self.wait(lambda: self.mode == "enabled")

    def recover(self):
        """Stand the robot up, reset and enable."""
        self.mend()
        self.wait_for("supervisor", "damping")
        assert self.call("rig/reset").success
        assert self.call("supervisor/reset").success
        self.enable()

    def run_for(self, duration):
        """Of the robot's time, or until it is no longer driven."""
        self.wait(lambda: self.commands)
        end = self.commands[-1].stamp + duration
        self.wait(lambda: self.commands[-1].stamp >= end or self.mode != "enabled")

    def play(self):
        assert self.call("reference/play").success
        self.wait_for("reference", "playing")
        self.wait(lambda: "playing" not in self.status("reference") or self.mode != "enabled", patience=600)

    def is_damping(self, command, blind):
        """Whether it opposes a recent state's rates, in all joints but one; or, with no rates to go by, is zero."""
        if blind:
            return not command.torque.any()
        return any((~np.isclose(command.torque, self.envelope.damp(rates))).sum() <= 1 for rates in command.rates)

    def _on_state(self, message):
        self._rates.append(np.array(message.velocity))

    def _pass_on(self, topic, outlet, message):
        for passed in self.tampering.get(topic, lambda same: [same])(message):
            outlet.publish(passed)

    def _on_command(self, message):
        torque, stamp = np.array(message.effort), message.header.stamp
        self.commands.append(Command(time.monotonic(), seconds(stamp), torque, tuple(self._rates)))
        if not (np.abs(torque) <= self.envelope.ceiling).all():
            self.bad_commands.append(torque)
