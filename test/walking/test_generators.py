from dataclasses import replace

import mujoco
import numpy as np
import pytest

from zmptrack_ros.errors import InputError
from zmptrack_ros.reference.dynamics_filter import filtered, zmp_error
from zmptrack_ros.reference.gait import gait_targets
from zmptrack_ros.reference.load import load_reference
from zmptrack_ros.reference.reference import Reference
from zmptrack_ros.walking.footsteps import from_parameters, from_velocity
from zmptrack_ros.walking.generators.registry import GENERATORS
from zmptrack_ros.walking.multibody import acceleration, ground_moments, velocities
from zmptrack_ros.walking.poses import heading
from zmptrack_ros.walking.timeline import DT, Timeline
from zmptrack_ros.walking.whole_body import generate

# Five moving steps of 0.4 s and one that closes: the velocity, and the x, y and heading at which it ends.
WALKS = {
    "straight": ((0.5, 0, 0), (1.0, 0, 0)),
    "backward": ((-0.3, 0, 0), (-0.6, 0, 0)),
    "diagonal": ((0.4, 0.15, 0), (0.8, 0.3, 0)),
    "sideways": ((0, -0.2, 0), (0, -0.4, 0)),
    "arc": ((0.4, 0, 0.5), (0.8 * np.sin(1), 0.8 * (1 - np.cos(1)), 1.0)),
    "on the spot": ((0, 0, -0.6), (0, 0, -1.2)),
}


def rms(errors):
    return np.sqrt(np.mean(np.sum(errors[:, :2] ** 2, axis=1)))


def pattern_of(name, footsteps, biped):
    return GENERATORS[name](Timeline.of(footsteps, biped.style), biped.pendulum, biped.reach)


def point_mass_zmp(pattern, floor):
    force = acceleration(pattern.com, DT) + np.array([0, 0, 9.81])
    return (pattern.com[:, :2] - (pattern.com[:, 2:] - floor) * force[:, :2] / force[:, 2:])[1:-1]


@pytest.mark.parametrize("name", GENERATORS)
@pytest.mark.parametrize("walk", WALKS)
def test_walks_end_at_rest_where_they_should(biped, name, walk):
    velocity, end = WALKS[walk]
    gait = generate(from_velocity(velocity, 6, biped.style), biped, name)
    poses, (com, _, _) = biped.observe(gait.qpos[-1], np.zeros(biped.robot.model.nv))
    assert np.allclose(com[:2], end[:2], atol=0.01)
    assert np.allclose(poses[:2, :2].mean(axis=0), end[:2], atol=0.03 if name == "primitives" else 0.003)
    assert np.allclose(poses[:, 3], end[2], atol=0.01)
    assert np.abs(gait.com[-1] - gait.com[-2]).max() < 0.02 * DT
    assert rms(gait.zmp - gait.pattern.zmp[:, :2]) < 0.005


def test_walk_parameters_turn_on_the_spot_and_close_a_circle():
    spot = from_parameters([(0, 0.2, 0.3)] * 8, 0.2).poses
    assert np.allclose(np.linalg.norm(spot[:, :2], axis=1), 0.1)
    circle = from_parameters([(0.2, 0.2, np.pi / 10)] * 20, 0.2).poses
    assert np.allclose(circle[-1], circle[1] + (0, 0, 0, 2 * np.pi, 0, 0))


@pytest.mark.parametrize("name", GENERATORS)
def test_on_spiral_stairs_the_zmp_of_the_path_is_the_patterns_on_each_tread(biped, name):
    footsteps = from_parameters([(0.2, 0.18, 0.3)] * 6)
    footsteps.poses[2:, 2] = 0.08 * np.arange(1, 7)
    pattern = pattern_of(name, footsteps, biped)
    assert rms(point_mass_zmp(pattern, pattern.zmp[:, 2:]) - pattern.zmp[1:-1, :2]) < 0.002
    assert pattern.com[-1, 2] == pytest.approx(0.44 + biped.pendulum.height, abs=0.005)


def test_preview_control_keeps_the_zmp_within_5_mm(biped):
    pattern = pattern_of("preview", from_velocity((0.8, 0.1, 0.3), 10, biped.style), biped)
    assert rms(point_mass_zmp(pattern, 0) - pattern.timeline.zmp(pattern.timeline.times)[1:-1, :2]) < 0.005


