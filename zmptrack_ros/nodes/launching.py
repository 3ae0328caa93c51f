"""What the launch files share. It imports only ROS: `ros2 launch` may run outside the virtual environment."""

import os
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ament_index_python import get_package_prefix, get_package_share_path
from launch.action import Action
from launch.actions import DeclareLaunchArgument
from launch.launch_context import LaunchContext
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from zmptrack_ros.errors import InputError
from zmptrack_ros.nodes.runner import BAD_INPUT

PACKAGE = "zmptrack_ros"
RECORDED = (
    *("joint_states", "odom", "ground_truth/odom", "imu", "reference", "cmd_vel", "torques", "solve_time"),
    *(f"wrench/{side}_{limb}" for limb in ("foot", "hand") for side in ("left", "right")),
    *("zmp", "support_polygon", "support_margin", "com", "diagnostics", "clock", "tf", "tf_static"),
)
_RELATIVE = [(f"/{topic}", topic) for topic in ("clock", "tf", "tf_static")]
_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}

# An argument that is left empty leaves its parameter to the `params` file, or else to the node.
_SHARED_ARGUMENTS = {
    "robot": ("humanoid", "A built-in robot, or a model's file or folder"),
    "motion": ("", "A built-in motion, a clip, a stored reference, footsteps or cmd_vel. Unless given, walk"),
    "window": ("", "The seconds of the motion to play, as A:B"),
    "loop": ("", "Repeat the motion"),
    "method": ("", "ours, b1, b2, b2+, another preset or classic"),
    "planner": ("", "ilqg, gradient or sampling"),
    "params": ("", "A parameter file, such as a copy of config/parameters.yaml"),
    "namespace": ("", "For every node and topic, clock and tf included"),
    "record": ("", "Record a bag into this new folder"),
}


def declare(arguments: Mapping[str, tuple[str, str]]) -> list[DeclareLaunchArgument]:
    """The shared arguments and these, each with its default and its description."""
    display = bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    rviz = {"rviz": (str(display).lower(), "Open RViz. Unless given, wherever there is a display")}
    return [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in {**_SHARED_ARGUMENTS, **rviz, **arguments}.items()
    ]


def given(context: LaunchContext, **kinds: type) -> dict[str, Any]:
    """Those of these arguments that are not empty, each as its type."""
    values = {}
    for name, kind in kinds.items():
        if text := context.launch_configurations[name]:
            try:
                values[name] = _BOOLEANS[text.lower()] if kind is bool else kind(text)
            except (KeyError, ValueError):
                wanted = {bool: "true or false", int: "a whole number", float: "a number"}[kind]
                raise InputError(f"{name} must be {wanted}, not {text}") from None
    return values


def _stop_on_bad_input(event: Any, _context: LaunchContext) -> None:
    if event.returncode == BAD_INPUT:
        raise InputError(f"{event.process_name} refused its input; its reason is above")


def _node(context: LaunchContext, package: str, executable: str, parameters: list, **options: Any) -> Node:
    return Node(
        package=package,
        executable=executable,
        namespace=context.launch_configurations["namespace"] or None,
        parameters=parameters,
        output="screen",
        **options,
    )


def stack_node(context: LaunchContext, executable: str, parameters: Mapping[str, Any], **options: Any) -> Node:
    """One of our nodes, with the `params` file, the robot and these parameters. Its bad input ends the launch."""
    files = [Path(name).expanduser() for name in given(context, params=str).values()]
    if files and not files[0].is_file():
        raise InputError(f"{files[0]}: no such parameter file")
    values = {**given(context, robot=str), **parameters}
    typed = {
        name: ParameterValue(value, value_type=str) if type(value) is str else value for name, value in values.items()
    }
    return _node(context, PACKAGE, executable, [*files, typed], on_exit=_stop_on_bad_input, **options)


def reference_node(context: LaunchContext, parameters: Mapping[str, Any] | None = None, **options: Any) -> Node:
    values = given(context, motion=str, loop=bool)
    if window := context.launch_configurations["window"]:
        if "motion" not in values:
            raise InputError("a window needs a motion")
        values["motion"] += f"@{window}"
    return stack_node(context, "reference", {**values, **(parameters or {})}, **options)


def mpc_node(context: LaunchContext, parameters: Mapping[str, Any], **options: Any) -> Node:
    return stack_node(context, "mpc", {**given(context, method=str, planner=str), **parameters}, **options)


def robot_urdf(context: LaunchContext) -> str:
    robot = context.launch_configurations["robot"]
    if robot == _SHARED_ARGUMENTS["robot"][0]:
        return (get_package_share_path(PACKAGE) / "urdf" / f"{robot}.urdf").read_text(encoding="utf-8")
    program = Path(get_package_prefix(PACKAGE), "lib", PACKAGE, "zmptrack")
    done = subprocess.run([program, "urdf", f"--robot={robot}"], capture_output=True, text=True, check=False)
    if done.returncode:
        raise InputError(done.stderr.strip())
    return done.stdout


def state_publisher(context: LaunchContext, urdf: str, sim_time: bool) -> Node:
    description = ParameterValue(urdf, value_type=str)
    parameters = {"robot_description": description, "use_sim_time": sim_time, "publish_frequency": 200.0}
    return _node(context, "robot_state_publisher", "robot_state_publisher", [parameters], remappings=_RELATIVE)


def rviz(context: LaunchContext, sim_time: bool) -> list[Action]:
    if not given(context, rviz=bool).get("rviz"):
        return []
    arguments = ["-d", str(get_package_share_path(PACKAGE) / "config" / "zmptrack.rviz")]
    # Drawing must never take a core from the controller.
    options = {"arguments": arguments, "remappings": _RELATIVE, "prefix": "nice -n 10", "exec_name": "rviz2"}
    return [_node(context, "rviz2", "rviz2", [{"use_sim_time": sim_time}], **options)]


def recorder(context: LaunchContext, topics: Iterable[str] = RECORDED) -> list[Action]:
    if not (name := context.launch_configurations["record"]):
        return []
    folder, namespace = Path(name).expanduser().absolute(), context.launch_configurations["namespace"].strip("/")
    if folder.exists():
        raise InputError(f"{folder} exists; record into a new folder")
    names = [f"/{namespace}/{topic}" if namespace else f"/{topic}" for topic in topics]
    parameters = {"storage.uri": str(folder), "record.topics": names, "record.disable_keyboard_controls": True}
    return [_node(context, "rosbag2_transport", "recorder", [parameters])]
