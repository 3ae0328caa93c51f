"""The URDF, read by MuJoCo's own importer, is the robot that it was made from."""

import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import mujoco
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from zmptrack_ros.cli.main import main
from zmptrack_ros.errors import InputError
from zmptrack_ros.robot.model_file import MODELS
from zmptrack_ros.robot.robot import load_robot
from zmptrack_ros.robot.urdf import to_urdf

SHIPPED = Path(__file__).parents[2] / "urdf" / "humanoid.urdf"
KEEP_LINKS = '<mujoco><compiler fusestatic="false" boundmass="1e-9" boundinertia="1e-12" strippath="false"/></mujoco>'
WEDGE = np.array([[0.1, 0, 0], [0.3, 0, 0.05], [0.1, 0.1, 0], [0.1, 0, 0.2]])


def edited(folder, *replacements):
    text = (MODELS / "humanoid.xml").read_text()
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    (folder / "edited.xml").write_text(text)
    return load_robot(folder / "edited.xml")


@pytest.fixture(params=["humanoid", "awkward", "unitree_g1", "unitree_h1"])
def any_robot(request, tmp_path):
    if request.param == "humanoid":
        return load_robot()
    if request.param != "awkward":
        return load_robot(request.getfixturevalue("shared") / "robots" / request.param)
    return edited(
        tmp_path,
        ('name="ankle_y_left" pos', 'name="ankle_y_left" ref="20" pos'),
        ('name="upper_arm_left" pos', 'name="upper_arm_left" euler="0 90 10" pos'),
        ('name="lower_arm_left"', 'name="arm &lt;&amp;&quot; left"'),
        ('axis="0 -1 1" range="-100 50"', 'axis="0 -1 1"'),
    )


def imported(robot):
    text = to_urdf(robot).replace("</robot>", f"{KEEP_LINKS}</robot>").replace("file://", "")
    return mujoco.MjModel.from_xml_string(text)


def posed(model, angles):
    data = mujoco.MjData(model)
    if model.jnt_type[0] == mujoco.mjtJoint.mjJNT_FREE:
        data.qpos[:7] = 0, 0, 0, 1, 0, 0, 0
    for name, angle in angles.items():
        data.joint(name).qpos = angle
    mujoco.mj_forward(model, data)
    return data


def test_links_move_and_weigh_as_the_bodies_do(any_robot):
    ours, theirs = any_robot.model, imported(any_robot)
    angles = dict(zip(any_robot.joint_names, np.random.default_rng(0).uniform(-1, 1, ours.nv - 6), strict=True))
    wanted, found = posed(ours, angles), posed(theirs, angles)
    for name in (ours.body(body).name for body in range(1, ours.nbody)):
        for field in ("xpos", "xmat"):
            assert getattr(found.body(name), field) == pytest.approx(getattr(wanted.body(name), field), abs=1e-6)
        assert found.body(name).xipos == pytest.approx(wanted.body(name).xipos, abs=1e-6)
        assert theirs.body(name).mass == pytest.approx(ours.body(name).mass, abs=1e-6)
        assert sorted(theirs.body(name).inertia) == pytest.approx(sorted(ours.body(name).inertia), abs=1e-6)
    for name, limit in zip(any_robot.joint_names, any_robot.torque_limits, strict=True):
        assert theirs.joint(name).range == pytest.approx(ours.joint(name).range)
        assert theirs.jnt_actfrcrange[theirs.joint(name).id, 1] == pytest.approx(limit)


def test_rays_meet_the_same_surface(robot):
    models = robot.model, imported(robot)
    data, hit = [posed(model, {}) for model in models], np.zeros(1, np.int32)
    distances = np.array(
        [
            [mujoco.mj_ray(m, d, [1, y, z], [-1, 0, 0], None, True, -1, hit) for m, d in zip(models, data, strict=True)]
            for y, z in np.random.default_rng(0).uniform([-0.3, -1.3], [0.3, 0.3], (300, 2))
        ]
    )
    assert (distances[:, 0] > 0).sum() > 50
    assert distances[:, 1] == pytest.approx(distances[:, 0], abs=1e-5)


def test_a_mesh_is_placed_by_its_files_own_vertices(tmp_path):
    lines = [f"v {x} {y} {z}" for x, y, z in WEDGE] + ["f 1 3 2", "f 1 2 4", "f 1 4 3", "f 2 3 4"]
    (tmp_path / "wedge.obj").write_text("\n".join(lines))
    robot = edited(
        tmp_path,
        ("<worldbody>", '<asset><mesh file="wedge.obj" scale="2 1 1"/></asset><worldbody>'),
        ('type="sphere" size="0.09"', 'type="mesh" mesh="wedge" pos="0 0.1 0" euler="0 0 90"'),
    )
    visual = ElementTree.fromstring(to_urdf(robot)).find("link[@name='head']/visual")
    assert visual.find("geometry/mesh").attrib == {"filename": (tmp_path / "wedge.obj").as_uri(), "scale": "2 1 1"}
    position, angles = (np.array(visual.find("origin").get(key).split(), float) for key in ("xyz", "rpy"))
    assert position == pytest.approx([0, 0.1, 0], abs=1e-5)
    assert Rotation.from_euler("xyz", angles).as_rotvec() == pytest.approx([0, 0, np.pi / 2], abs=1e-5)


def test_a_joint_without_a_name_is_refused(tmp_path):
    motor = '<motor name="abdomen_x" joint="abdomen_x" gear="40"/>'
    with pytest.raises(InputError, match="name"):
        to_urdf(edited(tmp_path, (motor, ""), ('<joint name="abdomen_x"', "<joint")))


@pytest.mark.skipif(not shutil.which("check_urdf"), reason="no check_urdf")
def test_check_urdf_accepts_it(any_robot, tmp_path):
    (tmp_path / "robot.urdf").write_text(to_urdf(any_robot))
    checked = subprocess.run(["check_urdf", tmp_path / "robot.urdf"], capture_output=True, text=True, check=True)
    assert "root Link: base_link" in checked.stdout
    assert not checked.stderr


def test_the_shipped_urdf_is_what_the_command_writes(tmp_path):
    out = SHIPPED if os.environ.get("REGENERATE") else tmp_path / "out.urdf"
    with pytest.raises(SystemExit, match="0"):
        main(["urdf", "--out", str(out)])
    assert out.read_text() == SHIPPED.read_text(), "run this test with REGENERATE=1"
