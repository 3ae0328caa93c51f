from dataclasses import replace

import mujoco
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from zmptrack_ros.control.estimator import Estimator
from zmptrack_ros.control.reading import from_sensor_frames, sensor_bodies
from zmptrack_ros.errors import InputError
from zmptrack_ros.evaluation.metrics import measure
from zmptrack_ros.evaluation.trial import run_trial
from zmptrack_ros.robot.wiring import Mount
from zmptrack_ros.sim.plant import Plant
from zmptrack_ros.sim.sensed import SensedController
from zmptrack_ros.sim.sensors import BIAS, NOISE, Sensors

ASKEW = Mount(np.array([0.1, -0.05, -0.2]), Rotation.from_euler("xyz", [3.0, 0.4, 1.2]).as_matrix())


def replay(plant, recording, **options):
    """The reading after each recorded step."""
    plant.reset(recording.qpos[0], recording.qvel[0])
    sensors, order = Sensors(plant, **options), np.argsort(plant.model.actuator_trnid[:, 0])
    for ctrl in recording.ctrl:
        plant.step(ctrl[order] * plant.robot.torque_limits)
        yield sensors.read(plant.touch())


def observable(qpos, qvel):
    """Height, then the vertical and the velocity in the base's frame."""
    return np.r_[qpos[2], Rotation.from_quat(np.roll(qpos[3:7], -1)).inv().apply([[0, 0, 1], qvel[:3]]).ravel()]


def test_an_exact_imu_reads_as_mujocos_own_does(robot, short_run):
    spec = mujoco.MjSpec.from_string(robot.mjcf)
    spec.option.timestep = 1e-5  # ours gives the mean over a step
    spec.body("torso").add_site(name="imu", pos=ASKEW.position, quat=ASKEW.quaternion)
    for kind in (mujoco.mjtSensor.mjSENS_GYRO, mujoco.mjtSensor.mjSENS_ACCELEROMETER):
        spec.add_sensor(type=kind, objtype=mujoco.mjtObj.mjOBJ_SITE, objname="imu")
    plant = Plant(robot, spec.compile())
    plant.reset(short_run.qpos[0], np.random.default_rng(0).uniform(-1, 1, robot.model.nv))
    sensors = Sensors(plant, mount=ASKEW)
    plant.step(0.1 * robot.torque_limits)
    reading = sensors.read(plant.touch())
    assert np.r_[reading.spin, reading.acceleration] == pytest.approx(plant.data.sensordata, rel=0.02, abs=0.02)


def test_wrenches_survive_the_way_to_the_sensors_frames_and_back(robot, ran):
    plant = Plant(robot)
    for reading in replay(plant, ran):
        world = from_sensor_frames(plant.data, sensor_bodies(robot), reading.wrenches)
        assert np.allclose(world, plant.touch().wrenches)
        assert np.linalg.norm(reading.wrenches[0, :3]) <= 0.2 * np.linalg.norm(reading.wrenches[0, 3:]) + 1e-9


def test_noise_bias_and_delay_are_as_stated(robot, ran):
    exact, late = list(replay(Plant(robot), ran)), list(replay(Plant(robot), ran, noise=1.0, delay=0.01, seed=3))
    assert [one.time for one in late[2:]] == [one.time for one in exact[:-2]]
    errors = np.array([one.angles - true.angles for one, true in zip(late[2:], exact, strict=False)])
    assert errors.std(axis=0).mean() == pytest.approx(NOISE.angle, rel=0.05)
    assert errors.mean(axis=0).std() == pytest.approx(BIAS.angle, rel=0.5)


@pytest.mark.parametrize("options", [{"noise": -1}, {"noise": np.nan}, {"delay": -0.001}, {"delay": 5}])
def test_impossible_sensors_are_refused(robot, options):
    with pytest.raises(InputError, match=next(iter(options))):
        Sensors(Plant(robot), **options)


@pytest.mark.parametrize("mount", [Mount(), ASKEW], ids=["at the root", "askew"])
def test_the_estimate_follows_a_run_through_noise(robot, ran, mount):
    plant, estimator = Plant(robot), Estimator(robot, mount)
    errors = [
        observable(*estimator.update(reading)) - observable(plant.qpos, plant.qvel)
        for reading in replay(plant, ran, noise=1.0, mount=mount)
    ]
    height, *tilt, vx, vy, vz = np.sqrt(np.mean(np.square(errors), axis=0))
    assert height < 0.003
    assert max(tilt) < 0.015
    assert max(vx, vy, vz) < 0.05


def test_a_hanging_robot_does_not_drift_away(robot, short_run):
    plant, estimator = Plant(robot), Estimator(robot)
    plant.reset(short_run.qpos[0], np.zeros(robot.model.nv))
    sensors = Sensors(plant, noise=1.0)
    estimator.update(replace(sensors.latest, wrenches=np.full((4, 6), 100.0)))
    for tick in range(1, 600):
        qpos, qvel = estimator.update(replace(sensors.reset(), time=0.005 * tick))
    assert qpos[2] == pytest.approx(short_run.qpos[0, 2], abs=0.01)
    assert not qvel[:3].any()


def test_a_reading_with_nan_is_refused_and_leaves_no_trace(robot, ran):
    readings, spared, hit = list(replay(Plant(robot), ran))[:100], Estimator(robot), Estimator(robot)
    for reading in readings:
        with pytest.raises(InputError, match="spin"):
            hit.update(replace(reading, spin=np.full(3, np.nan)))
        assert np.array_equal(hit.update(reading)[0], spared.update(reading)[0])


def test_a_run_completes_on_the_estimate_alone(robot, short_run):
    class Blindfolded(SensedController):
        def update(self, time, qpos, qvel, on_the_clock=False):
            return super().update(time, np.nan * qpos, np.nan * qvel, on_the_clock)

    plant = Plant(robot)
    assert measure(robot, short_run, run_trial(plant, Blindfolded(plant), short_run)).completed
