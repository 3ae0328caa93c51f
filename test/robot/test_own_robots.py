import re

import mujoco
import numpy as np
import pytest
from bipeds import biped_urdf

from zmptrack_ros.api import Tracker
from zmptrack_ros.cli.commands.robot import init
from zmptrack_ros.errors import InputError
from zmptrack_ros.reference.feasibility import speed_limits
from zmptrack_ros.robot.description_file import description_text, read_description
from zmptrack_ros.robot.draft import draft_description
from zmptrack_ros.robot.keypoints import INDEX, both
from zmptrack_ros.robot.model_file import MODELS
from zmptrack_ros.robot.robot import load_robot
from zmptrack_ros.robot.survey import survey

MJCF, YAML = ((MODELS / f"humanoid.{suffix}").read_text(encoding="utf-8") for suffix in ("xml", "yaml"))


def rest(robot):
    return survey(robot, robot.model.qpos0).keypoints[0]


def refusal(source):
    with pytest.raises(InputError) as caught:
        load_robot(source)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("seed", range(8))
def test_a_random_urdf_is_understood_from_its_shape_alone(seed, tmp_path):
    roles = biped_urdf(tmp_path, seed, foot=("box", "mesh")[seed % 2])[1]
    robot = load_robot(tmp_path)
    points, data = rest(robot), mujoco.MjData(robot.model)
    mujoco.mj_kinematics(robot.model, data)
    for part in ("hip", "knee", "shoulder", "elbow"):
        np.testing.assert_allclose(points[INDEX[f"left_{part}"]], data.joint(roles[part]).xanchor, atol=1e-6)
    heels, toes = points[both("heel")], points[both("toe")]
    assert np.abs([heels[:, 2], toes[:, 2]]).max() < 0.001
    assert (toes - heels)[:, 0] == pytest.approx(0.19, abs=0.031)
    assert np.diff(robot.tree.patch_start).tolist() == [4, 4, 1, 1]
    assert robot.torque_limits[robot.joint_names.index(roles["knee"])] == 140
    assert (speed_limits(robot) == 25).all()


def test_a_urdf_robot_walks_at_the_first_try(tmp_path):
    assert Tracker("walk", biped_urdf(tmp_path)[0], window=(1.5, 3.0)).run().summary["completed_rate"] == 1


def test_too_many_joints_are_refused_until_a_draft_locks_the_fingers(tmp_path, capsys):
    path, roles = biped_urdf(tmp_path, fingers=8)
    assert "36 joints" in refusal(path)
    init(path)
    assert "locked" in capsys.readouterr().out
    robot = load_robot(path.with_suffix(".yaml"))
    assert len(robot.joint_names) == 19
    assert roles["neck"] not in robot.joint_names


def test_a_draft_never_replaces_a_description_unasked(tmp_path):
    path = biped_urdf(tmp_path)[0]
    path.with_suffix(".yaml").write_text("mine")
    with pytest.raises(InputError, match="--force"):
        init(path)
    assert path.with_suffix(".yaml").read_text() == "mine"


def test_a_mimic_joint_is_refused_by_name(tmp_path):
    path = biped_urdf(tmp_path)[0]
    path.write_text(re.sub('(<joint name="j2"[^>]*>)', r'\1<mimic joint="j1"/>', path.read_text()))
    assert "joint 'j2', which is coupled" in refusal(path)


def test_a_missing_collision_mesh_is_named(tmp_path):
    path = biped_urdf(tmp_path, foot="mesh")[0]
    (tmp_path / "meshes" / "foot.obj").unlink()
    assert "package://biped/meshes/foot.obj" in refusal(path)


def test_the_draft_of_our_humanoid_is_its_description(robot, tmp_path):
    (tmp_path / "a.xml").write_text(MJCF)
    (tmp_path / "a.yaml").write_text(description_text(draft_description(robot.model)))
    assert np.abs(rest(load_robot(tmp_path / "a.xml")) - rest(robot)).max() < 0.01


def test_odd_names_survive_the_description_file(robot, tmp_path):
    description = read_description(MODELS / "g1.yaml")
    description.locked.extend(["no", "007", "a: b", "*", "#ü", "x, y]"])
    (tmp_path / "a.yaml").write_text(description_text(description), encoding="utf-8")
    assert read_description(tmp_path / "a.yaml") == description


def test_a_description_changes_armature_and_torque_limits(tmp_path):
    (tmp_path / "a.xml").write_text(MJCF)
    (tmp_path / "a.yaml").write_text(YAML + 'armature: {"*": 0.02, knee_left: 0.05}\ntorque_limits: {"knee*": 60}')
    robot = load_robot(tmp_path)
    knee = robot.joint_names.index("knee_left")
    assert robot.model.dof_armature[[6, 6 + knee]].tolist() == [0.02, 0.05]
    assert robot.torque_limits[[0, knee]].tolist() == [40, 60]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('<freejoint name="root"/>', "", "free joint"),
        ('name="elbow_left" axis', 'name="elbow_left" type="slide" axis', "'elbow_left', which is not a hinge"),
        ('name="hamstring_left"', 'name="hamstring_left" stiffness="5"', "tendon 'hamstring_left'"),
        ('<body name="head"', '<body name="head" gravcomp="1"', "gravity compensation"),
        ("<option ", '<option viscosity="0.1" ', "fluid forces"),
        ("<contact>", '<equality><weld name="tie" body1="head"/></equality><contact>', "equality constraint tie"),
        ("<actuator>", '<actuator><general name="lag" joint="knee_left" dyntype="filter"/>', "actuator 'lag'"),
        ('<motor ctrlrange="-1 1"/>', "", "'abdomen_z' has no torque limit"),
        ('pos="0 0 1.282"', 'pos="0 0 1.282" euler="0 0 90"', "facing +x"),
        ("</mujoco>", "", "XML"),
        (MJCF, "hello", "neither an MJCF nor a URDF"),
    ],
    ids=lambda value: value[:20],
)
def test_a_model_that_the_planner_cannot_follow_is_refused_by_name(old, new, cause, tmp_path):
    assert old in MJCF
    (tmp_path / "a.xml").write_text(MJCF.replace(old, new))
    assert cause in refusal(tmp_path / "a.xml")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("knee_left", "knee_lift", "left_knee (joint 'knee_lift')"),
        ("left_knee:", "left_kne:", "did you mean 'left_knee'"),
        ("  head: {body: head}\n", "", "no entry for head"),
        ("[0.14, 0, -0.027]", "[0.14, 0]", "left_toe should be"),
        ("[0.14, 0, -0.027]", "[0.14, 0, 0.1]", "left_toe is 12.7 cm from the sole"),
        ("{joint: hip_y_left}", "{joint: hip_y_right}", "left_hip is not to the left"),
        ("left_foot: [foot_left]", "left_foot: [foot_left, shin_left]", "fixed to each other"),
        ("pelvis: pelvis", "pelvis: pelvis\nlocked: [finger*]", "names no joint"),
        ("pelvis: pelvis", "pelvis: pelvis\narmature: {knee_left: lots}", "should be a number"),
        ("pelvis: pelvis", "pelvis: [", "not YAML"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_description_is_refused_with_its_cause(old, new, cause, tmp_path):
    (tmp_path / "a.xml").write_text(MJCF)
    (tmp_path / "a.yaml").write_text(YAML.replace(old, new))
    assert cause in refusal(tmp_path / "a.xml")
