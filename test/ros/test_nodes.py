"""The nodes one by one: start order, Ctrl-C, bad input, and the robots and options of the launch file."""

import os

import pytest
import yaml

pytest.importorskip("rclpy")

from nav_msgs.msg import Odometry
from observed import listen_to_state, postures, tracking
from rcl_interfaces.srv import GetParameters
from stack import ROOT, Stack

from zmptrack_ros.control.controller import Settings
from zmptrack_ros.evaluation.bag import read_bag
from zmptrack_ros.evaluation.metrics import measure
from zmptrack_ros.nodes import reference, simulator, tuning
from zmptrack_ros.nodes.messages import seconds
from zmptrack_ros.reference.load import load_reference
from zmptrack_ros.robot.robot import load_robot

DEFAULTS = ROOT / "config" / "parameters.yaml"


def defaults_file():
    sections = {
        "simulator": simulator.PARAMETERS,
        "reference": reference.PARAMETERS,
        "mpc": tuning.PARAMETERS | tuning.live_parameters(Settings()),
    }
    lines = ["# The defaults, for the method `ours`. Copy this, keep what you change, and launch with params:=FILE."]
    lines += ["/**:", "  ros__parameters:"]
    shared = {"robot", "ground_truth"}  # the launch file needs to know these
    for node, specs in sections.items():
        lines += [f"    # --- {node}"]
        for name, spec in specs.items():
            if name not in shared:
                lines += [f"    {yaml.dump({name: spec.default}).strip()}  # {spec.help}"]
                shared.add(name)
    return "\n".join(lines) + "\n"


def test_the_parameter_file_holds_the_defaults():
    if os.environ.get("REGENERATE"):
        DEFAULTS.write_text(defaults_file())
    assert DEFAULTS.read_text() == defaults_file(), "run this test with REGENERATE=1"


def test_nodes_start_and_restart_in_any_order_and_the_robot_waits():
    with Stack() as stack:
        odometry, options = stack.listen(Odometry, "odom"), {"lockstep": True}

        def now():
            return seconds(odometry[-1].header.stamp)

        mpc = stack.run("mpc", **options)
        stack.wait_for("mpc", "waiting for joint_states")
        world = stack.run("simulator", **options)
        stack.wait_for("mpc", "waiting for the reference")
        assert now() == 0
        stream = stack.run("reference", autoplay=False)
        stack.wait(lambda: now() > 0.3)

        assert mpc.interrupt() == 0
        stack.wait_for("simulator", "waiting for torques")
        stopped, mpc = now(), stack.run("mpc", **options)
        stack.wait(lambda: now() > stopped + 0.3)

        assert world.interrupt() == 0
        stack.wait_for("mpc", "waiting for joint_states")
        odometry.clear()
        world = stack.run("simulator", **options)
        stack.wait(lambda: odometry and now() > 0.5)
        assert min(message.pose.pose.position.z for message in list(odometry)) > 1.15
        assert [process.interrupt() for process in (stream, mpc, world)] == [0, 0, 0]
        assert not any("Traceback" in process.output for process in stack.processes)


def test_a_reference_that_runs_dry_leaves_the_robot_standing():
    with Stack() as stack:
        odometry = stack.listen(Odometry, "odom")
        stack.run("simulator", patience=0)  # on the wall clock, but never ahead of the MPC
        stack.run("mpc", budget=1)
        stream = stack.run("reference", autoplay=False)
        stack.wait_for("mpc", "tracking")
        stream.interrupt()
        stack.wait_for("mpc", "ran dry")
        end = seconds(odometry[-1].header.stamp) + 1.5
        stack.wait(lambda: seconds(odometry[-1].header.stamp) > end)
        assert odometry[-1].pose.pose.position.z > 1.15


def test_a_launch_takes_method_planner_and_parameter_file(tmp_path):
    file = tmp_path / "mine.yaml"
    file.write_text("/**: {ros__parameters: {weights.slip: 7, planner: sampling}}")
    with Stack() as stack:
        stack.launch("sim.launch.py", method="b1", planner="gradient", params=file, paused=True)
        stack.wait_for("mpc", "tracking")
        names = ["weights.zmp_margin", "weights.slip", "planner"]
        balance, slip, planner = stack.call("mpc/get_parameters", GetParameters, names=names).values
        assert (balance.double_value, slip.integer_value, planner.string_value) == (0, 7, "gradient")


def test_ctrl_c_is_clean_while_a_node_starts():
    with Stack() as stack:
        mpc = stack.run("mpc")
        stack.wait(lambda: "compiling" in mpc.output)
        assert mpc.interrupt() == 0
        assert "Traceback" not in mpc.output


@pytest.mark.parametrize(
    ("executable", "parameters", "reason"),
    [
        ("mpc", {"weights.sleep": 1}, "no parameter is called weights.sleep"),
        ("mpc", {"planner": "magic"}, "ilqg"),
        ("simulator", {"delay": -1.0}, "delay"),
    ],
)
def test_a_bad_start_up_value_ends_a_node_with_its_reason(executable, parameters, reason):
    with Stack() as stack:
        node = stack.run(executable, **parameters)
        assert node.popen.wait(240) == 2
        assert reason in node.output.splitlines()[-1]
        assert "Traceback" not in node.output


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"motion": "moonwalk"}, "moonwalk"),
        ({"lockstep": "maybe"}, "lockstep must be true or false"),
        ({"params": "missing.yaml"}, "no such parameter file"),
        ({"record": "."}, "record into a new folder"),
    ],
)
def test_a_bad_argument_ends_the_launch_with_its_reason(arguments, reason):
    with Stack() as stack:
        launch = stack.launch("sim.launch.py", **arguments)
        assert launch.popen.wait(240) != 0
        assert reason in launch.output
        assert "Traceback" not in launch.output


@pytest.mark.parametrize("name", ["unitree_g1", "unitree_h1"])
def test_another_robot_walks(name, shared):
    source = shared / "robots" / name
    with Stack() as stack:
        heard = listen_to_state(stack)
        stack.launch("sim.launch.py", robot=source, motion="walk", window="2:3", lockstep=True)
        stack.wait_for("reference", "finished")
        robot, fallen = load_robot(source), "fallen" in stack.status("simulator")
        assert tracking(robot, load_reference("walk", robot, (2, 3)), postures(*heard), fallen).completed


def test_a_walk_on_noisy_late_sensors_alone_completes_and_is_recorded(robot, tmp_path):
    sensors = {"ground_truth": False, "noise": 1, "delay": 0.005, "params": DEFAULTS, "record": tmp_path / "bag"}
    with Stack() as stack:
        launch = stack.launch("sim.launch.py", motion="walk", window="2:3", lockstep=True, paused=True, **sensors)
        stack.wait_for("mpc", "tracking")
        stack.wait(lambda: stack.node.count_subscribers(f"/{stack.namespace}/solve_time"))
        sources = stack.node.get_publishers_info_by_topic(f"/{stack.namespace}/odom")
        assert [source.node_name for source in sources] == ["estimator"]
        stack.call("simulator/resume")
        stack.wait_for("reference", "finished")
        assert launch.interrupt() == 0
        assert launch.output.count("process has finished cleanly") == 6, launch.output
    played, recording = read_bag(tmp_path / "bag", robot, stack.namespace)
    assert recording.qpos[-1, 0] > 1
    assert measure(robot, played, recording).completed
