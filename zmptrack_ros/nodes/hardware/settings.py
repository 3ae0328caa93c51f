"""The parameters that the hardware nodes share."""

from dataclasses import fields

from rclpy.node import Node

from zmptrack_ros.control.safety_limits import Limits
from zmptrack_ros.nodes.parameters import ROBOT, Parameters, Spec
from zmptrack_ros.robot.robot import Robot, load_robot
from zmptrack_ros.robot.wiring import Wiring, load_wiring

HARDWARE = {"robot": ROBOT, "wiring": Spec("", "A YAML file of the hardware's names, signs and offsets")}
LIMITS = {f"safety.{limit.name}": Spec(limit.default, **limit.metadata) for limit in fields(Limits)}


def read_hardware(parameters: Parameters) -> tuple[Robot, Wiring]:
    robot = load_robot(parameters["robot"])
    return robot, load_wiring(robot, parameters["wiring"])


def read_guard(node: Node) -> tuple[Robot, Wiring, Limits]:
    """For a node that may command the joints. No limit can change while it runs."""
    parameters = Parameters(node, HARDWARE | LIMITS)
    parameters.refuse_unknown("safety.")
    return *read_hardware(parameters), Limits(**{name.removeprefix("safety."): parameters[name] for name in LIMITS})
