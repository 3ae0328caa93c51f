import mujoco
import numpy as np
import pytest

from zmptrack_ros.evaluation.case import Body, Case
from zmptrack_ros.evaluation.study import Row
from zmptrack_ros.sim.disturbance import Disturbance, DisturbedPlant


def started(robot, qpos, seed=0, **disturbance):
    plant = DisturbedPlant(robot, Disturbance(**disturbance), (0.01, 0.05), seed)
    plant.reset(qpos, np.zeros(robot.model.nv))
    return plant


def aloft(robot, yaw=0.0):
    return np.r_[0, 0, 9, np.cos(yaw / 2), 0, 0, np.sin(yaw / 2), robot.model.qpos0[7:]]


def velocity_after(plant, steps):
    for _ in range(steps):
        plant.step(np.zeros(plant.model.nu))
    mujoco.mj_forward(plant.model, plant.data)
    mujoco.mj_subtreeVel(plant.model, plant.data)
    return plant.data.subtree_linvel[1, :2].copy()


def test_a_push_gives_its_impulse_from_the_robots_side_to_the_heavier_robot(robot):
    mass = robot.model.body_mass.sum()
    plant = started(robot, aloft(robot, yaw=np.pi / 2), push=50, push_towards=90, mass=1.2)
    np.testing.assert_allclose(1.2 * mass * velocity_after(plant, 40), [-50, 0], atol=1.5)
    assert robot.model.body_mass.sum() == mass


def test_the_seed_draws_an_open_direction(robot):
    first, again, second = (velocity_after(started(robot, aloft(robot), seed, push=20), 40) for seed in (0, 0, 1))
    assert np.array_equal(first, again) and np.linalg.norm(first - second) > 0.05


def test_a_torque_acts_after_the_delay(robot):
    plant, acting = started(robot, aloft(robot), delay=0.01), []
    for share in (0.1, 0.2, 0.3, 0.4, 0.5):
        plant.step(share * robot.torque_limits)
        acting.append(plant.ctrl[0])
    assert acting == pytest.approx([0.1, 0.1, 0.1, 0.2, 0.3])


def test_friction_reaches_the_plants_contacts_but_not_the_planner(robot, stand):
    plant, controller = Case(Body(robot.mjcf, robot.description), stand, Row(friction=0.5)).set_up(0)
    plant.reset(stand.qpos[0], np.zeros(robot.model.nv))
    velocity_after(plant, 10)
    assert set(plant.data.contact.friction[:, 0]) == {0.5}
    assert controller.planner.problem.tree.contact_friction[0] == robot.tree.contact_friction[0] != 0.5


def test_noise_reaches_the_torques(robot, stand):
    exact, noisy = (Case(Body(robot.mjcf, robot.description), stand, Row(noise=n)).run(0)[0] for n in (None, 2))
    assert noisy.success and noisy.torque_change_rms > exact.torque_change_rms
