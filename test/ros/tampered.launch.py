"""hardware.launch.py, with three topics led through the test, which passes them on as `tampered/...`."""

from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription
from launch.substitutions import PathJoinSubstitution
from launch_ros.actions import SetRemap
from launch_ros.substitutions import FindPackageShare

READERS = (
    ("bridge", "hardware/joint_states"),
    ("supervisor", "hardware/joint_states"),
    ("supervisor", "torques"),
    ("estimator", "imu"),
)


def generate_launch_description():
    stack = PathJoinSubstitution([FindPackageShare("zmptrack_ros"), "launch", "hardware.launch.py"])
    remaps = [SetRemap(f"{node}:{topic}", f"tampered/{topic}") for node, topic in READERS]
    return LaunchDescription([*remaps, IncludeLaunchDescription(stack)])
