"""A plant that differs from the planner's model, in ways that the controller is not told."""

import copy
import math
from collections import deque
from typing import Annotated

import mujoco
import numpy as np
from msgspec import Meta, Struct

from zmptrack_ros.arrays import Floats
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.sim.plant import Plant

PUSH_TIME = 0.1  # s over which a push delivers its impulse


class Disturbance(Struct, frozen=True, forbid_unknown_fields=True):
    push: Annotated[float, Meta(ge=0, le=1000)] = 0.0  # N·s, horizontal, on the root body
    push_towards: Annotated[float, Meta(ge=-360, le=360)] | None = None  # degrees left of ahead; None draws it
    mass: Annotated[float, Meta(ge=0.1, le=10)] = 1.0  # a factor on every mass and inertia
    friction: Annotated[float, Meta(ge=0.01, le=10)] | None = None  # of every contact
    delay: Annotated[float, Meta(ge=0, le=0.1)] = 0.0  # s until a torque acts, rounded up to the plant's steps


def _altered(model: mujoco.MjModel, disturbance: Disturbance) -> mujoco.MjModel:
    model = copy.copy(model)
    if disturbance.mass != 1:
        model.body_mass *= disturbance.mass
        model.body_inertia *= disturbance.mass
        mujoco.mj_setConst(model, mujoco.MjData(model))
    if disturbance.friction is not None:
        model.geom_friction[:, 0] = model.pair_friction[:, :2] = disturbance.friction
    return model


class DisturbedPlant(Plant):
    """The seed draws when within `push_window`, in seconds, the push starts, and its direction if that is open."""

    def __init__(self, robot: Robot, disturbance: Disturbance, push_window: tuple[float, float], seed: int) -> None:
        super().__init__(robot, _altered(robot.model, disturbance))
        random = np.random.default_rng([seed, 2])  # not the stream that perturbs a trial's start
        self.push_step = round(random.uniform(*push_window) / self.timestep)
        towards = random.uniform(0, 360) if disturbance.push_towards is None else disturbance.push_towards
        self._force = disturbance.push / PUSH_TIME * np.exp(1j * math.radians(towards))
        self._on_the_way: deque[Floats] = deque(maxlen=1 + math.ceil(disturbance.delay / self.timestep - 1e-6))

    def reset(self, qpos: Floats, qvel: Floats) -> None:
        super().reset(qpos, qvel)
        self._on_the_way.clear()

    def step(self, torque: Floats) -> None:
        """Until the delay has passed, the first torque holds."""
        if self.steps == self.push_step:
            w, x, y, z = self.qpos[3:7]
            force = self._force * np.exp(1j * math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)))
            self.push(np.array([force.real, force.imag, 0.0]), PUSH_TIME)
        self._on_the_way.append(torque.copy())
        super().step(self._on_the_way[0])
