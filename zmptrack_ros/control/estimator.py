"""The base's pose and velocity from an IMU, encoders and contact wrenches.

An error-state Kalman filter. The IMU drives position p, velocity v and rotation R:

    R ← R exp((ω − b_ω) Δt),    v ← v + (R (a − b_a) + g) Δt,    p ← p + v Δt.

Each loaded support then says two things: the point on which it presses is at rest, and its lowest
point is on the floor, z = 0. That fixes height, tilt, velocity and the biases. World x, y and yaw
drift, and the task does not use them.
"""

import math

import mujoco
import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.control.reading import Reading, from_sensor_frames, sensor_bodies
from zmptrack_ros.errors import InputError
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.robot.shapes import floor_friction, spheres_of
from zmptrack_ros.robot.wiring import Mount

# The error state. The rotation's error is in the world frame.
POSITION, VELOCITY, TURN, SPIN_BIAS, ACCELERATION_BIAS = (slice(i, i + 3) for i in range(0, 15, 3))
FIRST_SPREAD = np.repeat([0.01, 0.1, 0.01, 0.005, 0.05], 3)
DRIFT = np.repeat([0.001, 0.02, 0.001, 1e-4, 1e-3], 3)  # of each, in a second

LOADED = 0.1  # of the robot's weight
STILL = 0.02  # m/s by which a support that carries the whole weight may seem to move
ON_FLOOR = 0.002  # m
SINKAGE = 0.0005  # m by which a loaded support is in the floor
MAX_GAP = 0.1  # s between readings, beyond which the filter starts again
MAX_FLIGHT = 1.5  # s without a load, beyond which the robot is taken to hang at rest, with its feet at the floor


def _cross_matrix(vector: Floats) -> Floats:
    x, y, z = vector.tolist()
    return np.array([[0.0, -z, y], [z, 0.0, -x], [-y, x, 0.0]])


def _require_sound(reading: Reading) -> None:
    """One NaN would stay in the filter for good."""
    for name, values in vars(reading).items():
        if not np.isfinite(values).all():
            raise InputError(f"the measured {name} must be finite")
    if abs(np.linalg.norm(reading.orientation) - 1) > 0.01:
        raise InputError("the IMU's orientation is not a unit quaternion")


