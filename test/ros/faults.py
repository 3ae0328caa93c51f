"""What can go wrong. Each fault has the node whose diagnostics must name it, and the words that they must hold."""

import math
from collections import deque
from collections.abc import Callable
from copy import deepcopy
from typing import NamedTuple

from controller_manager_msgs.srv import SwitchController
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from std_msgs.msg import Bool

JOINTS = "hardware/joint_states"


class Fault(NamedTuple):
    inject: Callable
    node: str
    words: str
    loses_control: bool = True
    reaches_the_joints: bool = True  # with ros2_control or the robot gone, only the drives' own watchdog can act
    blind: bool = False  # no rates are known
    sudden: bool = True  # whether control is lost at once

    @property
    def relayed(self):
        return isinstance(self.inject, Tampering)


class Tampering(NamedTuple):
    topic: str
    make: Callable  # gives a function from one message to those that arrive in its place

    def __call__(self, chain):
        chain.tampering[self.topic] = self.make()


def edit(topic, change):
    return Tampering(topic, lambda: lambda message: (change(message), [message])[1])


def drop():
    return lambda _: []


def drop_some():
    ticks = iter(range(1, 10**9))
    return lambda message: [message] if next(ticks) % 40 else []


def delay():
    waiting = deque(maxlen=7)
    return lambda message: (waiting.append(message), [waiting[0]] if len(waiting) == waiting.maxlen else [])[1]


def duplicate():
    return lambda message: [message, message]


def reorder():
    """Each message is followed by the one before it."""
    recent = deque(maxlen=2)
    return lambda message: (recent.appendleft(message), list(recent))[1]


def freeze_values():
    first = []

    def restamp(message):
        first.append(first.pop() if first else deepcopy(message))
        first[0].header = message.header
        return first

    return restamp


def arrange(order):
    def change(message):
        picked = order(list(range(len(message.name))))
        for field in ("name", "position", "velocity", "effort"):
            setattr(message, field, [getattr(message, field)[index] for index in picked])

    return change


def add_joint(message):
    message.name.insert(0, "gripper")
    for values in (message.position, message.velocity, message.effort):
        values.insert(0, math.nan)


def put(field, value):
    return lambda message: getattr(message, field).__setitem__(3, value)


def fill(value):
    return lambda message: setattr(message, "data", [value] * len(message.data))


def turn_back(message):
    message.header.stamp.sec -= 1


def switch_off(chain):
    request = {"deactivate_controllers": ["effort_controller"], "strictness": SwitchController.Request.STRICT}
    assert chain.call("hardware/controller_manager/switch_controller", SwitchController, **request).ok


def flood(chain):
    changes = {"mpc": ("weights.slip", (5.0, math.nan, -1.0, 6.0)), "supervisor": ("safety.torque_share", (0.0, 9.0))}
    for node, (name, values) in changes.items():
        client = chain.node.create_client(SetParameters, f"{node}/set_parameters")
        chain.wait(client.service_is_ready)
        requests = [SetParameters.Request(parameters=[Parameter(name, value=one).to_parameter_msg()]) for one in values]
        for _ in range(25):
            answers = [client.call_async(request) for request in requests * (8 // len(requests))]
            chain.wait(lambda answers=answers: all(answer.done() for answer in answers))
        accepted = [answer.result().results[0].successful for answer in answers[: len(values)]]
        assert accepted == ([True, False, False, True] if node == "mpc" else [False, False])


def stop(how, executable):
    return lambda chain: getattr(chain, how)(executable)


HARMLESS = "supervisor", "enabled", False
STOPPED = {
    "mpc": ("supervisor", "MPC: "),
    "estimator": ("supervisor", "estimate: "),
    "bridge": ("estimator", "nothing new on joint_states"),
    "supervisor": ("bridge", "supervisor: fell silent"),
    "ros2_control_node": ("supervisor", "joints: nothing new", True, False),
}
FAULTS = {
    "duplicate torques": Fault(Tampering("torques", duplicate), *HARMLESS),
    "duplicate joints": Fault(Tampering(JOINTS, duplicate), *HARMLESS),
    "reorder torques": Fault(Tampering("torques", reorder), *HARMLESS),
    "reorder joints": Fault(Tampering(JOINTS, reorder), *HARMLESS),
    "drop some torques": Fault(Tampering("torques", drop_some), *HARMLESS),
    "shuffle joints": Fault(edit(JOINTS, arrange(lambda order: order[1::2] + order[::2])), *HARMLESS),
    "add a joint": Fault(edit(JOINTS, add_joint), *HARMLESS),
    "flood parameters": Fault(flood, *HARMLESS),
    "freeze reference": Fault(stop("freeze", "reference"), "mpc", "ran dry", False),
    "kill reference": Fault(stop("kill", "reference"), "mpc", "ran dry", False),
    "emergency stop": Fault(lambda chain: chain.button.publish(Bool(data=True)), "supervisor", "emergency stop"),
    "oversize torques": Fault(edit("torques", fill(1e6)), "supervisor", "damping: ", sudden=False),
    "fall": Fault(edit("torques", fill(0.0)), "supervisor", "fall: ", sudden=False),
    "drop torques": Fault(Tampering("torques", drop), "supervisor", "MPC: nothing new"),
    "delay torques": Fault(Tampering("torques", delay), "supervisor", "MPC: "),
    "NaN torque": Fault(edit("torques", put("data", math.nan)), "supervisor", "MPC: a command is not finite"),
    "drop joints": Fault(Tampering(JOINTS, drop), "supervisor", "joints: nothing new", blind=True),
    "lose a joint": Fault(edit(JOINTS, arrange(lambda order: order[1:])), "supervisor", "missing or not finite"),
    "NaN joint": Fault(edit(JOINTS, put("velocity", math.nan)), "supervisor", "missing or not finite"),
    "freeze readings": Fault(Tampering(JOINTS, freeze_values), "supervisor", "frozen", blind=True),
    "clock jumps back": Fault(edit(JOINTS, turn_back), "supervisor", "the clock jumped back"),
    "drop IMU": Fault(Tampering("imu", drop), "estimator", "nothing new on imu"),
    "NaN IMU": Fault(edit("imu", lambda imu: setattr(imu.angular_velocity, "x", math.nan)), "estimator", "spin"),
    "switch the controller off": Fault(switch_off, "supervisor", "effort_controller is not active", True, False),
    "freeze rig": Fault(stop("freeze", "rig"), "supervisor", "joints: nothing new", True, False),
    **{f"{how} {name}": Fault(stop(how, name), *sign) for name, sign in STOPPED.items() for how in ("freeze", "kill")},
}
