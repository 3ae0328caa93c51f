import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from zmptrack_ros.motion.capture import HANDS, HIPS
from zmptrack_ros.motion.figures import UNITREE
from zmptrack_ros.motion.load import load_clip
from zmptrack_ros.reference.export import csv_text
from zmptrack_ros.reference.load import load_reference, load_with_clip
from zmptrack_ros.reference.reference import RATE
from zmptrack_ros.robot.robot import load_robot
from zmptrack_ros.robot.survey import survey

G1, H1 = UNITREE


def swaying(figure, yaw):
    """qpos of a robot that turns its pelvis over a planted left foot, and waves."""
    wave = np.sin(np.arange(60) / 10)
    qpos = np.zeros((60, 7 + len(figure.joints)))
    qpos[:, [4, 5, 6, 3]] = Rotation.from_rotvec(np.outer(yaw + 0.2 * wave, (0, 0, 1))).as_quat()
    for joint, size in (("left_hip_yaw", -0.2), ("right_hip_yaw", -0.2), ("left_elbow", 0.5)):
        qpos[:, 7 + figure.joints.index(joint)] = size * wave
    qpos[:, :3] = -figure.keypoints(qpos)[:, 4]
    return qpos


def error(clip, figure, qpos):
    """Above the knees, which move with the feet as those are planted."""
    return np.linalg.norm(clip.positions - figure.keypoints(qpos), axis=-1)[:, HIPS + HANDS].max()


@pytest.mark.parametrize("figure", UNITREE, ids=lambda figure: figure.name)
@pytest.mark.parametrize("order", ["xyzw", "wxyz"])
@pytest.mark.parametrize("yaw", [0, 1.2, np.pi])  # the last is upright in both orders
def test_the_robot_and_the_quaternions_order_are_recognised(figure, order, yaw, write):
    qpos = swaying(figure, yaw)
    clip = load_clip(write("take.csv", csv_text(qpos, order)))
    assert f"rig: {figure.name} joint angles, quaternion {order}" in clip.notes
    assert error(clip, figure, qpos) < 0.002


def test_the_rate_comes_from_a_clock_or_the_name_or_is_assumed_aloud(write):
    text = csv_text(swaying(G1, 0))
    assumed, named = load_clip(write("take.csv", text)), load_clip(write("take.bvh_60hz.csv", text))
    assert (assumed.fps, named.fps) == (30, 60)
    assert [any("no frame rate" in note for note in clip.notes) for clip in (assumed, named)] == [True, False]
    header = ",".join(["time", "x", "y", "z", "qx", "qy", "qz", "qw", *G1.joints])
    rows = [f"{index / 50},{row}" for index, row in enumerate(text.splitlines())]
    assert load_clip(write("take.csv", "\n".join([header, *rows]))).fps == pytest.approx(50)


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: "\ufeffWave, take 2\r\n\r\n" + text.replace("\n", ",\r\n"),
        lambda text: text.replace(",", "  "),
    ],
)
def test_how_a_joint_table_is_spelled_does_not_matter(respell, write):
    qpos = swaying(G1, 1)
    assert error(load_clip(write("take.csv", respell(csv_text(qpos)))), G1, qpos) < 0.002


def test_named_columns_may_come_in_any_order_and_in_degrees(write):
    qpos = swaying(G1, 1)
    root = [f"root_{kind}{axis}" for kind in ("translate", "rotate") for axis in "XYZ"]
    header = ["Frame", *root, *(f"{joint}_joint_dof" for joint in G1.joints[::-1])]
    turns = Rotation.from_quat(qpos[:, [4, 5, 6, 3]]).as_euler("xyz", degrees=True)
    rows = np.column_stack([np.arange(60), 100 * qpos[:, :3], turns, np.degrees(qpos[:, :6:-1])])
    clip = load_clip(write("take.csv", "\n".join(",".join(map(str, row)) for row in [header, *rows])))
    assert clip.fps == 120
    assert error(clip, G1, qpos) < 0.002


@pytest.mark.parametrize(("figure", "folder"), [(G1, "unitree_g1"), (H1, "unitree_h1")], ids=["g1", "h1"])
def test_the_stick_figures_are_the_real_robots(figure, folder, shared):
    robot = load_robot(shared / "robots" / folder)
    qpos = np.random.default_rng(0).uniform(-1, 1, (20, robot.model.nq))
    qpos[:, 3:7] /= np.linalg.norm(qpos[:, 3:7], axis=1, keepdims=True)
    assert [name.removesuffix("_joint") for name in robot.joint_names] == figure.joints
    np.testing.assert_allclose(figure.keypoints(qpos), survey(robot, qpos).keypoints, atol=5e-4)


def test_public_tables_have_both_quaternion_orders(shared):
    paths = sorted((shared / "motions" / "unitree_g1").glob("*.csv"))
    assert [load_clip(path).notes[0][-4:] for path in paths] == ["wxyz"] * 3 + ["xyzw"] * 2


def test_a_g1_keeps_the_timing_and_the_angles_of_its_own_table(shared):
    robot = load_robot(shared / "robots" / "unitree_g1")
    reference, clip = load_with_clip(shared / "motions" / "unitree_g1" / "kimodo_output_wave.csv", robot)
    assert reference.end - reference.start == pytest.approx(clip.duration, rel=0.01)
    rows = np.round(np.linspace(reference.start, reference.end, len(clip.positions)) * RATE).astype(int)
    errors = np.abs(reference.qpos[rows, 7:] - np.column_stack([*clip.angles.values()]))
    assert errors[:, 15:].mean() < 0.01  # the arms
    assert errors[:, :15].mean() < 0.06


def test_a_table_may_be_the_robots_own(robot, write):
    walk = load_reference("walk", robot, (2, 4))
    again = load_reference(write("walk_100hz.csv", csv_text(walk.qpos)), robot)
    assert "rig: humanoid joint angles, quaternion xyzw" in again.notes
    times = np.arange(len(walk.qpos)) / RATE
    found = again.at(again.start + times * (again.end - again.start) / walk.duration)
    assert np.linalg.norm(found.keypoints - walk.frames.keypoints, axis=-1).mean() < 0.015
