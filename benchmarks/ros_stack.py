"""The stack in real time, on the wall clock. Source ROS first.

python benchmarks/ros_stack.py timing [--seconds 60]
python benchmarks/ros_stack.py motions [MOTION[@A:B] ...]
"""

import sys
import time
from pathlib import Path
from typing import Annotated

import numpy as np
import psutil
import typer
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.serialization import deserialize_message
from rosidl_runtime_py.utilities import get_message
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64, Float64MultiArray

from zmptrack_ros.control.controller import Controller
from zmptrack_ros.evaluation.metrics import measure
from zmptrack_ros.evaluation.trial import run_trial
from zmptrack_ros.motion.synthetic.builtins import BUILTINS
from zmptrack_ros.nodes.reference import split_window
from zmptrack_ros.reference.load import load_reference
from zmptrack_ros.robot.robot import load_robot
from zmptrack_ros.sim.plant import Plant

sys.path.insert(0, str(Path(__file__).parents[1] / "test" / "ros"))
from observed import postures, tracking
from stack import Stack

app = typer.Typer(add_completion=False)


def start(stack: Stack, **arguments: object) -> psutil.Process:
    """Launch paused, with a simulator that will never wait for a late torque."""
    launch = stack.launch("sim.launch.py", paused=True, **arguments)
    stack.wait_for("mpc", "tracking")
    stack.set("simulator", "patience", 1000)
    return psutil.Process(launch.popen.pid)


def cpu_seconds(launch: psutil.Process) -> dict[str, float]:
    return {child.name(): sum(child.cpu_times()[:2]) for child in launch.children()}


@app.command()
def timing(seconds: int = 60, motion: str = "walk", robot: str = "humanoid", watched: bool = False) -> None:
    """The rate of torques and the time from state to torque, while a weight changes every second.

    `watched` subscribes to every topic, so that the nodes make all their messages.
    """
    with Stack() as stack:
        launch = start(stack, motion=motion, robot=robot, loop=True)
        if watched:
            watcher = Node("watcher", context=stack.node.context)  # it never spins
            for topic, kinds in stack.node.get_topic_names_and_types():
                watcher.create_subscription(get_message(kinds[0]), topic, print, 1)
        solves = stack.listen(Float64, "solve_time")
        torques, trips = stack.listen(Float64MultiArray, "torques", raw=True), stack.listen(Float64, "round_trip")
        stack.call("simulator/resume")
        time.sleep(1)
        stack.set("mpc", "weights.turn", 30)  # the first call also finds the service
        began, first, used = time.perf_counter(), len(torques), cpu_seconds(launch)
        missed = stack.value("mpc", "missed_ticks")
        trips.clear()
        solves.clear()
        for second in range(seconds):
            stack.set("mpc", "weights.turn", 30 + second % 2)
            time.sleep(max(began + second + 1 - time.perf_counter(), 0))
        elapsed, count = time.perf_counter() - began, len(torques) - first
        median, p95, p99 = 1e3 * np.percentile([trip.data for trip in list(trips)], [50, 95, 99])
        print(f"torques: {count / elapsed:.2f} Hz over {elapsed:.1f} s; simulator: {stack.status('simulator')}")
        print(f"state to torque: median {median:.2f} ms, P95 {p95:.2f} ms, P99 {p99:.2f} ms")
        print(f"missed ticks: {stack.value('mpc', 'missed_ticks') - missed:.0f}")
        print(f"solve: P95 {1e3 * np.percentile([solve.data for solve in list(solves)], 95):.2f} ms")
        for name, now in cpu_seconds(launch).items():
            print(f"{name}: {(now - used[name]) / elapsed:.0%} of a core")


@app.command()
def motions(names: Annotated[list[str] | None, typer.Argument()] = None, robot: str = "humanoid") -> None:
    """Each motion's local RMSE over ROS, beside that of `zmptrack track`."""
    model = load_robot(robot)
    for name in names or BUILTINS:
        motion, window = split_window(name)
        reference = load_reference(motion, model, window)
        with Stack() as stack:
            start(stack, motion=name, robot=robot)
            heard = {
                kind: stack.listen(kind, topic, raw=True)
                for kind, topic in ((JointState, "joint_states"), (Odometry, "odom"))
            }
            stack.wait(lambda: all(heard.values()))  # noqa: B023
            stack.call("simulator/resume")
            stack.wait_for("reference", "finished")
            time.sleep(0.5)
            fallen, missed = "fallen" in stack.status("simulator"), stack.value("mpc", "missed_ticks")
        states = ([deserialize_message(raw, kind) for raw in messages] for kind, messages in heard.items())
        over_ros = tracking(model, reference, postures(*states), fallen)
        direct = measure(model, reference, run_trial(Plant(model), Controller(model), reference))
        print(
            f"{reference.name}: {'completed' if over_ros.completed else 'NOT completed'}, "
            f"local RMSE {over_ros.local_rmse_cm:.2f} cm against {direct.local_rmse_cm:.2f} cm, "
            f"{missed:.0f} missed ticks",
            flush=True,
        )


if __name__ == "__main__":
    app()
