"""The simulator, the reference and the MPC, each in its own process, with RViz."""

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import OpaqueFunction

from zmptrack_ros.nodes import launching

ARGUMENTS = {
    "lockstep": ("", "The simulator waits for each torque. Unless given, it runs in real time"),
    "paused": ("", "Start the simulator paused"),
    "noise": ("", "Sensor noise and bias: 0 is exact and 1 realistic"),
    "delay": ("", "Seconds by which the sensors are late, and for which the MPC allows"),
    "seed": ("", "Seeds the noise"),
    "ground_truth": ("true", "If false, the MPC runs on the estimator's odometry"),
}


def processes(context: LaunchContext) -> list[Action]:
    timing = launching.given(context, lockstep=bool, delay=float)
    simulator = launching.given(context, paused=bool, noise=float, seed=int, ground_truth=bool)
    return [
        launching.stack_node(context, "simulator", simulator | timing),
        *([] if simulator["ground_truth"] else [launching.stack_node(context, "estimator", {})]),
        launching.reference_node(context),
        launching.mpc_node(context, timing),
        launching.state_publisher(context, launching.robot_urdf(context), sim_time=True),
        *launching.rviz(context, sim_time=True),
        *launching.recorder(context),
    ]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([*launching.declare(ARGUMENTS), OpaqueFunction(function=processes)])
