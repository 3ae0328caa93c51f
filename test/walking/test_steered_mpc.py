import mujoco
import numpy as np
import pytest

from zmptrack_ros.control.controller import Controller
from zmptrack_ros.control.walker import Walker
from zmptrack_ros.errors import InputError
from zmptrack_ros.evaluation.trial import run_trial
from zmptrack_ros.evaluation.walks import Command, body_velocity, steer, survives
from zmptrack_ros.reference.gait import gait_reference
from zmptrack_ros.sim.plant import Plant
from zmptrack_ros.sim.terrain import with_terrain
from zmptrack_ros.walking import terrain
from zmptrack_ros.walking.footsteps import from_parameters
from zmptrack_ros.walking.whole_body import generate


@pytest.fixture(scope="module")
def walker(robot):
    return Walker(Controller(robot))


def test_it_follows_commands_within_two_steps_and_silence_brings_a_stand(robot, walker):
    first, second = (0.9, 0.0, 0.0), (0.2, 0.25, -0.7)
    recording, _ = steer(Plant(robot), walker, [Command(4, first), Command(4, second), Command(3, None)])
    velocity = body_velocity(robot, recording)

    def mean(start, end):
        return velocity[(recording.time >= start) & (recording.time < end)].mean(axis=0)

    assert not recording.failed and walker.gait.standing
    assert np.linalg.norm(mean(3.2, 4) - first) < 0.1 and np.linalg.norm(mean(7.2, 8) - second) < 0.1
    assert ((mean(4.4, 4.8) - mean(3.6, 4)) * np.sign(np.subtract(second, first)) > 0.05).all()
    assert np.abs(mean(10.8, 11)).max() < 0.03


def test_a_command_is_clipped_and_must_be_finite(walker):
    walker.gait.reset(0.0, walker.gait.stand)
    with pytest.raises(InputError, match="finite"):
        walker.gait.command(0.0, np.nan, 0, 0)
    for time in np.arange(0, 2, 0.05):
        walker.gait.command(time, 50, -50, 0.001)
        walker.gait.joystick.listen(time, np.zeros(3), 0.0, False)
    assert np.allclose(walker.gait.joystick.velocity, (1.0, -0.3, 0))


@pytest.mark.parametrize(("impulse", "steps"), [(4, False), (60, True)])
def test_a_push_is_met_with_steps_only_if_the_feet_cannot_absorb_it(walker, impulse, steps):
    assert survives(walker, impulse, 0.0)
    assert (walker.gait.steering.steps > 0) == steps


@pytest.mark.parametrize("rise", [0.1, -0.1])
def test_it_takes_five_stairs(robot, biped, rise):
    footsteps, blocks = terrain.stairs(5, rise, biped)
    plant = Plant(with_terrain(robot, blocks))
    assert not run_trial(plant, Controller(robot), gait_reference(generate(footsteps, biped), biped)).failed
    assert np.allclose(biped.observe(plant.qpos, plant.qvel)[0][:2, 2], max(5 * rise, 0), atol=0.01)


def spiral(_count, rise, biped):
    footsteps = from_parameters([(0.35, 0.2, 0.2)] * 4)
    footsteps.poses[2:, 2] = rise * np.arange(1, 5)
    return footsteps, terrain.stepping_stones(footsteps, biped)


@pytest.mark.parametrize(
    ("make", "size"),
    [(terrain.stairs, 0.1), (terrain.stairs, -0.1), (terrain.slope, 10), (terrain.slope, -10), (spiral, 0.05)],
)
def test_the_simulated_ground_is_where_the_planner_is_told_it_is(robot, biped, make, size):
    footsteps, blocks = make(4, size, biped)
    gait, model = generate(footsteps, biped), with_terrain(robot, blocks).model
    floors, data = gait_reference(gait, biped).frames.floor, mujoco.MjData(model)
    data.qpos[0] = -50  # out of the rays' way
    mujoco.mj_forward(model, data)
    for frame in np.searchsorted(gait.pattern.timeline.times, gait.pattern.timeline.landings):
        foot = gait.pattern.timeline.feet(gait.pattern.timeline.times[frame : frame + 1])[0, 0]
        turn = np.exp(1j * foot[3]) * (biped.corners[0] @ (np.cos(foot[4]), 1j))
        for corner, floor in zip(turn, floors[frame], strict=False):
            start = np.array([foot[0] + corner.real, foot[1] + corner.imag, 5.0])
            depth = mujoco.mj_ray(model, data, start, np.array([0, 0, -1.0]), None, True, -1, np.zeros(1, np.int32))
            assert 5.0 - depth == pytest.approx(floor, abs=1e-3)
