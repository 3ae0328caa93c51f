"""sim.launch.py, in lockstep so that a loaded machine changes nothing. The tests share one launch."""

import math
import re

import mujoco
import numpy as np
import pytest
import yaml

pytest.importorskip("rclpy")

from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from nav_msgs.msg import Odometry
from observed import by_stamp, postures, tracking
from rcl_interfaces.srv import GetParameters, ListParameters
from rclpy.parameter import parameter_value_to_python
from rosidl_runtime_py.utilities import get_message
from stack import ROOT, Stack

from zmptrack_ros.control.controller import Controller
from zmptrack_ros.evaluation.metrics import measure
from zmptrack_ros.evaluation.trial import run_trial
from zmptrack_ros.nodes.messages import seconds, wxyz, xyz
from zmptrack_ros.reference.load import load_reference
from zmptrack_ros.robot.description import SUPPORTS
from zmptrack_ros.sim.plant import Plant

NODES = ("simulator", "reference", "mpc")
WINDOW = (2.0, 3.5)
MESSAGE_OF_DISPLAY = {
    "RobotModel": "std_msgs/msg/String",
    "MarkerArray": "visualization_msgs/msg/MarkerArray",
    "PointStamped": "geometry_msgs/msg/PointStamped",
    "Path": "nav_msgs/msg/Path",
    "Wrench": "geometry_msgs/msg/WrenchStamped",
}


@pytest.fixture(scope="module")
def stack():
    with Stack() as stack:
        launch = stack.launch("sim.launch.py", motion="walk", window="2:3.5", lockstep=True, paused=True)
        stack.wait_for("mpc", "tracking")
        yield stack
        assert launch.interrupt() == 0
        assert launch.output.count("process has finished cleanly") == 4, launch.output
        assert "Traceback" not in launch.output


@pytest.fixture(scope="module")
def heard(stack):
    """Every topic's messages, over one playing of the motion."""
    kinds = stack.node.get_topic_names_and_types()
    ours = {name.removeprefix(f"/{stack.namespace}/"): kind[0] for name, kind in kinds if stack.namespace in name}
    unwanted = ("reference", "mpc/transition_event", "robot_description", "tf_static", "cmd_vel")
    heard = {topic: stack.listen(get_message(kind), topic) for topic, kind in ours.items() if topic not in unwanted}
    stack.wait(lambda: all(heard[topic] for topic in ("odom", "joint_states", "markers/reference")))
    stack.call("simulator/resume")
    stack.wait_for("reference", "finished")
    stack.call("simulator/pause")
    stack.wait_for("simulator", "paused")
    for subscription in list(stack.node.subscriptions)[-len(heard) :]:
        stack.node.destroy_subscription(subscription)
    return heard


@pytest.fixture(scope="module")
def odometry(stack, heard):
    return stack.listen(Odometry, "odom")


def run_for(stack, odometry, duration):
    """The positions over at least this much simulated time, at whose end the simulator is paused."""
    odometry.clear()
    stack.wait(lambda: odometry)
    stack.call("simulator/resume")
    stack.wait(lambda: seconds(odometry[-1].header.stamp) >= seconds(odometry[0].header.stamp) + duration)
    stack.call("simulator/pause")
    stack.wait_for("simulator", "paused")
    return np.array([xyz(message.pose.pose.position) for message in list(odometry)])


def reset(stack, odometry):
    stack.call("simulator/reset")
    stack.wait(lambda: odometry and seconds(odometry[-1].header.stamp) == 0)


def parameters(stack, node):
    names = stack.call(f"{node}/list_parameters", ListParameters).result.names
    names = [name for name in names if name not in ("use_sim_time", "start_type_description_service")]
    values = stack.call(f"{node}/get_parameters", GetParameters, names=names).values
    return dict(zip(names, map(parameter_value_to_python, values), strict=True))


