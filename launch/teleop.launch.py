"""The simulated robot, walking on `cmd_vel`. It takes the arguments of sim.launch.py."""

from pathlib import Path

from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription


def generate_launch_description() -> LaunchDescription:
    simulation = str(Path(__file__).with_name("sim.launch.py"))
    return LaunchDescription([IncludeLaunchDescription(simulation, launch_arguments=[("motion", "cmd_vel")])])
