"""Each stabiliser against the disturbance that it is meant for, in the simulator."""

import numpy as np
import pytest

from zmptrack_ros.control.classic import ClassicController
from zmptrack_ros.control.methods import build_controller
from zmptrack_ros.control.walker import Walker
from zmptrack_ros.errors import InputError
from zmptrack_ros.evaluation.trial import record_run, run_trial
from zmptrack_ros.evaluation.walks import survives
from zmptrack_ros.reference.gait import gait_reference, gait_targets
from zmptrack_ros.sim.disturbance import Disturbance, DisturbedPlant
from zmptrack_ros.sim.plant import Plant
from zmptrack_ros.sim.terrain import with_terrain
from zmptrack_ros.walking.footsteps import from_velocity
from zmptrack_ros.walking.terrain import Block
from zmptrack_ros.walking.whole_body import generate

ANKLE, STEPPING = ["ankle_torque"], ["ankle_torque", "foot_placement"]
TILTED = (Block(np.array([0, 0, 0.1, 0, 0.04, 0]), (1, 1, 0.05)),)


def walk(biped, speed, steps):
    return gait_reference(generate(from_velocity((speed, 0, 0), steps, biped.style), biped), biped)


@pytest.fixture(scope="module")
def run(robot, biped):
    """Stand for 2.5 s, or walk until 4 s, with a push and on some ground."""
    stand = gait_targets(robot, np.tile(biped.stand, (3, 1))), biped.stand, 0.2, 2.5
    walking = (reference := walk(biped, 0.3, 7)).frames, reference.qpos[0], 1.6, 4.0

    def run(using, walks=False, push=0, towards=0, ground=(), lift=0.0):
        frames, qpos, push_time, duration = walking if walks else stand
        disturbance = Disturbance(push=push, push_towards=towards)
        plant = DisturbedPlant(with_terrain(robot, ground), disturbance, (push_time, push_time), 0)
        plant.reset(qpos + lift * (np.arange(len(qpos)) == 2), np.zeros(robot.model.nv))
        controller = ClassicController(robot, using)
        controller.follow(frames, 0.0)
        controller.reset(0.0, plant.qpos, plant.qvel)
        return record_run(plant, controller, duration)

    return run


def test_it_walks_twenty_steps(robot, biped):
    reference, plant = walk(biped, 0.3, 20), Plant(robot)
    assert not run_trial(plant, build_controller(robot, "classic"), reference).failed
    assert np.linalg.norm(plant.qpos[:3] - reference.qpos[-1, :3]) < 0.25


@pytest.mark.parametrize("name", ["ankle_torque", "lq"])
def test_feedback_through_the_ankles_holds_a_pushed_stand(run, name):
    assert run([], push=5).failed and not run([name], push=5).failed


def test_com_acceleration_centres_the_weight_on_a_tilted_floor(run, biped):
    def off_centre(using):
        recording = run(using, ground=TILTED, lift=0.103)
        poses = biped.observe(recording.qpos[-1], recording.qvel[-1])[0]
        return abs(poses[2, 0] - poses[:2, 0].mean())

    without, with_it = off_centre(ANKLE), off_centre([*ANKLE, "com_acceleration"])
    assert with_it < 0.7 * without


def test_hip_posture_rights_the_trunk_on_a_tilted_floor(run, biped):
    def tilt(using):
        recording = run(using, ground=TILTED, lift=0.103)
        pitches = [biped.observe(recording.qpos[row], recording.qvel[row])[0][2, 4] for row in (0, -1)]
        return abs(pitches[1] - pitches[0])

    without, with_it = tilt(ANKLE), tilt([*ANKLE, "hip_posture"])
    assert with_it < 0.3 * without


@pytest.mark.parametrize(
    ("name", "others", "push", "towards"),
    [("foot_placement", ANKLE, 4.5, 90), ("capture_point", STEPPING, 11, 0)],
)
def test_stepping_stabilisers_survive_a_push_that_is_too_much_without_them(run, name, others, push, towards):
    assert run(others, True, push, towards).failed and not run([*others, name], True, push, towards).failed


def test_model_zmp_control_survives_more_of_the_pushes_that_saturate_the_ankles(run):
    def falls(using):
        return sum(run(using, True, push, towards).failed for push, towards in ((10, 0), (11, 0), (13, 180)))

    assert falls([*STEPPING, "model_zmp"]) < falls(STEPPING)


def test_impact_absorption_softens_an_early_landing(run):
    bump = (Block(np.array([0.3, 0.1, 0.02, 0, 0, 0]), (0.2, 0.14, 0.02)),)

    def early_impulse(using):
        recording = run(using, walks=True, ground=bump)
        return recording.wrenches[(recording.time > 1.3) & (recording.time < 1.48), 0, 5].sum() * 0.005

    without, with_it = early_impulse(STEPPING), early_impulse([*STEPPING, "impact_absorption"])
    assert 0 < with_it < 0.7 * without


def test_on_the_live_gait_it_steps_to_catch_a_push_that_topples_its_stand(robot, run):
    walker = Walker(ClassicController(robot))
    assert run(ANKLE, push=12).failed and survives(walker, 12, 0.0)


def test_an_unknown_stabiliser_is_refused(robot):
    with pytest.raises(InputError, match="no stabiliser is called hips"):
        ClassicController(robot, ["hips"])