def test_the_primitives_zmp_has_no_jump_between_steps(biped):
    timeline = Timeline.of(from_velocity((0.5, 0, 0), 6, biped.style), replace(biped.style, double_support=0.2))
    zmp = GENERATORS["primitives"](timeline, biped.pendulum, biped.reach).zmp
    assert np.abs(np.diff(zmp, axis=0)).max() < 0.025


def test_wieber_keeps_the_zmp_on_the_foot_and_sways_less(biped):
    footsteps = from_velocity((0.5, 0, 0.3), 6, biped.style)
    pattern, exact = (pattern_of(name, footsteps, biped) for name in ("wieber", "cart_table"))
    times = pattern.timeline.times
    for zmp, feet, down in zip(
        pattern.zmp, pattern.timeline.feet(times), pattern.timeline.grounded(times), strict=True
    ):
        if not down.all():
            offset = (zmp[:2] - feet[down][0, :2]) @ heading(feet[down][0, 3])
            assert (biped.reach[0] <= offset).all() and (offset <= biped.reach[1]).all()
    assert rms(acceleration(pattern.com, DT)) < rms(acceleration(exact.com, DT))


def test_the_multibody_zmp_is_that_of_inverse_dynamics_and_correction_brings_it_home(biped):
    footsteps, model = from_velocity((0.6, 0.1, 0.3), 4, biped.style), biped.robot.model
    raw, gait = generate(footsteps, biped, corrections=0), generate(footsteps, biped)
    assert rms(gait.zmp - gait.pattern.zmp[:, :2]) < 0.1 * rms(raw.zmp - raw.pattern.zmp[:, :2])
    data, qvel, wrench = mujoco.MjData(model), velocities(model, raw.qpos, DT), np.zeros(model.nv)
    for frame in (125, 165, 178, 205):
        data.qpos, data.qvel = raw.qpos[frame], qvel[frame]
        mujoco.mj_forward(model, data)
        data.qacc = (qvel[frame + 1] - qvel[frame - 1]) / (2 * DT)
        mujoco.mj_rne(model, data, 1, wrench)
        torque = data.xmat[1].reshape(3, 3) @ wrench[3:6] + np.cross(data.qpos[:3], wrench[:3])
        assert np.allclose(raw.zmp[frame], np.array([-torque[1], torque[0]]) / wrench[2], atol=0.004)


@pytest.mark.parametrize(
    ("column", "value", "words"),
    [(0, 3.0, "longer than a leg"), (1, 0.1, "crosses"), (2, -0.1, "floor"), (2, 0.7, "reach"), (3, 45, "radians")],
)
def test_impossible_steps_are_refused_by_number(biped, column, value, words):
    footsteps = from_parameters([(0, 0.18, 0)] * 2)
    footsteps.poses[-1, column] = value
    with pytest.raises(InputError, match=f"step . .*{words}"):
        generate(footsteps, biped)


def test_the_dynamics_filter_at_least_halves_the_zmp_error_of_a_fast_squat(robot, biped):
    depth = np.sin(np.pi * np.clip((np.arange(350) * DT - 1.4) / 0.8, 0, 1)) ** 2
    goals = np.tile(biped.observe(biped.stand, np.zeros(robot.model.nv))[0], (len(depth), 1, 1))
    goals[:, 2, 2] -= 0.15 * depth
    goals[:, 2, 4] += 0.7 * depth
    qpos = biped.solve(goals, np.tile(biped.stand[7:], (len(depth), 1)), biped.stand)
    squat = Reference("squat", gait_targets(robot, qpos), qpos, 1.4, 2.2)

    def from_the_ankles(reference):
        moments, load = ground_moments(robot.model, reference.qpos, np.zeros(len(depth)), DT)
        return rms((moments / load)[140:220])

    before, after = from_the_ankles(squat), from_the_ankles(filtered(squat, robot))
    assert before > 0.05 and after < before / 2


def test_the_dynamics_filter_mends_a_captured_walk_and_leaves_its_feet(robot, biped, shared):
    clip = next((shared / "motions" / "cmu_bvh").rglob("02_01.bvh"))
    plain, mended = (load_reference(clip, robot, dynamics_filter=on) for on in (False, True))
    assert rms(zmp_error(mended, biped)) < rms(zmp_error(plain, biped)) / 2
    feet = [(r.frames.pelvis[:, None] + r.frames.keypoints)[:, [4, 5, 11, 12]] for r in (plain, mended)]
    assert np.allclose(*feet)
