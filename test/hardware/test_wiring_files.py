from pathlib import Path
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
import yaml

from zmptrack_ros.errors import InputError
from zmptrack_ros.robot.ros2_control import to_controller_config, to_xacro
from zmptrack_ros.robot.wiring import load_wiring

ROOT = Path(__file__).parents[2]
KNEE = "joints:\n  knee_left: {name: 007, sign: -1, offset: 0.25}\n"


@pytest.fixture
def wired(robot, tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "wiring.yaml").write_bytes(text.encode(encoding))
        return load_wiring(robot, tmp_path / "wiring.yaml")

    return load


@pytest.mark.parametrize(("ending", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")])
def test_a_joint_is_renamed_flipped_and_shifted(robot, wired, ending, encoding):
    wiring, knee, ones = wired(KNEE.replace("\n", ending), encoding), robot.joint_names.index("knee_left"), np.ones(21)
    angles, rates = wiring.hardware_state(ones, ones)
    assert (wiring.names[knee], angles[knee], rates[knee], angles[0]) == ("007", -0.75, -1, 1)
    assert np.allclose(wiring.model_state(angles, rates), 1)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("joints: {knee_lft: {}}", "did you mean 'knee_left'"),
        ("joints: {knee_left: {sing: -1}}", "did you mean 'sign'"),
        ("joints: {knee_left: {sign: 0.5}}", "1 or -1"),
        ("joints: {knee_left: {offset: 90}}", "radians"),
        ("joints: {knee_left: {offset: nan}}", "radians"),
        ("joints: {knee_left: {name: knee_right}}", "both called knee_right"),
        ("joints: {knee_left: {name: '${1+1}'}}", "letters"),
        ("joints: {knee_left: {kp: 10}}", "command: drive"),
        ("joints: {knee_left: {}, knee_left: {sign: -1}}", "twice"),
        ("joints: [knee_left]", "should hold lines"),
        ("command: position", "effort or drive"),
        ("imu: {rpy: [0, 0]}", "three numbers"),
        ("joints: {", "wiring.yaml"),
        ("[" * 5000, "nested"),
        ("#" * 200_000, "at most"),
    ],
    ids=lambda value: value[:40],
)
def test_a_mistake_is_refused_in_one_line(wired, text, reason):
    with pytest.raises(InputError, match=reason) as refusal:
        wired(text)
    assert "\n" not in str(refusal.value)


def test_the_generated_files_speak_of_the_hardwares_joints(robot, wired):
    wiring = wired(KNEE)
    xacro, config = fromstring(to_xacro(robot, wiring)), yaml.safe_load(to_controller_config(robot, wiring))
    assert [joint.get("name") for joint in xacro.findall("ros2_control/joint")] == wiring.names
    assert config["/**/effort_controller"]["ros__parameters"]["joints"] == wiring.names
    limit = xacro.find("joint[@name='007']/limit")
    assert [float(limit.get(end)) for end in ("lower", "upper")] == pytest.approx(
        0.25 - np.radians([2, -160]), abs=1e-4
    )


def test_the_shipped_files_are_those_that_the_command_writes(robot):
    wiring = load_wiring(robot)
    assert (ROOT / "urdf/humanoid.ros2_control.xacro").read_text() == to_xacro(robot, wiring)
    assert (ROOT / "config/controllers.yaml").read_text() == to_controller_config(robot, wiring)
