"""A trial, written as the stack would publish it, must read back to the same figures."""

import json
from dataclasses import replace

import mujoco
import numpy as np
import pytest
from rosbags.interfaces import Nodetype
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from zmptrack_ros.cli.main import main
from zmptrack_ros.control.controller import PERIOD
from zmptrack_ros.control.reading import sensor_bodies, to_sensor_frames
from zmptrack_ros.errors import InputError
from zmptrack_ros.evaluation.bag import read_bag
from zmptrack_ros.evaluation.metrics import measure
from zmptrack_ros.reference.channels import Channels
from zmptrack_ros.reference.reference import as_rows
from zmptrack_ros.robot.description import SUPPORTS

STORE = get_typestore(Stores.ROS2_JAZZY)
START = 1000.0  # s


def build(kind, values):
    """A message from nested dictionaries. What they leave out is zero or empty."""

    def field(form, detail, value):
        if form == Nodetype.NAME:
            return build(detail, value or {})
        if form == Nodetype.BASE:
            return value if value is not None else "" if detail[0] == "string" else 0
        (inner, inner_detail), length = detail
        if inner == Nodetype.BASE and inner_detail[0] != "string":
            return np.zeros(length) if value is None else np.array(value, dtype=float)
        return [field(inner, inner_detail, item) for item in value or []]

    return STORE.types[kind](**{name: field(*form, values.get(name)) for name, form in STORE.fielddefs[kind][1]})


def stamped(time, **fields):
    return {"header": {"stamp": dict(zip(("sec", "nanosec"), divmod(round(time * 1e9), 10**9), strict=True))}, **fields}


def named(names, values):
    return dict(zip(names, values, strict=True))


def messages(robot, reference, recording, row):
    time, qpos, qvel, data = (
        START + recording.time[row],
        recording.qpos[row],
        recording.qvel[row],
        mujoco.MjData(robot.model),
    )
    data.qpos = qpos
    mujoco.mj_kinematics(robot.model, data)
    joints = stamped(time, name=robot.joint_names[::-1], position=qpos[:6:-1], velocity=qvel[:5:-1])
    yield "joint_states", "sensor_msgs/msg/JointState", joints
    pose = {"position": named("xyz", qpos[:3]), "orientation": named("wxyz", qpos[3:7])}
    twist = {"linear": named("xyz", qvel[:3] @ data.xmat[1].reshape(3, 3)), "angular": named("xyz", qvel[3:6])}
    yield "odom", "nav_msgs/msg/Odometry", stamped(time, pose={"pose": pose}, twist={"twist": twist})
    for support, wrench in named(
        SUPPORTS, to_sensor_frames(data, sensor_bodies(robot), recording.wrenches[row])
    ).items():
        parts = {"torque": named("xyz", wrench[:3]), "force": named("xyz", wrench[3:])}
        yield f"wrench/{support}", "geometry_msgs/msg/WrenchStamped", stamped(time + PERIOD, wrench=parts)
    torques = {
        "layout": {"dim": [{"label": str(round(time * 1e9))}]},
        "data": recording.ctrl[row] * robot.torque_limits,
    }
    yield "torques", "std_msgs/msg/Float64MultiArray", torques
    yield "solve_time", "std_msgs/msg/Float64", {"data": recording.solve_time[row]}
    if row % 40 == 0:
        channels = Channels(robot)
        points = [
            {"positions": one} for one in channels.pack(as_rows(reference.at(row * PERIOD + np.arange(30) / 100)))
        ]
        yield (
            "reference",
            "trajectory_msgs/msg/JointTrajectory",
            stamped(time, joint_names=channels.names, points=points),
        )
        counts = [{"key": "ticks", "value": str(row)}, {"key": "solver_failures", "value": str(row // 10)}]
        yield "diagnostics", "diagnostic_msgs/msg/DiagnosticArray", {"status": [{"values": counts}]}


def write_bag(folder, robot, reference, recording, rows, prefix="/", without="", storage=StoragePlugin.MCAP):
    with Writer(folder, version=9, storage_plugin=storage) as writer:
        connections = {}
        for order, row in enumerate(rows, start=1):
            for topic, kind, values in messages(robot, reference, recording, row):
                if topic not in connections:
                    connections[topic] = writer.add_connection(prefix + topic, kind, typestore=STORE)
                if topic != without:
                    writer.write(connections[topic], order * 5_000_000, STORE.serialize_cdr(build(kind, values), kind))
    return folder


@pytest.fixture(scope="module")
def bag(tmp_path_factory, robot, short_run, ran):
    return write_bag(tmp_path_factory.mktemp("bags") / "run", robot, short_run, ran, range(len(ran.time)))


def test_a_bag_gives_the_trials_own_figures(robot, short_run, ran, bag):
    reference, recording = read_bag(bag, robot)
    assert reference.start <= short_run.start < short_run.end <= reference.end
    read, true = (
        measure(robot, reference, recording),
        measure(robot, replace(short_run, start=reference.start, end=reference.end), ran),
    )
    assert read.completed
    for name in ("local_rmse_cm", "slip_rms_cm_s", "zmp_margin_p10_cm", "progress_error_m_s", "torque_change_rms"):
        assert getattr(read, name) == pytest.approx(getattr(true, name), rel=0.01), name
    assert np.allclose(read.solve_ms, true.solve_ms)
    assert read.solver_failure_rate == pytest.approx(0.1, abs=0.005)


def test_the_command_prints_the_figures_and_plots(bag, tmp_path, capsys):
    with pytest.raises(SystemExit) as ended:
        main(["bag", str(next(bag.glob("*.mcap"))), "--json", "--plots", str(tmp_path / "plots.png")])
    assert ended.value.code == 0
    assert json.loads(capsys.readouterr().out)["completed_rate"] == 1
    assert (tmp_path / "plots.png").read_bytes().startswith(b"\x89PNG")


def test_a_fall_is_seen(robot, short_run, ran, tmp_path):
    sunk = replace(ran, qpos=ran.qpos - 0.5 * np.outer(ran.time > 0.1, np.eye(robot.model.nq)[2]))
    assert read_bag(write_bag(tmp_path / "bag", robot, short_run, sunk, range(50)), robot)[1].failed


def test_runs_between_resets_are_kept_apart_in_any_namespace(robot, short_run, ran, tmp_path):
    rows = [*range(120), *range(45)]
    bag = write_bag(tmp_path / "bag", robot, short_run, ran, rows, prefix="/left/", storage=StoragePlugin.SQLITE3)
    assert [len(read_bag(bag, robot, "left", run)[1].time) for run in (None, 1, 2)] == [119, 119, 44]
    for options, reason in (({}, "try --namespace /left/"), ({"namespace": "left", "run": 3}, "it holds 2")):
        with pytest.raises(InputError, match=reason):
            read_bag(bag, robot, **options)


def test_what_is_not_a_whole_bag_is_refused(robot, short_run, ran, bag, tmp_path):
    (tmp_path / "cut.mcap").write_bytes(next(bag.glob("*.mcap")).read_bytes()[:5000])
    write_bag(tmp_path / "partial", robot, short_run, ran, range(5), without="odom")
    for name, reason in {
        "none": "no such",
        "": "no metadata",
        "cut.mcap": "not a readable",
        "partial": "on odom",
    }.items():
        with pytest.raises(InputError, match=reason):
            read_bag(tmp_path / name, robot)
