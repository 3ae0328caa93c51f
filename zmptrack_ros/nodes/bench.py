"""Times the launched stack for `zmptrack bench ros`, as `python -m zmptrack_ros.nodes.bench ROBOT SECONDS`."""

import json
import os
import signal
import subprocess
import sys
from time import perf_counter

import numpy as np
import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from std_msgs.msg import Float64

PATIENCE = 300.0  # s for the first torque, which may need a compile
QUEUE = 1000  # messages; none may be lost, since they are counted


def _listen(node: Node, topic: str) -> list[float]:
    heard: list[float] = []

    def keep(message: Float64) -> None:
        heard.append(message.data)

    node.create_subscription(Float64, topic, keep, QUEUE)
    return heard


def time_stack(robot: str, seconds: float) -> dict[str, dict[str, float]]:
    """The stack loops the walk in real time, in a namespace of its own and on this machine only."""
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    rclpy.init()
    node, executor = rclpy.create_node("bench", namespace=f"bench_{os.getpid()}"), SingleThreadedExecutor()
    trips, solves = _listen(node, "round_trip"), _listen(node, "solve_time")
    executor.add_node(node)
    arguments = (f"robot:={robot}", f"namespace:={node.get_namespace()}", "loop:=true", "rviz:=false")
    command = ["ros2", "launch", "--noninteractive", "zmptrack_ros", "sim.launch.py", *arguments]
    launched = perf_counter()
    with subprocess.Popen(command, stdout=sys.stderr) as launch:
        try:
            while not trips:
                if launch.poll() is not None or perf_counter() - launched > PATIENCE:
                    sys.exit("sim.launch.py gave no torque: is the workspace built and sourced?")
                executor.spin_once(0.1)
            began = perf_counter()
            while perf_counter() - began < seconds:
                executor.spin_once(0.1)
        finally:
            launch.send_signal(signal.SIGINT)
    rows = {"launch to first torque": {"time_s": began - launched}}
    for name, times in (("state to torque", trips), ("replanning", solves)):
        median, p95 = 1000 * np.percentile(times, [50, 95])
        rows[name] = {"median_ms": median, "p95_ms": p95, "frequency_hz": len(times) / seconds}
    return rows


if __name__ == "__main__":
    print(json.dumps(time_stack(sys.argv[1], float(sys.argv[2]))))
