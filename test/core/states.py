"""Random states of the planning model, and finite differences over them."""

from dataclasses import asdict

import mujoco
import numpy as np

from zmptrack_ros.dynamics.bodies import WORK
from zmptrack_ros.dynamics.constraints import SOFTNESS, Softness
from zmptrack_ros.dynamics.knot import KNOT
from zmptrack_ros.dynamics.step import accelerate
from zmptrack_ros.numerics.jit import record


def knot_at(robot, qpos, qvel, control, duration=0.01, time=0.07):
    knot = record(KNOT, time=time, duration=duration, span=duration)
    knot.qpos[: len(qpos)], knot.qvel[: len(qvel)], knot.control[: len(control)] = qpos, qvel, control
    accelerate(robot.tree, record(SOFTNESS, **asdict(Softness())), knot, record(WORK))
    return knot


def random_state(robot, seed, clearance, spread=0.25, inverted=False):
    """A state whose lowest support sphere is `clearance` above the floor."""
    rng, model = np.random.default_rng(seed), robot.model
    qpos = model.qpos0.copy()
    qpos[:2] = rng.uniform(-3, 3, 2)
    turn = np.r_[0, 0, 0, np.pi * inverted, 0, 0, np.zeros(model.nv - 6)]
    mujoco.mj_integratePos(model, qpos, turn + spread * rng.uniform(-1, 1, model.nv), 1.0)
    qvel, control = rng.normal(size=model.nv) * 2 * spread, rng.uniform(-0.5, 0.5, model.nv - 6)
    qpos[2] += clearance - knot_at(robot, qpos, qvel, control).contact_point[: robot.tree.contact_count, 2].min()
    return qpos, qvel, control


def columns(robot):
    """Where δq, δv and δu lie in a kernel's derivatives."""
    nv = robot.model.nv
    stride = (nv + 4) & ~3
    return np.r_[0:nv, stride : stride + nv, 2 * stride : 2 * stride + nv - 6]


def finite_differences(robot, state, measure, step=1e-6):
    qpos, qvel, control = state
    nv = robot.model.nv

    def at(change):
        moved = qpos.copy()
        mujoco.mj_integratePos(robot.model, moved, change[:nv], 1.0)
        return np.array(measure(knot_at(robot, moved, qvel + change[nv : 2 * nv], control + change[2 * nv :])))

    return np.array([(at(change) - at(-change)) / (2 * step) for change in step * np.eye(3 * nv - 6)]).T
