from itertools import islice

import numpy as np
import pytest

from zmptrack_ros.control.controller import PERIOD, Controller
from zmptrack_ros.evaluation.metrics import measure
from zmptrack_ros.evaluation.trial import drive, perturbed_start, run_trial
from zmptrack_ros.motion.synthetic.builtins import BUILTINS
from zmptrack_ros.planners.riccati import sweep_back
from zmptrack_ros.planners.rollout import roll_out
from zmptrack_ros.reference.load import load_reference
from zmptrack_ros.sim.plant import Plant
from zmptrack_ros.task.task import Task


@pytest.fixture(scope="module")
def walk(robot):
    return load_reference("walk", robot)


@pytest.fixture
def standing(robot, walk):
    plant, controller = Plant(robot), Controller(robot)
    plant.reset(*perturbed_start(walk, 0))
    controller.follow(walk.frames[:2], 0.0)
    controller.reset(0.0, plant.qpos, plant.qvel)
    return plant, controller


@pytest.mark.parametrize("motion", BUILTINS)
def test_a_built_in_motion_is_completed_without_skating(robot, motion):
    reference = load_reference(motion, robot)
    metrics = measure(robot, reference, run_trial(Plant(robot), Controller(robot), reference, seed=1))
    walking = motion in ("walk", "stop_and_go")
    assert metrics.completed
    assert metrics.local_rmse_cm <= (5 if walking else 7)
    assert metrics.slip_rms_cm_s <= (5 if walking else 15)
    assert metrics.torque_change_rms < 0.15
    assert metrics.solver_failure_rate < 0.1


def test_a_seed_reproduces_a_run_whatever_the_controller_did_before(robot, walk):
    plant, controller = Plant(robot), Controller(robot)
    first, other, again = (run_trial(plant, controller, walk, seed, False, 0.3 - walk.duration) for seed in (3, 4, 3))
    np.testing.assert_array_equal(first.ctrl, again.ctrl)
    assert not np.allclose(first.ctrl, other.ctrl)


def test_the_sweep_predicts_how_the_cost_falls_with_a_small_step(robot, standing):
    plant, controller = standing
    planner, step = controller.planner, 0.01
    planner.begin(0.0, plant.qpos, plant.qvel + 0.05, np.zeros(21), controller._frames, 0.0)
    promise = sweep_back(planner.problem, planner.sweep, planner.plan, 100.0)
    fall = planner.cost - roll_out(planner.problem, planner.plan, step, False, np.inf, planner.spare)
    assert fall == pytest.approx(2 * step * promise, rel=0.15)


def test_with_no_time_to_replan_the_shifted_plan_holds_the_robot_up(standing):
    plant, controller = standing
    height = plant.qpos[2]
    for _ in range(round(0.25 / PERIOD)):
        assert not controller.replan(plant.time, plant.qpos, plant.qvel, deadline=0.0)
        plant.step(controller.torque(plant.time, plant.qpos, plant.qvel))
    assert plant.qpos[2] == pytest.approx(height, abs=0.03)


def test_a_new_weight_acts_on_the_next_tick(standing):
    plant, controller = standing
    before = controller.update(0.0, plant.qpos, plant.qvel)[0]
    controller.retune(Task().with_weights({"control": 1e5}))
    after = controller.update(0.0, plant.qpos, plant.qvel)[0]
    assert np.abs(after).sum() < 0.75 * np.abs(before).sum()


def test_torques_stay_finite_and_within_their_limits_from_a_wild_state(robot, standing):
    plant, controller = standing
    random = np.random.default_rng(0)
    for tick in range(20):
        torque = controller.update(tick * PERIOD, plant.qpos, 10.0 ** (tick / 3) * random.normal(size=27))[0]
        assert np.all(np.abs(torque) <= robot.torque_limits)


def test_the_robot_stands_still_once_the_reference_has_ended(standing):
    plant, controller = standing
    steps = list(islice(drive(plant, controller), round(6 / plant.timestep)))
    late = steps[len(steps) // 2 :]
    assert not any(step.touch.is_fall(hands=False) for step in steps)
    assert np.ptp([step.qpos[:3] for step in late], axis=0).max() < 0.02
    assert np.abs(np.diff([step.ctrl for step in late], axis=0)).max() < 0.02