class Estimator:
    """Call `update` with every reading. Until a support is loaded, the robot is taken to be at rest on the floor."""

    def __init__(self, robot: Robot, mount: Mount | None = None) -> None:
        self._mount = mount or Mount()
        self._unmount, self._swing = self._mount.quaternion * (1, -1, -1, -1), np.zeros(3)
        self._model = model = robot.model
        self._data = data = mujoco.MjData(model)
        self._bodies, self._weight = sensor_bodies(robot), -model.body_mass.sum() * model.opt.gravity[2]
        self._root_axes = data.xmat[model.jnt_bodyid[0]].reshape(3, 3)
        mujoco.mj_kinematics(model, data)
        self._spheres = []  # of each support, in its sensor's frame
        for support, body in enumerate(self._bodies):
            geoms = [geom for geom in floor_friction(model, robot.floor) if robot.support_of_geom[geom] == support]
            _, centres, radii = spheres_of(model, data, geoms)
            self._spheres.append(((centres - data.xpos[body]) @ data.xmat[body].reshape(3, 3), radii))
        self.spin_bias, self.acceleration_bias = np.zeros(3), np.zeros(3)
        self._covariance, self._time = np.diag(FIRST_SPREAD**2), -math.inf
        self._loaded_at = -math.inf

    def update(self, reading: Reading) -> tuple[Floats, Floats]:
        """MuJoCo's qpos and qvel at the reading's time. After a gap, or a step back in time, it starts again."""
        _require_sound(reading)
        data, elapsed = self._data, reading.time - self._time
        self._time, data.qpos[7:], data.qvel[6:] = reading.time, reading.angles, reading.rates
        data.qvel[3:6] = self._mount.axes @ reading.spin - self.spin_bias
        if not (0 <= elapsed <= MAX_GAP and reading.time - self._loaded_at <= MAX_FLIGHT):
            self._start(reading)
        elif elapsed > 0:
            self._predict(reading, elapsed)
            self._correct(reading)
        if np.linalg.norm(reading.wrenches[:, 3:], axis=1).max() > LOADED * self._weight:
            self._loaded_at = reading.time
        return data.qpos.copy(), data.qvel.copy()

    def _start(self, reading: Reading) -> None:
        data = self._data
        mujoco.mju_mulQuat(data.qpos[3:7], reading.orientation / np.linalg.norm(reading.orientation), self._unmount)
        data.qpos[2], data.qvel[:3], self._loaded_at = 0.0, 0.0, -math.inf
        self.spin_bias[:] = self.acceleration_bias[:] = 0.0
        self._covariance = np.diag(FIRST_SPREAD**2)
        mujoco.mj_kinematics(self._model, data)
        self._swing = self._root_axes @ _cross_matrix(data.qvel[3:6]) @ self._mount.position
        data.qpos[2] = -min(self._lowest_point(support)[2] for support in self._touchable())

    def _touchable(self) -> list[int]:
        return [support for support, (_, radii) in enumerate(self._spheres) if len(radii)]

    def _lowest_point(self, support: int) -> Floats:
        (centres, radii), body = self._spheres[support], self._bodies[support]
        points = self._data.xpos[body] + centres @ self._data.xmat[body].reshape(3, 3).T
        points[:, 2] -= radii
        return points[points[:, 2].argmin()]

    def _predict(self, reading: Reading, elapsed: float) -> None:
        data, axes = self._data, np.zeros((3, 3))
        mujoco.mju_quatIntegrate(data.qpos[3:7], data.qvel[3:6], elapsed)
        mujoco.mju_quat2Mat(axes.ravel(), data.qpos[3:7])
        felt = axes @ (self._mount.axes @ reading.acceleration - self.acceleration_bias)
        swing = axes @ _cross_matrix(data.qvel[3:6]) @ self._mount.position  # the IMU's velocity about the root
        data.qvel[:3] += elapsed * (felt + self._model.opt.gravity) - (swing - self._swing)
        self._swing = swing
        data.qpos[:3] += elapsed * data.qvel[:3]
        step = np.eye(15)
        step[POSITION, VELOCITY] = elapsed * np.eye(3)
        step[VELOCITY, TURN] = -elapsed * _cross_matrix(felt)
        step[VELOCITY, ACCELERATION_BIAS] = step[TURN, SPIN_BIAS] = -elapsed * axes
        self._covariance = step @ self._covariance @ step.T + np.diag(elapsed * DRIFT**2)

    def _correct(self, reading: Reading) -> None:
        model, data = self._model, self._data
        mujoco.mj_kinematics(model, data)
        mujoco.mj_comPos(model, data)
        wrenches = from_sensor_frames(data, self._bodies, reading.wrenches)
        loaded = [support for support in self._touchable() if wrenches[support, 5] > LOADED * self._weight]
        if not loaded:
            return
        parts = zip(*(self._observe(support, wrenches[support]) for support in loaded), strict=True)
        residual, slope, spread = map(np.concatenate, parts)
        shared = self._covariance @ slope.T
        gain = np.linalg.solve(slope @ shared + np.diag(spread**2), shared.T).T
        covariance = self._covariance - gain @ shared.T
        self._covariance, change = (covariance + covariance.T) / 2, -gain @ residual
        data.qpos[:3] += change[POSITION]
        data.qvel[:3] += change[VELOCITY]
        mujoco.mju_quatIntegrate(data.qpos[3:7], change[TURN] @ self._root_axes, 1.0)
        self.spin_bias += change[SPIN_BIAS]
        self.acceleration_bias += change[ACCELERATION_BIAS]

    def _observe(self, support: int, wrench: Floats) -> tuple[Floats, Floats, Floats]:
        """A support's velocity and height, which should be zero; their slopes in the error state; their spreads."""
        data, jacobian = self._data, np.zeros((3, self._model.nv))
        pressed, lowest = np.array([-wrench[1], wrench[0], 0.0]) / wrench[5], self._lowest_point(support)
        mujoco.mj_jac(self._model, data, jacobian, None, pressed, self._bodies[support])
        velocity, slope = jacobian @ data.qvel, np.zeros((4, 15))
        slope[:3, VELOCITY] = np.eye(3)
        slope[:3, TURN] = -_cross_matrix(velocity - data.qvel[:3])
        slope[:3, SPIN_BIAS] = -jacobian[:, 3:6]
        slope[3, 2], slope[3, TURN] = 1.0, -_cross_matrix(lowest - data.qpos[:3])[2]
        # A foot that seems to move is more likely landing or slipping than the estimate is to be that far off.
        speed = math.sqrt(velocity @ velocity)
        still = STILL * math.sqrt(self._weight / min(wrench[5], self._weight)) + speed
        height = lowest[2] + SINKAGE
        return np.append(velocity, height), slope, np.array([still, still, still, ON_FLOOR + 0.02 * speed])
