"""The MPC on ros2_control hardware, behind the safety supervisor. Unless told otherwise, the hardware is simulated."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import xacro
import yaml
from ament_index_python import get_package_prefix, get_package_share_path
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import OpaqueFunction, RegisterEventHandler
from launch.event_handlers import OnProcessStart, OnShutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from zmptrack_ros.errors import InputError
from zmptrack_ros.nodes import launching

ARGUMENTS = {
    "plugin": ("", "The hardware's ros2_control plugin. Unless given, the topic-based one"),
    "wiring": ("", "A YAML file of the hardware's names, signs and offsets"),
    "description": ("", "An edited copy of the generated xacro"),
    "controllers": ("", "An edited copy of the generated controller configuration"),
    "delay": ("0.005", "Seconds from a state's stamp until its torque acts, for which the MPC allows"),
    "rig": ("", "Simulate the robot. Unless given, if neither plugin nor description is"),
    "lockstep": ("", "The rig slows down whenever a node is late"),
    "patience": ("2", "In lockstep, the seconds of silence that the rig waits out and the watchdog allows"),
    "real_time_factor": ("", "The rig's simulated seconds in a second"),
    "noise": ("1", "The rig's sensor noise and bias: 0 is exact and 1 realistic"),
    "seed": ("", "Seeds the noise"),
}
RECORDED = (*launching.RECORDED, "safe_torques", "mode", "hardware/fault", "ground_truth/joint_states")
RESPAWN_DELAY = 0.5  # s beyond the watchdog's timeout: a node that came back sooner would hide its own death
TIMEOUT = 0.015  # s; the supervisor's watchdog runs on the wall clock


def files(context: LaunchContext, folder: Path) -> tuple[Path, Path]:
    """The xacro and the controllers' configuration."""
    robot, share = context.launch_configurations["robot"], get_package_share_path(launching.PACKAGE)
    made = share / "urdf" / "humanoid.ros2_control.xacro", share / "config" / "controllers.yaml"
    wiring = [f"--wiring={name}" for name in launching.given(context, wiring=str).values()]
    if wiring or robot != "humanoid":
        made = folder / "robot.xacro", folder / "controllers.yaml"
        program = Path(get_package_prefix(launching.PACKAGE), "lib", launching.PACKAGE, "zmptrack")
        options = [f"--robot={robot}", *wiring, f"--xacro={made[0]}", f"--controllers={made[1]}"]
        done = subprocess.run([program, "hardware", *options], capture_output=True, text=True, check=False)
        if done.returncode:
            raise InputError(done.stderr.strip())
    own = launching.given(context, description=Path, controllers=Path)
    for path in own.values():
        if not path.is_file():
            raise InputError(f"{path}: no such file")
    return own.get("description", made[0]), own.get("controllers", made[1])


def controller_names(config: Path) -> list[str]:
    try:
        entries = yaml.safe_load(config.read_bytes())["/**/controller_manager"]["ros__parameters"]
        return [name for name, entry in entries.items() if isinstance(entry, dict) and "type" in entry]
    except (yaml.YAMLError, KeyError, TypeError, AttributeError):
        raise InputError(f"{config}: no parameters for /**/controller_manager; see config/controllers.yaml") from None


def ros2_control(
    context: LaunchContext, description: Path, config: Path, simulated: bool, **respawn: object
) -> list[Action]:
    """All in the namespace `hardware`. The controllers are loaded inactive: the bridge checks and activates them."""
    stack = f"/{context.launch_configurations['namespace'].strip('/')}".rstrip("/")
    place, names = {"namespace": f"{stack}/hardware", "output": "screen"}, controller_names(config)
    urdf = xacro.process_file(str(description), mappings=launching.given(context, plugin=str)).toxml()
    # The sensors' broadcasters publish straight on the stack's topics.
    topics = {"imu": "imu"} | {
        f"{s}_{limb}": f"wrench/{s}_{limb}" for s in ("left", "right") for limb in ("foot", "hand")
    }
    clock = ["-r", f"/clock:={stack}/clock"]
    arguments = {f"{name}.node_options_args": clock for name in names} | {
        f"{sensor}_broadcaster.node_options_args": [*clock, "-r", f"~/{topic.split('/')[0]}:={stack}/{topic}"]
        for sensor, topic in topics.items()
    }
    manager = Node(
        package="controller_manager",
        executable="ros2_control_node",
        parameters=[config, {"use_sim_time": simulated, **arguments}],
        remappings=[("/clock", f"{stack}/clock")] if stack else [],
        **place,
        **respawn,
    )

    def spawner(*_: object) -> Node:
        options = [
            "--inactive",
            "--param-file",
            str(config),
            "--controller-manager",
            f"{stack}/hardware/controller_manager",
        ]
        return Node(package="controller_manager", executable="spawner", arguments=[*names, *options], **place)

    publisher = Node(
        package="robot_state_publisher",
        executable="robot_state_publisher",
        parameters=[{"robot_description": ParameterValue(urdf, value_type=str)}],
        remappings=[("/tf", "unused/tf"), ("/tf_static", "unused/tf_static"), ("joint_states", "unused/joint_states")],
        **place,
    )
    return [RegisterEventHandler(OnProcessStart(target_action=manager, on_start=spawner)), publisher, manager]


def processes(context: LaunchContext) -> list[Action]:
    real = launching.given(context, plugin=str, description=str)
    simulated = launching.given(context, rig=bool).get("rig", not real)
    pace = launching.given(context, lockstep=bool, real_time_factor=float)
    if pace and not simulated:
        raise InputError("lockstep and real_time_factor are for the rig: a real robot does not wait")
    lockstep, wiring = pace.get("lockstep", False), launching.given(context, wiring=str)
    patience = launching.given(context, patience=float)
    tick = 0.005 / max(pace.get("real_time_factor", 1.0), 0.01)
    timeout = patience["patience"] if lockstep else max(TIMEOUT, 2 * tick)
    guard = wiring | ({"safety.timeout": timeout} if timeout != TIMEOUT else {})
    respawn = {"respawn": True, "respawn_delay": timeout + RESPAWN_DELAY}
    folder = TemporaryDirectory(prefix="zmptrack-")
    description, config = files(context, Path(folder.name))
    if simulated and "drive_controller" in controller_names(config):
        raise InputError("the rig takes 'command: effort' only, since the topic-based plugin carries no gains")
    rig = wiring | pace | patience | launching.given(context, noise=float, seed=int)
    mpc = launching.given(context, delay=float) | ({"budget": 1.0} if lockstep else {})
    return [
        RegisterEventHandler(OnShutdown(on_shutdown=lambda *_: folder.cleanup())),
        *ros2_control(context, description, config, simulated, **respawn),
        *([launching.stack_node(context, "rig", rig)] if simulated else []),
        launching.stack_node(context, "bridge", guard, **respawn),
        launching.stack_node(context, "estimator", wiring, **respawn),
        launching.stack_node(context, "supervisor", guard, **respawn),
        launching.reference_node(context, {"autoplay": False}, **respawn),
        launching.mpc_node(context, mpc, **respawn),
        launching.state_publisher(context, launching.robot_urdf(context), sim_time=simulated),
        *launching.rviz(context, sim_time=simulated),
        *launching.recorder(context, RECORDED),
    ]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([*launching.declare(ARGUMENTS), OpaqueFunction(function=processes)])
