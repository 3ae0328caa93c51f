import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from zmptrack_ros.motion.readers.bvh import read_bvh
from zmptrack_ros.motion.synthetic.builtins import BUILTINS
from zmptrack_ros.reference.build import build_reference
from zmptrack_ros.reference.feasibility import find_warnings
from zmptrack_ros.reference.load import load_reference
from zmptrack_ros.reference.reference import as_rows
from zmptrack_ros.robot.keypoints import INDEX, both
from zmptrack_ros.robot.morphology import reshape
from zmptrack_ros.robot.survey import survey


@pytest.fixture
def stored(zmptrack, tmp_path):
    assert zmptrack("reference", "walk", "--window", "2:3", "--out", "walk.npz")[0] == 0
    return tmp_path / "walk.npz"


@pytest.fixture
def run(walked, tmp_path):
    walked.save(tmp_path / "run.npz")
    return tmp_path / "run.npz"


def test_a_stored_reference_comes_back_exactly(stored, robot):
    built, read = load_reference("walk", robot, (2, 3)), load_reference(stored, robot)
    assert np.array_equal(as_rows(read.frames), as_rows(built.frames))
    assert np.array_equal(read.qpos, built.qpos)
    assert (read.name, read.start, read.end) == (built.name, built.start, built.end)
    assert load_reference(stored, robot, hands=True).hands


def test_a_stored_reference_is_rebuilt_for_another_robot_or_window(stored, robot):
    other = reshape(robot, "long_legs")
    assert np.array_equal(load_reference(stored, other).qpos, load_reference("walk", other, (2, 3)).qpos)
    assert np.array_equal(load_reference(stored, robot, (0, 0.5)).qpos, load_reference("walk", robot, (2, 2.5)).qpos)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 2}, "version 2"),
        ({"qpos": np.zeros((5, 3))}, "qpos should hold"),
        ({"span": (0, 99)}, "does not lie within"),
        ({"target_spin": np.array([{}])}, "plain array"),
    ],
)
def test_a_damaged_or_newer_reference_is_refused(change, cause, stored, zmptrack):
    np.savez("bad.npz", **dict(np.load(stored)) | change)
    code, _, error = zmptrack("reference", "bad.npz")
    assert code == 2
    assert cause in error


def test_an_input_is_never_overwritten(stored, zmptrack):
    before = stored.read_bytes()
    assert zmptrack("reference", stored, "--out", stored)[0] == 2
    assert stored.read_bytes() == before


def test_the_findings_name_the_supports_and_the_preview_shows_something(zmptrack):
    found = json.loads(zmptrack("reference", "cartwheel", "--json", "--preview", "a.png")[1])
    assert found["hands"]
    assert 0 < found["contact_share"]["left_hand"] < found["contact_share"]["left_foot"]
    assert len(Image.open("a.png").getcolors(2**24)) > 100


@pytest.mark.parametrize("name", ["walk", "run", "stop_and_go"])
def test_ordinary_motions_draw_no_warning(name, robot):
    assert find_warnings(load_reference(name, robot), robot) == []


def _hurried(clip):
    return replace(clip, fps=4 * clip.fps)


def _hoisted(clip):
    lift = np.interp(np.arange(len(clip.positions)) / clip.fps, [1, 1.5, 3.5, 4], [0, 0.4, 0.4, 0])
    return replace(clip, positions=clip.positions + np.outer(lift, (0, 0, 1))[:, None])


def _seated(clip):
    pose, legs = clip.positions[0].copy(), [*both("knee"), *both("heel"), *both("toe")]
    thigh = pose[both("hip"), 2].mean() - pose[both("knee"), 2].mean()
    seated = pose - (thigh, 0, thigh)
    seated[legs] = pose[legs]
    share = np.interp(np.arange(400), [0, 100, 300, 400], [0, 1, 1, 0])[:, None, None]
    return replace(clip, positions=pose + share * (seated - pose))


@pytest.mark.parametrize(
    ("spoil", "warning"),
    [(_hurried, "it runs at"), (_hoisted, "hangs or stands"), (_seated, "sits or leans")],
)
def test_what_the_robot_cannot_do_is_warned_of(spoil, warning, robot):
    assert any(warning in text for text in find_warnings(build_reference(spoil(BUILTINS["walk"]()), robot), robot))


def test_a_joint_that_is_too_slow_is_named(robot):
    slow = replace(robot, description=replace(robot.description, speed_limits={"knee_left": 2}))
    (warning,) = load_reference("walk", slow).notes
    assert "rad/s of knee_left, whose limit is 2" in warning


def test_a_csv_holds_the_states_of_the_run(run, walked, zmptrack):
    assert zmptrack("export", run, "a.csv", "--fps", 50)[0] == 0
    rows, qpos = np.loadtxt("a.csv", delimiter=","), walked.recording.qpos[::4]
    np.testing.assert_allclose(rows[:, [0, 1, 2, 6, 3, 4, 5, *range(7, 28)]], qpos, atol=1e-6)


def test_a_bvh_has_the_robots_joints_where_they_were_and_loads_again(run, walked, robot, zmptrack, tmp_path):
    assert zmptrack("export", run, "a.bvh", "--fps", 50)[0] == 0
    skeleton, points = read_bvh(tmp_path / "a.bvh"), survey(robot, walked.recording.qpos[::4]).keypoints
    poses = skeleton.world_poses(range(len(skeleton.names)))
    for bone, keypoint in (("LeftLeg", "left_knee"), ("RightToeBase", "right_toe"), ("LeftForeArm", "left_elbow")):
        found = poses[skeleton.names.index(bone)][1][:, [2, 0, 1]] / 100
        np.testing.assert_allclose(found, points[:, INDEX[keypoint]], atol=1e-5)
    assert json.loads(zmptrack("reference", "a.bvh", "--json")[1])["up"] == ["y"]


def test_a_fall_is_exported_only_on_purpose(run, zmptrack):
    np.savez("fell.npz", **dict(np.load(run)) | {"failed": True})
    code, _, error = zmptrack("export", "fell.npz", "a.csv")
    assert (code, "--window" in error) == (2, True)
    assert zmptrack("export", "fell.npz", "a.csv", "--window", "0:1")[0] == 0
    assert len(np.loadtxt("a.csv", delimiter=",")) == 31


def test_runs_and_references_are_not_taken_for_each_other(run, stored, zmptrack):
    assert "not a run" in zmptrack("export", stored, "a.csv")[2]
    assert "zmptrack export" in zmptrack("reference", run)[2]
