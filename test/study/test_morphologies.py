import mujoco
import numpy as np
import pytest

from zmptrack_ros.errors import InputError
from zmptrack_ros.robot.keypoints import INDEX
from zmptrack_ros.robot.morphology import MORPHOLOGIES, Morphology, reshape
from zmptrack_ros.robot.robot import build_robot, load_robot
from zmptrack_ros.robot.survey import survey
from zmptrack_ros.sim.plant import Plant

SHIN = '<geom name="shin_left"'


def rest(robot):
    return survey(robot, robot.model.qpos0).keypoints[0]


def length(robot, first, second):
    return np.linalg.norm(rest(robot)[INDEX[f"left_{first}"]] - rest(robot)[INDEX[f"left_{second}"]])


def edited(robot, text):
    return build_robot("edited", mujoco.MjSpec.from_string(text), [robot.description])


@pytest.mark.parametrize("model", [None, "mujoco_humanoid/humanoid.xml", "unitree_g1/g1.xml", "unitree_h1/h1.xml"])
def test_only_the_named_limbs_change_and_the_feet_stay_on_the_floor(request, robot, model):
    robot = load_robot(request.getfixturevalue("shared") / "robots" / model) if model else robot
    for shape in MORPHOLOGIES.values():
        other = reshape(robot, shape)
        for segment, factor in (
            (("hip", "knee"), shape.legs),
            (("shoulder", "elbow"), shape.arms),
            (("heel", "toe"), 1),
        ):
            assert length(other, *segment) == pytest.approx(shape.size * factor * length(robot, *segment), rel=1e-3)
        heel = INDEX["left_heel"], 2
        assert rest(other)[heel] == pytest.approx(shape.size * rest(robot)[heel], abs=1e-4)
        np.testing.assert_allclose(other.torque_limits, shape.size**4 * robot.torque_limits, rtol=1e-5)


def test_a_scaled_robot_moves_as_the_original_in_stretched_time(robot):
    size, accelerations = 1.3, []
    for body, factor in ((robot, 1), (reshape(robot, Morphology(size)), size)):
        data, random = Plant(body).data, np.random.default_rng(0)
        data.qpos[2], data.qpos[7:] = 5, -0.03
        data.qvel[3:], data.ctrl = random.normal(size=24) / factor**0.5, random.uniform(-1, 1, 21)
        mujoco.mj_forward(body.model, data)
        accelerations.append(factor * data.qacc[3:])
    np.testing.assert_allclose(*accelerations, rtol=1e-3, atol=0.05)


@pytest.mark.parametrize(
    "solid",
    [
        '<geom type="box" size="0.03 0.04 0.1" pos="0.01 0 -0.2" quat="1 0 0 1"/>',
        '<frame pos="0 0 -.1" quat="1 1 0 0"><geom type="cylinder" size=".03 .1" pos="0 1 0" quat="1 1 0 0"/></frame>',
        '<geom type="mesh" mesh="wedge" pos="0 0 -0.1"/>',
    ],
    ids=["box", "framed cylinder", "mesh"],
)
def test_a_stretched_limb_has_the_mass_and_inertia_that_mujoco_gives_its_new_shape(robot, solid):
    before, after = robot.mjcf.split(SHIN)
    wedge = '<asset><mesh name="wedge" vertex="0 0 0 .05 0 0 0 .04 0 0 0 -.2"/></asset><worldbody>'
    original = edited(robot, before.replace("<worldbody>", wedge) + solid + after.partition("/>")[2])
    longer = reshape(original, Morphology(size=1.1, legs=1.5))
    spec = mujoco.MjSpec.from_string(longer.mjcf)
    spec.compiler.inertiafromgeom = mujoco.mjtInertiaFromGeom.mjINERTIAFROMGEOM_TRUE
    found, expected = longer.model.body("shin_left"), spec.compile().body("shin_left")
    assert found.mass == pytest.approx(1.1**3 * 1.5 * original.model.body("shin_left").mass, rel=1e-4)
    assert found.mass == pytest.approx(expected.mass, rel=1e-4)
    np.testing.assert_allclose(found.ipos, expected.ipos, atol=1e-5)
    np.testing.assert_allclose(np.sort(found.inertia), np.sort(expected.inertia), rtol=1e-3)


@pytest.mark.parametrize("shape", ["giant", Morphology(legs=0), Morphology(size=np.nan)])
def test_a_bad_morphology_is_refused(robot, shape):
    with pytest.raises(InputError, match="morphology"):
        reshape(robot, shape)
