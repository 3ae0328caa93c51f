"""The plant's encoders, IMU and force-torque sensors, with noise, bias and delay."""

import math
from collections import deque
from dataclasses import astuple, dataclass

import mujoco
import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.control.reading import Reading, sensor_bodies, to_sensor_frames
from zmptrack_ros.errors import InputError
from zmptrack_ros.robot.description import SUPPORTS
from zmptrack_ros.robot.wiring import Mount
from zmptrack_ros.sim.plant import Plant, Touch

MAX_DELAY = 0.1  # s


@dataclass(frozen=True)
class Errors:
    """A standard deviation for each kind of channel."""

    angle: float  # rad
    rate: float  # rad/s
    orientation: float  # rad
    spin: float  # rad/s
    acceleration: float  # m/s²
    torque: float  # N·m
    force: float  # N

    def per_channel(self, joints: int) -> Floats:
        *others, torque, force = astuple(self)
        wrenches = np.tile(np.repeat([torque, force], 3), len(SUPPORTS))
        return np.r_[np.repeat(others, [joints, joints, 3, 3, 3]), wrenches]


# Of the order of 14-bit encoders, a consumer MEMS IMU beside running motors, and strain gauges.
NOISE = Errors(angle=0.0005, rate=0.05, orientation=0.002, spin=0.01, acceleration=0.1, torque=0.1, force=2.0)
BIAS = Errors(angle=0.002, rate=0.0, orientation=0.01, spin=0.005, acceleration=0.05, torque=0.1, force=2.0)


class Sensors:
    """Call `reset` after the plant's, and `read` after each of its steps. `latest` is the last reading.

    `noise` scales NOISE, drawn for each reading, and BIAS, drawn once: 0 is exact and 1 realistic.
    A reading arrives `delay` seconds after its own time, rounded up to whole steps of the plant.
    """

    def __init__(
        self, plant: Plant, noise: float = 0.0, delay: float = 0.0, seed: int = 0, mount: Mount | None = None
    ) -> None:
        if not 0 <= noise < math.inf:
            raise InputError(f"the sensors' noise is a factor of 0 or more, not {noise}")
        if not 0 <= delay <= MAX_DELAY:
            raise InputError(f"the sensors' delay is between 0 and {MAX_DELAY} s, not {delay}")
        self._plant, self._bodies, joints = plant, sensor_bodies(plant.robot), plant.model.nv - 6
        self._mount = mount or Mount()
        self._mounting = self._mount.quaternion
        self._random = np.random.default_rng([seed, 1])  # not the stream that perturbs a trial's start
        self._noise = noise * NOISE.per_channel(joints)
        self._bias = noise * BIAS.per_channel(joints) * self._random.standard_normal(len(self._noise))
        self._on_the_way: deque[Reading] = deque(maxlen=1 + math.ceil(delay / plant.timestep - 1e-6))
        self.reset()

    @property
    def latest(self) -> Reading:
        return self._on_the_way[0]

    def reset(self) -> Reading:
        """Before its first step the plant has no acceleration and no contact forces."""
        self._on_the_way.clear()
        self._velocity = self._imu_motion()[2]
        return self._measure(np.zeros((len(SUPPORTS), 6)))

    def read(self, touch: Touch) -> Reading:
        """`touch` is the plant's, for the step just taken."""
        return self._measure(to_sensor_frames(self._plant.data, self._bodies, touch.wrenches))

    def _imu_motion(self) -> tuple[Floats, Floats, Floats]:
        """Its orientation, the same as axes, and its velocity."""
        qpos, qvel = self._plant.qpos, self._plant.qvel
        orientation, axes, swing = np.zeros(4), np.zeros((3, 3)), np.zeros(3)
        mujoco.mju_mulQuat(orientation, qpos[3:7], self._mounting)
        mujoco.mju_quat2Mat(axes.ravel(), orientation)
        mujoco.mju_cross(swing, qvel[3:6], self._mount.position)
        return orientation, axes, qvel[:3] + axes @ (swing @ self._mount.axes)

    def _measure(self, wrenches: Floats) -> Reading:
        plant, (orientation, axes, velocity) = self._plant, self._imu_motion()
        qpos, qvel, joints = plant.qpos, plant.qvel, len(plant.qvel) - 6
        felt = ((velocity - self._velocity) / plant.timestep - plant.model.opt.gravity) @ axes
        self._velocity, spin = velocity, qvel[3:6] @ self._mount.axes
        values = np.concatenate([qpos[7:], qvel[6:], np.zeros(3), spin, felt, wrenches.ravel()])
        values += self._bias + self._noise * self._random.standard_normal(len(values))
        angles, rates = values[: 2 * joints].reshape(2, -1)
        triples = values[2 * joints :].reshape(-1, 3)
        mujoco.mju_quatIntegrate(orientation, triples[0], 1.0)
        self._on_the_way.append(
            Reading(plant.time, angles, rates, orientation, triples[1], triples[2], triples[3:].reshape(-1, 6))
        )
        return self.latest
