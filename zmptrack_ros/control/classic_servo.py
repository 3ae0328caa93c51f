"""Joint servos, with the torques that the pattern and a wanted ZMP take as feedforward."""

import mujoco
import numpy as np

from zmptrack_ros.arrays import Bools, Floats
from zmptrack_ros.control.controller import PERIOD
from zmptrack_ros.walking.biped import Biped
from zmptrack_ros.walking.multibody import momentum
from zmptrack_ros.walking.poses import YAW, Z, heading

SATURATION = 0.12  # rad of error at which a servo gives its full torque, where the period allows such a gain
# The largest gains that stay well damped at the control period, per unit of a joint's own inertia.
STIFFEST, MOST_DAMPING = 0.15 / PERIOD**2, 0.35 / PERIOD
DAMPING_TIME = 0.03  # s


class Servos:
    def __init__(self, biped: Biped) -> None:
        self.biped, self.model, self.data = biped, biped.robot.model, mujoco.MjData(biped.robot.model)
        inertia = 1 / self.model.dof_invweight0[6:]
        self.stiffness = np.minimum(biped.robot.torque_limits / SATURATION, STIFFEST * inertia)
        self.damping = np.minimum(DAMPING_TIME * self.stiffness, MOST_DAMPING * inertia)
        self._needed = np.zeros(self.model.nv)
        self.com = self.force = self.torque = np.zeros(3)

    def demand(self, qpos: Floats, qvel: Floats, qacc: Floats) -> None:
        """Inverse dynamics: sets the force, and the torque about the centre of mass, that the ground must give."""
        model, data = self.model, self.data
        self.com = momentum(model, data, qpos, qvel)[0]
        data.qacc = qacc
        mujoco.mj_passive(model, data)
        mujoco.mj_rne(model, data, 1, self._needed)
        self._needed += model.dof_armature * qacc - data.qfrc_passive
        self.force = self._needed[:3].copy()
        self.force[Z] = max(self.force[Z], 0.1 * self.biped.mass * self.biped.gravity)
        about_root = data.xmat[model.jnt_bodyid[0]].reshape(3, 3) @ self._needed[3:6]
        self.torque = about_root + _cross(qpos[:3] - self.com, self.force)

    def zmp(self, floor: float) -> Floats:
        tipping = (self.com[Z] - floor) * self.force[:2] + self.torque[1::-1] * (1, -1)
        return self.com[:2] - tipping / self.force[Z]

    def share(self, zmp: Floats, feet: Floats, down: Bools) -> tuple[Floats, Floats]:
        """Each foot's share of the weight, and the nearest ZMP that the ankles can hold."""
        left, right = feet[:, :2]
        along = float((zmp - right) @ (left - right) / (np.sum((left - right) ** 2) + 1e-9))
        along = min(max(along, 0.0), 1.0) if down[0] == down[1] else float(down[0])
        shares = np.array([along, 1 - along])
        middle, frame = shares @ feet[:, :2], heading(shares @ np.unwrap(feet[:, YAW]))
        return shares, middle + frame @ np.clip((zmp - middle) @ frame, *self.biped.reach)

    def feedforward(self, zmp: Floats, feet: Floats, shares: Floats) -> Floats:
        """Joint torques for the last demand, but with the ground's force through this ZMP."""
        middle = shares @ feet[:, :3]
        force, offset = self.force.copy(), np.r_[zmp - middle[:2], 0.0]
        force[:2] -= force[Z] * (zmp - self.zmp(middle[Z])) / (self.com[Z] - middle[Z])
        twist = np.array([0, 0, self.torque[Z] - _cross(middle + offset - self.com, force)[Z]])
        given = np.zeros(self.model.nv)
        for foot, share, body in zip(feet, shares, self.biped.foot_bodies, strict=True):
            mujoco.mj_applyFT(self.model, self.data, share * force, share * twist, foot[:3] + offset, body, given)
        return (self._needed - given)[6:]


def _cross(a: Floats, b: Floats) -> Floats:
    """NumPy's takes ten times as long."""
    product = np.zeros(3)
    mujoco.mju_cross(product, a, b)
    return product