def table(heading):
    """The rows under a heading of the manual, each cell as its words in backticks."""
    section = (ROOT / "docs" / "ros.md").read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    rows = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| `")]
    return [[re.findall(r"`([^`]*)`", cell) for cell in row] for row in rows]


def expanded(name, terms):
    mark, parts = ("SUPPORT", SUPPORTS) if "SUPPORT" in name else ("TERM", terms)
    return {name.replace(mark, part) for part in parts}


def test_it_tracks_as_the_command_line_does(robot, stack, heard):
    reference = load_reference("walk", robot, WINDOW)
    direct = measure(robot, reference, run_trial(Plant(robot), Controller(robot), reference))
    over_ros = tracking(robot, reference, postures(heard["joint_states"], heard["odom"]), fallen=False)
    assert over_ros.completed
    assert over_ros.local_rmse_cm == pytest.approx(direct.local_rmse_cm, abs=1)


def test_every_topic_speaks(heard):
    assert [topic for topic, messages in heard.items() if not messages] == []


def test_zmp_and_margin_follow_from_the_wrenches_and_the_polygon(robot, heard):
    qpos, zmps = postures(heard["joint_states"], heard["odom"]), by_stamp(heard["zmp"])
    feet, data = [by_stamp(heard[f"wrench/{foot}"]) for foot in SUPPORTS[:2]], mujoco.MjData(robot.model)
    stamps = sorted(qpos.keys() & zmps.keys() & feet[0].keys() & feet[1].keys())
    assert len(stamps) > 300
    for stamp in stamps:
        data.qpos, force, torque = qpos[stamp], np.zeros(3), np.zeros(3)
        mujoco.mj_kinematics(robot.model, data)
        for message in (foot[stamp] for foot in feet):
            body = data.body(message.header.frame_id)
            own_force, own_torque = [xyz(message.wrench.force), xyz(message.wrench.torque)] @ body.xmat.reshape(3, 3).T
            force, torque = force + own_force, torque + own_torque + np.cross(body.xpos, own_force)
        assert xyz(zmps[stamp].point)[:2] == pytest.approx([-torque[1] / force[2], torque[0] / force[2]], abs=1e-6)

    # A margin has no stamp, so each recomputed one is looked for among them all.
    margins, polygons = np.array([message.data for message in heard["support_margin"]]), heard["support_polygon"]
    gaps = []
    for stamp, message in by_stamp(polygons).items():
        if stamp in zmps:
            corners = np.array([complex(point.x, point.y) for point in message.polygon.points])
            sides, zmp = np.roll(corners, -1) - corners, complex(*xyz(zmps[stamp].point)[:2])
            gaps.append(np.nanmin(np.abs(margins - ((zmp - corners) / sides * abs(sides)).imag.min())))
    assert len(gaps) > 30
    assert np.percentile(gaps, 90) < 2e-6  # corners are float32, which can tilt a very short side


def test_frames_follow_the_conventions(heard):
    odometry, imu = list(by_stamp(heard["odom"]).values()), list(by_stamp(heard["imu"]).values())
    assert np.mean([message.linear_acceleration.z for message in imu]) == pytest.approx(9.81, abs=0.3)
    parents = {(t.child_frame_id, t.header.frame_id) for message in heard["tf"] for t in message.transforms}
    assert {("base_link", "odom"), ("base_footprint", "base_link"), ("knee_left_axis", "thigh_left")} <= parents
    states, rotation = by_stamp(odometry), np.zeros(4)
    footprints = [t for message in heard["tf"] for t in message.transforms if t.child_frame_id == "base_footprint"]
    for stamp, footprint in by_stamp(footprints).items():
        if stamp in states:
            pose, place = states[stamp].pose.pose, np.zeros(3)
            poses = xyz(pose.position), wxyz(pose.orientation)
            relative = xyz(footprint.transform.translation), wxyz(footprint.transform.rotation)
            mujoco.mju_mulPose(place, rotation, *poses, *relative)
            assert abs(place[2]) < 0.02
            assert rotation[1:3] == pytest.approx([0, 0], abs=1e-9)
    assert rotation[0] > 0.9


def test_the_manual_lists_the_topics_services_and_parameters_that_there_are(stack, heard):
    prefix, node = f"/{stack.namespace}/", stack.node
    terms = [name.removeprefix("weights.") for name in parameters(stack, "mpc") if name.startswith("weights.")]
    for column, find in (
        (2, node.get_publisher_names_and_types_by_node),
        (3, node.get_subscriber_names_and_types_by_node),
    ):
        live = {
            (name.removeprefix(prefix), kinds[0].replace("/msg", ""), owner.removesuffix("_stream"))
            for owner in (*NODES, "reference_stream")
            for name, kinds in find(owner, prefix[:-1])
            if name.startswith(prefix) and "transition_event" not in name
        }
        rows = [row for row in table("Topics") if row[0] != ["ground_truth/odom"]]
        assert live == {
            (n, row[1][0], owner) for row in rows for n in expanded(row[0][0], terms) for owner in row[column]
        }
    services = node.get_service_names_and_types()
    triggers = {name.removeprefix(prefix) for name, kinds in services if prefix in name and "Trigger" in kinds[0]}
    assert triggers == {name for row in table("Services") for name in row[0]}
    listed = {(owner, n) for row in table("Parameters") for n in expanded(row[0][0], terms) for owner in row[1]}
    assert listed == {(owner, name) for owner in NODES for name in parameters(stack, owner)}


def test_rviz_is_pointed_at_live_topics(stack, heard):
    displays = yaml.safe_load((ROOT / "config" / "zmptrack.rviz").read_text())["Visualization Manager"]["Displays"]
    for display in displays[1:]:
        topic = display.get("Topic") or display["Description Topic"]
        (publisher,) = stack.node.get_publishers_info_by_topic(f"/{stack.namespace}/{topic['Value']}")
        assert publisher.topic_type == MESSAGE_OF_DISPLAY[display["Class"].partition("/")[2]]
        assert publisher.qos_profile.reliability.name == topic["Reliability Policy"].upper()
        assert publisher.qos_profile.durability.name == topic["Durability Policy"].upper().replace(" ", "_")


@pytest.mark.parametrize(
    ("node", "name", "value", "reason"),
    [
        ("mpc", "weights.slip", -1.0, "out of range"),
        ("mpc", "weights.slip", -1, "from 0 to"),
        ("mpc", "weights.slip", math.nan, "nan"),
        ("mpc", "weights.slip", "heavy", "must be a number"),
        ("mpc", "weights.slip", None, "must be a number"),
        ("mpc", "weights.sleep", 1.0, "weights.sleep; did you mean weights.slip?"),
        ("mpc", "iterations", 1.5, "whole number"),
        ("mpc", "method", "b1", "read-only"),
        ("reference", "motion", "moonwalk", "moonwalk"),
        ("reference", "motion", "walk@5:99", "outside the clip"),
    ],
)
def test_a_bad_value_is_refused_with_its_reason_and_changes_nothing(stack, node, name, value, reason):
    before, result = parameters(stack, node), stack.set(node, name, value)
    assert not result.successful
    assert reason in result.reason
    assert parameters(stack, node) == before


def test_a_weight_changes_the_motion_with_no_missed_tick(stack, odometry):
    weight, held = parameters(stack, "mpc")["weights.control"], run_for(stack, odometry, 0.3)
    stack.call("simulator/resume")
    setting = stack.start(
        "ros2",
        "param",
        "set",
        "--no-daemon",
        "--spin-time",
        "5",
        f"/{stack.namespace}/mpc",
        "weights.control",
        "100000",
    )
    stack.wait(lambda: setting.popen.poll() is not None)
    assert "successful" in setting.output
    stack.wait(lambda: odometry[-1].pose.pose.position.z < held[:, 2].min() - 0.1)  # too dear to stand
    assert np.ptp(held[:, 2]) < 0.02
    assert stack.value("mpc", "missed_ticks") == 0
    stack.call("simulator/pause")
    stack.set("mpc", "weights.control", weight)
    reset(stack, odometry)


def test_a_step_is_one_tick_and_a_push_moves_the_robot(stack, odometry):
    reset(stack, odometry)
    stack.call("simulator/step")
    stack.wait(lambda: seconds(odometry[-1].header.stamp) == 0.005)
    stack.call("simulator/push")
    assert run_for(stack, odometry, 0.2)[:40, 1].max() > 0.03


def test_nothing_moves_while_the_mpc_is_inactive(stack, odometry):
    def change(transition):
        assert stack.call("mpc/change_state", ChangeState, transition=Transition(id=transition)).success

    change(Transition.TRANSITION_DEACTIVATE)
    reset(stack, odometry)
    stack.call("simulator/resume")
    stack.wait_for("simulator", "waiting for torques")
    assert seconds(odometry[-1].header.stamp) == 0
    change(Transition.TRANSITION_ACTIVATE)
    assert run_for(stack, odometry, 0.5)[-1, 2] > 1.1


def test_a_running_motion_is_paused_resumed_and_switched(stack, odometry):
    reset(stack, odometry)
    assert stack.set("reference", "motion", "walk").successful
    run_for(stack, odometry, 2.0)
    assert stack.call("reference/pause").success
    stopped = run_for(stack, odometry, 3.0)
    assert np.ptp(stopped[-40:, 0]) < 0.03
    assert stack.call("reference/play").success
    assert run_for(stack, odometry, 3.0)[-1, 0] > stopped[-1, 0] + 0.3
