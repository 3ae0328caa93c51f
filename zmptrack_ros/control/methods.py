"""A controller from the names of its method and its planner."""

from collections.abc import Mapping
from typing import Any

from zmptrack_ros.control.classic import ClassicController
from zmptrack_ros.control.controller import Controller, Settings
from zmptrack_ros.errors import InputError
from zmptrack_ros.planners.registry import find_planner
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.task.methods import find_method

# The methods that are not presets of the task, each with its own controller.
CONTROLLERS: dict[str, Any] = {"classic": ClassicController}


def build_controller(
    robot: Robot,
    method: str = "ours",
    planner: str = "ilqg",
    seed: int = 0,
    weights: Mapping[str, object] | None = None,
    **settings: Any,
) -> Controller:
    """`weights` replace some of the method's. `settings` are further fields of Settings."""
    task = find_method("ours" if method in CONTROLLERS else method).with_weights(weights or {})
    checked = Settings(task, planner=find_planner(planner), **settings)
    if method not in CONTROLLERS:
        return Controller(robot, checked, seed)
    if weights:
        raise InputError(f"the method {method} has no weights")
    return CONTROLLERS[method](robot)
