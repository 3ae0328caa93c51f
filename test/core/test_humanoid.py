import numpy as np
import pytest

from zmptrack_ros.robot.robot import load_robot
from zmptrack_ros.robot.survey import survey


@pytest.fixture(scope="module")
def standard(shared):
    return load_robot(shared / "robots/mujoco_humanoid/humanoid.xml")


def test_ours_has_the_standard_humanoids_joints_and_strength(robot, standard):
    assert robot.joint_names == standard.joint_names
    assert len(robot.joint_names) == 21
    for name in ("torque_limit", "low", "high", "damping", "stiffness", "armature", "limit_bound"):
        np.testing.assert_allclose(robot.tree[name], standard.tree[name], atol=1e-5, err_msg=name)


def test_ours_has_the_standard_humanoids_masses_and_proportions(robot, standard):
    qpos = np.tile(robot.model.qpos0, (5, 1))
    qpos[:, 7:] = np.random.default_rng(0).uniform(-0.5, 0.5, (5, 21))
    np.testing.assert_allclose(robot.tree.mass, standard.tree.mass, atol=1e-3)
    for ours, theirs in zip(survey(robot, qpos), survey(standard, qpos), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-4)


def test_ours_has_the_standard_humanoids_feet(robot, standard):
    for name in ("contact_offset", "contact_radius", "contact_friction"):
        ours, theirs = (np.sort(each.tree[name], axis=0) for each in (robot, standard))
        np.testing.assert_allclose(ours, theirs, atol=1e-5, err_msg=name)
