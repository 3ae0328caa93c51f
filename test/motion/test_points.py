import io

import c3d
import numpy as np
import pytest
from performer import FPS, csv_text, largest_error, perform
from scipy.spatial.transform import Rotation

from zmptrack_ros.motion.capture import HANDS, HEAD, HEELS, PELVIS, TOES
from zmptrack_ros.motion.load import load_clip
from zmptrack_ros.motion.readers.keyframes import MARKERS
from zmptrack_ros.motion.readers.smpl import JOINTS
from zmptrack_ros.robot.keypoints import KEYPOINTS

pytestmark = pytest.mark.filterwarnings("ignore:No analog data")

PERSON = perform()
NAMES = list(PERSON)
POINTS = np.stack([joint.position for joint in PERSON.values()], axis=1)
# label: joint, offset (forward, outward, up)
SKIN = {
    "ASI": ("pelvis", (0.05, 0.12, 0.045)),
    "PSI": ("pelvis", (-0.12, 0.05, 0.045)),
    "KNE": ("knee", (0, 0.055, 0)),
    "LEG": ("knee", (0, 0.05, -0.2)),
    "ANK": ("ankle", (0, 0.04, 0)),
    "TOE": ("toe", (0, 0, 0.01)),
    "SHO": ("collar", (0, 0.15, 0.045)),
    "ELB": ("elbow", (0, 0.01, 0)),
    "WRA": ("wrist", (0.03, 0, 0)),
    "WRB": ("wrist", (-0.03, 0, 0)),
    "FHD": ("head", (0.08, 0.06, 0.11)),
    "BHD": ("head", (-0.08, 0.06, 0.11)),
}


def write_c3d(path, subjects=("Anna",)):
    markers = {}
    for side, sign in (("left", 1), ("right", -1)):
        for label, (part, offset) in SKIN.items():
            joint = PERSON.get(part) or PERSON[f"{side}_{part}"]
            track = joint.position + joint.rotation.apply(np.multiply(offset, (1, sign, 1)))
            markers |= {f"{subject}:{side[0].upper()}{label}": 1000 * track for subject in subjects}
    frames = np.zeros((len(POINTS), len(markers), 5), np.float32)
    frames[..., :3] = np.stack(list(markers.values()), axis=1)
    frames[30:34, 2] = -1  # hidden
    writer = c3d.Writer(point_rate=FPS)
    writer.add_frames([(frame, np.zeros((0, 0))) for frame in frames])
    writer.set_point_labels(list(markers))
    with path.open("wb") as file:
        writer.write(file)
    return path


def smpl_poses(frames=30):
    """Standing with z up and facing x, the right arm raised and the left lowered."""
    poses = np.zeros((frames, 52, 3))
    poses[:, 0] = Rotation.from_matrix([[0, 0, 1], [1, 0, 0], [0, 1, 0]]).as_rotvec()
    poses[:, [JOINTS.index("left_shoulder"), JOINTS.index("right_shoulder")], 2] = -1.2
    return poses.reshape(frames, -1), np.tile([0, 0, 0.9], (frames, 1))


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text,
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: "Take 3\n\n" + text.replace(",", "\t").replace("\n", "\r\n") + "\t\t\r\n",
        lambda text: text.replace("\n", "\ns" + ",m" * 3 * len(NAMES) + "\n", 1),
        lambda text: text.replace("_x", " X (m)").replace("_y", " Y (m)").replace("_z", " Z (m)"),
    ],
)
def test_a_table_of_joint_centres_loads_however_it_is_spelled(respell, write):
    clip = load_clip(write("clip.csv", respell(csv_text(NAMES, POINTS, FPS))))
    assert clip.fps == pytest.approx(FPS, abs=0.01)
    assert largest_error(clip, PERSON) < 0.005


def test_left_handed_axes_are_mirrored_and_the_sides_kept(write):
    clip = load_clip(write("clip.csv", csv_text(NAMES, POINTS * (1, -1, 1), FPS)))
    assert largest_error(clip, PERSON) < 0.005
    assert "cleaned: left-handed axes, mirrored" in clip.notes


def test_dropped_rows_and_short_gaps_are_filled(write):
    points = POINTS.copy()
    points[20:24, NAMES.index("left_elbow")] = np.nan
    lines = csv_text(NAMES, points, FPS).replace("nan", "").splitlines()
    assert largest_error(load_clip(write("clip.csv", "\n".join(lines[:50] + lines[52:]))), PERSON) < 0.005


