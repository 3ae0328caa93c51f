import numpy as np
import pytest

from zmptrack_ros.control.methods import build_controller
from zmptrack_ros.evaluation.trial import perturbed_start
from zmptrack_ros.planners.gradient import find_gradient
from zmptrack_ros.planners.rollout import roll_out
from zmptrack_ros.task.methods import METHODS


def planning(robot, stand, planner, seed=0):
    """A planner whose plan has just been rolled out."""
    controller, state = build_controller(robot, planner=planner, seed=seed), perturbed_start(stand, 0)
    controller.follow(stand.frames, 0.0)
    controller.reset(0.0, *state)
    controller.planner.cost = np.inf
    assert controller.planner.offer(controller.planner.plan, keep_knots=True)
    return controller.planner


def test_the_gradient_matches_finite_differences_of_a_rollout(robot, stand):
    planner, random = planning(robot, stand, "gradient"), np.random.default_rng(0)
    find_gradient(planner.problem, planner.costate, planner.gradient)
    planner.plan.gain_index = np.arange(len(planner.plan.gain_index))
    free, found, expected = abs(planner.plan.control[: len(planner.step), :21]) < 0.999, [], []
    for _ in range(6):
        planner.step[:] = random.normal(size=planner.step.shape) * free
        more, less = (roll_out(planner.problem, planner.plan, s, False, np.inf, planner.spare) for s in (1e-6, -1e-6))
        found.append(2 * np.sum(planner.gradient * planner.step))
        expected.append((more - less) / 2e-6)
    np.testing.assert_allclose(found, expected, atol=0.01 * np.abs(expected).max())


@pytest.mark.parametrize("name", ["gradient", "sampling"])
def test_iterations_lower_the_cost_and_none_starts_after_the_deadline(robot, stand, name):
    planner = planning(robot, stand, name)
    costs = [planner.cost]
    assert not planner.improve(5, deadline=0.0) and planner.cost == costs[0]
    for _ in range(10):
        planner.cost = np.inf
        planner.offer(planner.plan, keep_knots=True)
        planner.improve(10)
        costs.append(planner.cost)
    assert np.all(np.diff(costs) < 1e-6 * costs[0]) and costs[-1] < 0.9 * costs[0]


def test_a_seed_reproduces_sampling(robot, stand):
    first, again, second = (planning(robot, stand, "sampling", seed).cost for seed in (1, 1, 2))
    assert first == again != second


def test_each_ablation_adds_terms_to_the_last_and_changes_no_weight():
    steps = [{name: w for name, w in METHODS[f"a{step}"].weights.items() if w}.items() for step in range(5)]
    assert steps[0] < steps[1] < steps[2] < steps[3] < steps[4] == METHODS["ours"].weights.items()
