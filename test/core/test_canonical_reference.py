from dataclasses import replace

import numpy as np
import pytest

from zmptrack_ros.motion.synthetic.builtins import BUILTINS
from zmptrack_ros.reference.build import build_reference
from zmptrack_ros.reference.reference import turned, yaw_between
from zmptrack_ros.robot.ik import solve_postures
from zmptrack_ros.robot.keypoints import EXTREMITIES
from zmptrack_ros.robot.survey import survey


@pytest.fixture(scope="module")
def clip():
    return BUILTINS["run"]()


@pytest.mark.parametrize("seed", range(3))
def test_ik_finds_the_postures_that_made_the_keypoints(robot, seed):
    random, ranges = np.random.default_rng(seed), robot.model.jnt_range[1:]
    qpos = np.tile(robot.model.qpos0, (100, 1))
    qpos[:, 2] += 0.3
    qpos[:, 7:] = np.outer(np.linspace(0.1, 0.4, 100), random.uniform(*ranges.T))
    for side in ("left", "right"):  # slack hamstrings
        hip, knee = (7 + robot.joint_names.index(f"{joint}_{side}") for joint in ("hip_y", "knee"))
        qpos[:, knee] = qpos[:, [hip, knee]].min(axis=1)
    goals = survey(robot, qpos).keypoints
    found = solve_postures(robot, goals)
    errors = np.abs(survey(robot, found).keypoints - goals).max(axis=(0, 2))
    assert errors[EXTREMITIES].max() < 0.01
    assert errors.max() < 0.05  # elbows give way to a neutral posture
    assert np.all((found[:, 7:] >= ranges[:, 0] - 1e-9) & (found[:, 7:] <= ranges[:, 1] + 1e-9))


def test_where_a_clip_lies_in_the_world_does_not_change_what_is_tracked(robot, clip):
    first = build_reference(clip, robot).frames
    moved = build_reference(replace(clip, positions=turned(clip.positions, 2.0) + np.array([5, -3, 0])), robot).frames
    np.testing.assert_allclose(yaw_between(moved.rotation, first.rotation), 2.0, atol=0.01)
    np.testing.assert_allclose(turned(moved.keypoints, -2.0), first.keypoints, atol=2e-3)
    np.testing.assert_allclose(turned(moved.intent, -2.0), first.intent, atol=0.02)


def test_a_giant_who_moves_at_the_same_froude_number_gives_the_same_reference(robot, clip):
    giant = replace(clip, positions=1.21 * clip.positions, fps=clip.fps / 1.1)
    first, second = build_reference(clip, robot), build_reference(giant, robot)
    assert second.end - second.start == pytest.approx(first.end - first.start, abs=0.02)
    times = np.linspace(0.2, 0.8, 50) * (first.end - first.start)
    expected, found = first.at(first.start + times), second.at(second.start + times)
    np.testing.assert_allclose(found.intent, expected.intent, atol=0.1)
    np.testing.assert_allclose(found.keypoints, expected.keypoints, atol=0.02)


def test_keeping_the_timing_keeps_the_clips_duration(robot, clip):
    reference = build_reference(clip, robot, keep_timing=True)
    assert reference.end - reference.start == pytest.approx(clip.duration, abs=0.02)
