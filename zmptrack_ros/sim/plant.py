"""The simulated robot: plain MuJoCo physics, driven by joint torques."""

import math
from dataclasses import dataclass

import mujoco
import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.robot.description import FEET, SUPPORTS
from zmptrack_ros.robot.robot import Robot

LOADED = 1.0  # N


@dataclass(frozen=True)
class Touch:
    """What the ground, which is every geom fixed to the world, did to the robot during a step."""

    wrenches: Floats  # for each of SUPPORTS: torque about the world's origin, then force
    sliding: Floats  # for each of SUPPORTS: its loaded contacts' summed squared speeds, and their number
    other: bool  # whether anything but a support touched

    def is_fall(self, hands: bool) -> bool:
        return self.other or (not hands and bool(self.wrenches[FEET:].any()))


class Plant:
    def __init__(self, robot: Robot, model: mujoco.MjModel | None = None) -> None:
        """`model` replaces the robot's own, to simulate a robot or a ground that differs from the planner's."""
        self.robot, self.model = robot, model or robot.model
        self.data = mujoco.MjData(self.model)
        self.qpos, self.qvel, self.ctrl = self.data.qpos, self.data.qvel, self.data.ctrl
        self.timestep, self.steps, self.diverged = float(self.model.opt.timestep), 0, False
        self._joint_of_motor = self.model.actuator_trnid[:, 0] - 1
        self._gears = self.model.actuator_gear[:, 0]
        self._root = self.model.jnt_bodyid[0]
        bodies, supports = self.model.geom_bodyid, robot.description.supports
        support_of_body = {body: index for index, name in enumerate(SUPPORTS) for body in supports[name]}
        self._body_of_geom, self._is_ground = bodies.tolist(), (self.model.body_weldid[bodies] == 0).tolist()
        self._support_of_geom = [support_of_body.get(self.model.body(body).name, -1) for body in bodies]
        self._twists, self._centre = self.data.cvel, self.data.subtree_com[self._root]
        self._push_end = -math.inf

    @property
    def time(self) -> float:
        return self.steps * self.timestep

    def reset(self, qpos: Floats, qvel: Floats) -> None:
        mujoco.mj_resetData(self.model, self.data)
        self.qpos[:], self.qvel[:] = qpos, qvel
        self.steps, self.diverged, self._push_end = 0, False, -math.inf

    def push(self, force: Floats, duration: float) -> None:
        """Disturb the robot with a force on its root body, in the world frame."""
        self.data.xfrc_applied[self._root, :3], self._push_end = force, self.time + duration

    def step(self, torque: Floats) -> None:
        np.clip(torque[self._joint_of_motor] / self._gears, -1.0, 1.0, out=self.ctrl)
        before = self.data.time
        mujoco.mj_step(self.model, self.data)
        self.steps += 1
        # MuJoCo restarts a diverged state by itself, and its clock with it.
        self.diverged |= self.data.time <= before or not np.isfinite(self.qvel).all()
        if self.time >= self._push_end - 1e-9 > -math.inf:
            self.data.xfrc_applied[self._root], self._push_end = 0.0, -math.inf

    def touch(self) -> Touch:
        """The contacts of the last step, which are those of the state before it."""
        contacts, is_ground, other = self.data.contact, self._is_ground, False
        wrenches, sliding, local = np.zeros((len(SUPPORTS), 6)), np.zeros((len(SUPPORTS), 2)), np.zeros(6)
        frames, points, origin = contacts.frame, contacts.pos.tolist(), self._centre.tolist()
        for index, (first, second) in enumerate(contacts.geom.tolist()):
            if is_ground[first] == is_ground[second]:
                continue
            geom = second if is_ground[first] else first
            support = self._support_of_geom[geom]
            if support < 0:
                other |= contacts.dist[index] <= 0
                continue
            mujoco.mj_contactForce(self.model, self.data, index, local)
            fx, fy, fz = ((1 if geom == second else -1) * local[:3] @ frames[index].reshape(3, 3)).tolist()
            x, y, z = points[index]
            wrenches[support] += (y * fz - z * fy, z * fx - x * fz, x * fy - y * fx, fx, fy, fz)
            if fz > LOADED:
                wx, wy, wz, vx, vy, _ = self._twists[self._body_of_geom[geom]].tolist()
                x, y, z = x - origin[0], y - origin[1], z - origin[2]
                sliding[support] += ((vx + wy * z - wz * y) ** 2 + (vy + wz * x - wx * z) ** 2, 1)
        return Touch(wrenches, sliding, bool(other))
