"""hardware.launch.py on the real controller manager and controllers."""

from xml.etree.ElementTree import SubElement, fromstring, register_namespace, tostring

import numpy as np
import pytest
import yaml

pytest.importorskip("rclpy")
pytest.importorskip("controller_manager")

from chain import Chain
from pal_statistics_msgs.msg import Statistics
from rclpy.serialization import deserialize_message
from stack import ROOT, Stack

from zmptrack_ros.control.safety_limits import Envelope, Limits
from zmptrack_ros.evaluation.bag import read_bag
from zmptrack_ros.evaluation.metrics import measure
from zmptrack_ros.nodes.messages import NEWEST
from zmptrack_ros.robot.ros2_control import to_controller_config, to_xacro
from zmptrack_ros.robot.wiring import load_wiring


def save(path, entries):
    path.write_text(yaml.safe_dump(entries))
    return path


def test_a_rewired_robot_waits_for_the_enable_walks_and_leaves_a_bag(robot, tmp_path):
    joints = {
        name: {"name": f"motor_{20 - index}", "sign": (-1) ** index, "offset": 0.1 * index}
        for index, name in enumerate(robot.joint_names)
    }
    wiring = save(tmp_path / "wiring.yaml", {"joints": joints, "imu": {"xyz": [0.05, 0, -0.1], "rpy": [3.14, 0, 1.57]}})
    options = {"motion": "walk", "window": "1:3", "lockstep": True, "patience": 10, "record": tmp_path / "bag"}
    with Chain(robot, wiring=wiring, **options) as chain:
        chain.wait_for("supervisor", "ready to enable")
        chain.wait(lambda: chain.node.count_subscribers("ground_truth/joint_states") and len(chain.commands) > 50)
        assert not any(command.torque.any() for command in list(chain.commands))
        chain.enable()
        chain.run_for(0.6)
        chain.play()
        assert chain.mode == "enabled", chain.status("supervisor")
        assert chain.launched.interrupt() == 0
        assert "Traceback" not in chain.launched.output
        ours = "mpc", "reference", "estimator", "supervisor", "bridge", "rig"
        assert all(f"finished cleanly [pid {chain.pid(name)}]" in chain.launched.output for name in ours)
        assert not chain.bad_commands
    reference, recording = read_bag(tmp_path / "bag", robot, chain.namespace)
    assert "ground_truth" in reference.notes[0]
    assert np.linalg.norm(recording.qpos[-1, :2] - recording.qpos[0, :2]) > 1.5
    assert measure(robot, reference, recording).completed


def test_a_controller_with_its_joints_out_of_order_is_never_activated(robot, tmp_path):
    config = yaml.safe_load((ROOT / "config/controllers.yaml").read_text())
    config["/**/effort_controller"]["ros__parameters"]["joints"].reverse()
    with Chain(robot, controllers=save(tmp_path / "controllers.yaml", config)) as chain:
        chain.wait_for("supervisor", "has elbow_left/effort in place 1, where the wiring has abdomen_z/effort")
        assert not chain.call("supervisor/enable").success


def test_drives_get_gains_with_their_setpoints_and_then_pure_damping(robot, tmp_path):
    """On ros2_control's mock hardware, read back from the command interfaces that the real controller has set."""
    path = save(tmp_path / "wiring.yaml", {"command": "drive", "joints": {"knee_left": {"kp": 40, "kd": 2}}})
    register_namespace("xacro", "http://www.ros.org/wiki/xacro")
    xacro = fromstring(to_xacro(robot, load_wiring(robot, path)))
    for interface in xacro.iterfind(".//state_interface"):
        SubElement(interface, "param", name="initial_value").text = str(int(interface.get("name") == "orientation.w"))
    (tmp_path / "mock.xacro").write_bytes(tostring(xacro))
    limits = {"safety": {"timeout": 10.0, "max_age": 1.0, "ramp_time": 0.005, "max_speed": 200, "max_overtravel": 1}}
    config = yaml.safe_load(to_controller_config(robot, load_wiring(robot, path)))
    config["/**/controller_manager"]["ros__parameters"]["update_rate"] = 10  # mock hardware waits for nobody
    files = {"wiring": path, "description": tmp_path / "mock.xacro"}
    files["controllers"] = save(tmp_path / "controllers.yaml", config)
    files["params"] = save(tmp_path / "parameters.yaml", {"/**": {"ros__parameters": limits}})
    with Stack() as stack:
        seen = stack.listen(Statistics, "hardware/controller_manager/introspection_data/full", NEWEST, raw=True)

        def knee(*interfaces):
            values = {one.name: one.value for one in deserialize_message(seen[-1], Statistics).statistics}
            return [values[f"command_interface.knee_left/{name}"] for name in interfaces]

        stack.launch("hardware.launch.py", plugin="mock_components/GenericSystem", **files)
        stack.wait(lambda: seen and stack.call("supervisor/enable").success)
        stack.wait(lambda: knee("kp", "kd") == [40, 2] and all(knee("position", "velocity", "effort")))
        assert stack.call("supervisor/stop").success
        damping = Envelope(robot, Limits()).gains[robot.joint_names.index("knee_left")]
        stack.wait(lambda: knee("kp", "kd", "velocity", "effort") == pytest.approx([0, damping, 0, 0]))
