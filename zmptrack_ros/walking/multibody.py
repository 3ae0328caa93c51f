"""The whole robot's momentum, and the ZMP that a sequence of postures asks for."""

import mujoco
import numpy as np

from zmptrack_ros.arrays import Floats


def momentum(model: mujoco.MjModel, data: mujoco.MjData, qpos: Floats, qvel: Floats) -> Floats:
    """Three rows: the centre of mass, its velocity, and the angular momentum about it per unit mass.

    `data` is left with the state's kinematics and velocities.
    """
    data.qpos, data.qvel, root = qpos, qvel, model.jnt_bodyid[0]
    mujoco.mj_kinematics(model, data)
    mujoco.mj_comPos(model, data)
    mujoco.mj_comVel(model, data)
    mujoco.mj_subtreeVel(model, data)
    spin = data.subtree_angmom[root] / model.body_subtreemass[root]
    return np.array([data.subtree_com[root], data.subtree_linvel[root], spin])


def velocities(model: mujoco.MjModel, qpos: Floats, dt: float) -> Floats:
    """qvel by central differences. The first and last postures are at rest."""
    qvel = np.zeros((len(qpos), model.nv))
    for frame in range(1, len(qpos) - 1):
        mujoco.mj_differentiatePos(model, qvel[frame], 2 * dt, qpos[frame - 1], qpos[frame + 1])
    return qvel


def acceleration(values: Floats, dt: float) -> Floats:
    """Second differences of a motion from rest to rest."""
    return np.diff(values, 2, axis=0, prepend=values[:1], append=values[-1:]) / dt**2


def ground_moments(model: mujoco.MjModel, qpos: Floats, floor: Floats, dt: float) -> tuple[Floats, Floats]:
    """For postures `dt` apart: the ZMP's x and y times the load, and that load, as a share of the weight.

    The ZMP is taken at the heights `floor`. Unlike the ZMP, the product stays finite in flight.
    """
    data, gravity = mujoco.MjData(model), -model.opt.gravity[2]
    states = zip(qpos, velocities(model, qpos, dt), strict=True)
    com, _, spin = np.array([momentum(model, data, *state) for state in states]).transpose(1, 0, 2)
    force, torque = acceleration(com, dt) / gravity + (0, 0, 1), np.gradient(spin, dt, axis=0) / gravity
    tipping = (com[:, 2] - floor)[:, None] * force[:, :2] + torque[:, 1::-1] * (1, -1)
    return com[:, :2] * force[:, 2:] - tipping, force[:, 2:]
