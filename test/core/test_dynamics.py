import copy

import mujoco
import numpy as np
import pytest
from states import columns, finite_differences, knot_at, random_state

from zmptrack_ros.dynamics.bodies import WORK
from zmptrack_ros.dynamics.derivatives import differentiate
from zmptrack_ros.dynamics.knot import SLOPES
from zmptrack_ros.dynamics.step import advance
from zmptrack_ros.numerics.jit import record


@pytest.mark.parametrize("seed", range(5))
def test_a_step_in_flight_is_mujocos(robot, seed):
    model = copy.copy(robot.model)
    model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONSTRAINT
    data = mujoco.MjData(model)
    qpos, qvel, control = random_state(robot, seed, clearance=1.0)
    qpos[7:] = np.clip(qpos[7:], model.jnt_range[1:, 0] + 0.01, model.jnt_range[1:, 1] - 0.01)
    data.qpos, data.qvel, data.ctrl = qpos, 5 * qvel, control
    knot = knot_at(robot, qpos, 5 * qvel, control, model.opt.timestep, time=0.0)
    advance(robot.tree, knot, knot)
    mujoco.mj_step(model, data)
    np.testing.assert_allclose(knot.qvel[: model.nv], data.qvel, atol=1e-9)
    np.testing.assert_allclose(knot.qpos[: model.nq], data.qpos, atol=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_the_acceleration_in_contact_satisfies_the_equations_of_motion(robot, seed):
    qpos, qvel, control = random_state(robot, seed, clearance=-0.005, spread=0.03)
    knot = knot_at(robot, qpos, qvel, control)
    data, needed = mujoco.MjData(robot.model), np.zeros(robot.model.nv)
    data.qpos, data.qvel = qpos, qvel
    mujoco.mj_forward(robot.model, data)
    data.qacc = knot.acceleration[: robot.model.nv]
    mujoco.mj_rne(robot.model, data, 1, needed)
    assert knot.ground_wrench[5] > 50
    np.testing.assert_allclose(knot.screw[:6] @ knot.ground_wrench, needed[:6], atol=1e-7)


@pytest.mark.parametrize(("clearance", "spread"), [(1.0, 0.8), (0.0, 0.05), (-0.01, 0.3), (0.015, 0.3)])
@pytest.mark.parametrize("seed", range(3))
def test_derivatives_match_finite_differences(robot, seed, clearance, spread):
    state, slopes, nv = random_state(robot, seed, clearance, spread), record(SLOPES), robot.model.nv
    differentiate(robot.tree, knot_at(robot, *state), record(WORK), slopes)
    expected = finite_differences(robot, state, lambda knot: knot.acceleration[:nv])
    error = np.abs(slopes.acceleration[:nv, columns(robot)] - expected).max(axis=0)
    assert np.all(error < 1e-4 * (np.abs(expected).max(axis=0) + 10))
