import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from states import columns, finite_differences, knot_at, random_state

from zmptrack_ros.dynamics.bodies import WORK
from zmptrack_ros.dynamics.derivatives import differentiate
from zmptrack_ros.errors import InputError
from zmptrack_ros.numerics.jit import record
from zmptrack_ros.reference.reference import TARGET, as_targets
from zmptrack_ros.task.cost import COST, knot_cost
from zmptrack_ros.task.methods import METHODS
from zmptrack_ros.task.stage import STAGE
from zmptrack_ros.task.task import Task
from zmptrack_ros.task.term import Reach

TERMS = {term.name: term for task in METHODS.values() for term in task.terms}
# (clearance, spread, inverted): standing, sunk to the shins, on a toe, upside down.
POSES = [(-0.002, 0.03, False), (-0.12, 0.3, False), (0.004, 0.3, False), (0.01, 0.5, True)]


class Probe:
    """One term at one knot, with a random target."""

    def __init__(self, robot, term, seed):
        random = np.random.default_rng(seed)
        self.robot, self.cost, self.stage = robot, record(COST), record(STAGE, start_yaw=0.4)
        self.target = as_targets(0.3 * random.normal(size=(1, TARGET.itemsize // 8)))[0]
        self.target.rotation /= np.linalg.norm(self.target.rotation)
        self.target.hands = 0
        self.stage.neighbours = random.uniform(-1, 1, self.stage.neighbours.shape)
        Task((replace(term, weight=1.0),), safe_margin=0.2).write(self.cost, self.stage)

    def total(self, knot, linearise=False):
        self.stage.linearise = linearise
        if linearise:
            differentiate(self.robot.tree, knot, record(WORK), self.stage.slopes)
        return knot_cost(self.robot.tree, self.cost, knot, self.target, self.stage, 1.0, False)

    def rows(self, knot, linearise=False):
        self.total(knot, linearise)
        return self.stage.value[: self.stage.count].copy()

    def jacobian(self, knot, reach):
        count = len(self.rows(knot, linearise=True))
        found = np.zeros((count, self.stage.jacobian.shape[1]))
        if reach == Reach.ENTRY:
            found[range(count), self.stage.entry[:count]] = self.stage.entry_scale[:count]
        else:
            found[:, : self.stage.columns] = self.stage.jacobian[:count, : self.stage.columns]
        return found[:, columns(self.robot)]


@pytest.mark.parametrize("name", TERMS)
def test_a_residuals_jacobian_and_hessian_match_finite_differences(robot, name):
    largest = 0.0
    for seed, pose in enumerate(POSES):
        probe, state = Probe(robot, replace(TERMS[name], knee=np.inf), seed), random_state(robot, seed, *pose)
        found = probe.jacobian(knot_at(robot, *state), TERMS[name].reach)
        hessian = probe.cost.hessian[np.ix_(columns(robot), columns(robot))]
        expected = finite_differences(robot, state, probe.rows).reshape(found.shape)
        scale = np.abs(expected).max(initial=0)
        np.testing.assert_allclose(found, expected, atol=2e-4 * scale + 1e-7)
        np.testing.assert_allclose(np.tril(hessian), np.tril(expected.T @ expected), atol=2e-3 * scale**2 + 1e-7)
        largest = max(largest, scale)
    assert largest > 1e-2, "no pose made the term act"


@pytest.mark.parametrize("name", TERMS)
def test_a_terms_gradient_through_its_norm_matches_finite_differences(robot, name):
    for seed, pose in enumerate(POSES[:2]):
        probe, state = Probe(robot, TERMS[name], seed), random_state(robot, seed, *pose)
        probe.total(knot_at(robot, *state), linearise=True)
        found = 2 * probe.cost.gradient[0, columns(robot)]
        expected = finite_differences(robot, state, probe.total)
        np.testing.assert_allclose(found, expected, atol=5e-4 * np.abs(expected).max() + 1e-6)


@pytest.mark.parametrize("weights", [{"slip": -1}, {"slip": np.nan}, {"slip": "3"}, {"slip": True}, {"slide": 1}])
def test_a_bad_weight_is_refused_by_name(weights):
    with pytest.raises(InputError, match=next(iter(weights))):
        Task().with_weights(weights)


def test_the_manual_has_a_row_for_each_term_and_no_other():
    manual = (Path(__file__).parents[2] / "docs/formulation.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| `(\w+)` \|", manual, re.MULTILINE) == list(Task().weights)