def test_a_long_gap_is_refused_with_its_point_and_time(write, refusal):
    points = POINTS.copy()
    points[12:78, NAMES.index("left_elbow")] = np.nan
    assert "left_elbow is missing from 0.20 to 1.30 s" in refusal(write("a.csv", csv_text(NAMES, points, FPS)))


def test_a_table_without_a_clock_needs_a_rate(write, refusal):
    path = write("clip.csv", csv_text(NAMES, POINTS, FPS).replace("time", "row"))
    assert "fps: 30" in refusal(path)
    assert load_clip(path, mapping=write("map.yaml", "fps: 50")).fps == 50


def test_a_clip_saved_as_keypoints_loads_unchanged(write, tmp_path):
    clip = load_clip(write("joints.csv", csv_text(NAMES, POINTS, FPS)))
    np.savez(tmp_path / "clip.npz", positions=clip.positions, fps=clip.fps)
    for path in (tmp_path / "clip.npz", write("clip.csv", csv_text(KEYPOINTS, clip.positions, FPS))):
        assert load_clip(path).positions == pytest.approx(clip.positions, abs=0.003)


def test_skin_markers_become_joint_centres(tmp_path):
    assert largest_error(load_clip(write_c3d(tmp_path / "clip.c3d")), PERSON) < 0.025


def test_a_mapping_chooses_between_two_subjects(tmp_path, write, refusal):
    path = write_c3d(tmp_path / "clip.c3d", ("Anna", "Ben"))
    assert "subject: Anna" in refusal(path)
    assert largest_error(load_clip(path, mapping=write("map.yaml", "subject: Ben")), PERSON) < 0.025


@pytest.mark.parametrize("kept", [100, 700, 20000])
def test_a_truncated_c3d_is_refused(kept, tmp_path, refusal):
    path = write_c3d(tmp_path / "clip.c3d")
    path.write_bytes(path.read_bytes()[:kept])
    assert "truncated" in refusal(path).removeprefix(str(path))


def test_keyframe_markers_are_moved_to_soles_and_palms(write):
    joints = [name.replace("heel", "ankle").replace("hand", "wrist") for name in MARKERS]
    rows = POINTS[::2, [NAMES.index(name) for name in joints]]
    keys = "".join(f'<key mpos="{" ".join(map(str, row.ravel()))}"/>' for row in rows)
    clip = load_clip(write("clip.xml", f"<mujoco><keyframe>{keys}</keyframe></mujoco>"))
    assert clip.fps == 30
    assert clip.positions[:, HEELS + TOES, 2].max() < 0.002
    palms = np.linalg.norm(clip.positions[:, HANDS[0]] - PERSON["left_wrist"].position[::2], axis=1)
    assert palms == pytest.approx(0.075, abs=0.01)


@pytest.mark.parametrize("split", [False, True])
def test_smpl_poses_load_without_a_body_model(split, tmp_path):
    poses, translation = smpl_poses()
    arrays = {"global_orient": poses[:, :3], "body_pose": poses[:, 3:66]} if split else {"poses": poses}
    np.savez(tmp_path / "clip.npz", **arrays, trans=translation, mocap_framerate=60.0, extra=np.array([{}]))
    pose = load_clip(tmp_path / "clip.npz").positions[0]
    assert pose[HEAD, 2] == pytest.approx(1.58, abs=0.05)
    assert pose[HANDS[0], 2] < pose[PELVIS, 2] + 0.1 < pose[HEAD, 2] < pose[HANDS[1], 2]
    assert pose[HEELS[0], 1] > pose[HEELS[1], 1]
    assert (pose[TOES, 0] > pose[HEELS, 0] + 0.1).all()


def test_a_pickle_is_never_loaded(tmp_path, refusal, monkeypatch):
    np.savez(tmp_path / "clip.npz", poses=np.array([{}]), trans=np.zeros((1, 3)), fps=30)
    monkeypatch.setattr("pickle.load", lambda *_, **__: pytest.fail("unpickled"))
    assert "plain array" in refusal(tmp_path / "clip.npz")


def test_a_truncated_archive_is_refused(tmp_path, refusal):
    archive = io.BytesIO()
    np.savez(archive, poses=smpl_poses()[0])
    (tmp_path / "clip.npz").write_bytes(archive.getvalue()[:5000])
    assert "not an .npz archive" in refusal(tmp_path / "clip.npz")
