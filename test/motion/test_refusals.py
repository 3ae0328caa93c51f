import contextlib

import numpy as np
import pytest
from performer import acclaim_texts, bvh_text, perform

from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.limits import MAX_BYTES, MAX_DEPTH, MAX_FRAMES, MAX_JOINTS
from zmptrack_ros.motion.load import load_clip

BVH = bvh_text(perform())
ASF, AMC = acclaim_texts(perform())
BALLS = ",".join(f"ball{number}_{axis}" for number in range(10) for axis in "xyz") + "\n"
ROW = ",".join(["1,2,3"] * 10) + "\n"
JOINT = "JOINT a\n{\nOFFSET 0 1 0\n"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.bvh", "", ": truncated"),
        ("a.bvh", BVH[:600], ": truncated"),
        ("a.bvh", BVH[: len(BVH) // 2], ": truncated: "),
        ("a.bvh", BVH[:-100], ": truncated: frame 90"),
        ("a.bvh", BVH.rsplit(" ", 1)[0] + " nan", "frame 90 holds a value that is not a finite number"),
        ("a.bvh", BVH.replace("0.016667", "0"), "Frame Time"),
        ("a.bvh", BVH.replace("0.016667", "33"), "frames per second"),
        ("a.bvh", bvh_text(perform(frames=1)), "too short"),
        ("a.bvh", "<html>", "not a BVH file"),
        ("a.bvh", "HIERARCHY\n" + JOINT * (MAX_DEPTH + 1), "levels of nested joints"),
        ("a.bvh", "HIERARCHY\n" + (JOINT + "}\n") * (MAX_JOINTS + 1), "more than 1,000 joints"),
        ("a.bvh", BVH.replace("Frames: 90", f"Frames: {MAX_FRAMES + 1}"), "more than 250,000 frames"),
        ("a.amc", AMC, "put a.asf beside it"),
        ("a.asf", ASF, "give the .amc"),
        ("a.xml", "<mujoco><keyframe>", ": truncated"),
        ("a.xml", "<mujoco/>", "not a motion clip"),
        ("a.xml", '<mujoco><key mpos="1 2 3"/></mujoco>', "48 number"),
        ("a.csv", ROW + ROW, "head_x"),
        ("a.csv", BALLS + ROW, "not a humanoid"),
        ("a.csv", BALLS + ROW.replace("2", "two", 1), "line 2: ball0_y"),
        ("a.csv", BALLS + ROW + "1,2", "line 3 has 2 of 30 cells"),
        ("a.csv", BALLS + "#DIV/0!" + ROW[1:], "line 2: ball0_x"),
        ("a.csv", "Dear Anna,", "not a table"),
        ("a.csv", ("1," * 35 + "1\n") * 3, "no unit quaternion"),
        ("a.csv", ("0,0,1,0,0,0,1" + ",45" * 29 + "\n") * 3, "radians"),
        ("a.csv", ("0,0,1,0,0,0,1" + ",0" * 28 + ",nan\n") * 3, "frame 1 has no finite number in column 36"),
        ("a.fbx", "x", "unknown format"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_with_its_cause(name, text, cause, write, refusal):
    assert cause in refusal(write(name, text))


def test_a_missing_file_is_named(tmp_path, refusal):
    assert "absent.bvh: No such file" in refusal(tmp_path / "absent.bvh")


def test_a_huge_file_is_refused_unread(tmp_path, refusal):
    with (tmp_path / "a.bvh").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    assert "too large" in refusal(tmp_path / "a.bvh")


def test_a_cut_off_amc_or_asf_is_refused(write, refusal):
    write("a.asf", ASF)
    assert ": truncated" in refusal(write("a.amc", AMC[:-200]))
    write("a.asf", ASF[:-100])
    assert "skeleton is truncated" in refusal(write("a.amc", AMC))


def test_another_subjects_skeleton_is_not_borrowed(write, refusal):
    write("07.asf", ASF)
    assert "02.asf" in refusal(write("02_01.amc", AMC))


def test_a_window_cuts_the_cleaned_clip(write):
    path = write("a.bvh", BVH)
    assert np.array_equal(load_clip(path, (0.5, 1.0)).positions, load_clip(path).positions[30:61])


@pytest.mark.parametrize("window", [(1, 3), (-1, 1), (1, 0.5), (0.5, 0.501), (0, np.nan)])
def test_a_window_outside_the_clip_is_refused(window, write, refusal):
    assert "the window" in refusal(write("a.bvh", BVH), window=window)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("left_kne: LeftKnee", "did you mean 'left_knee'"),
        ("left_knee: LeftKne", "did you mean 'LeftKnee'"),
        ("left_knee: LeftElbow", "not a humanoid"),
        ("fps: fast", "positive number"),
        ("unit: m", "legs would be"),
        ("up: sky", "one of"),
        ("- a", "lines like"),
        ("a: [", "not YAML"),
    ],
)
def test_a_bad_mapping_is_refused_with_its_cause(text, cause, write, refusal):
    assert cause in refusal(write("a.bvh", BVH), mapping=write("map.yaml", text))


@pytest.mark.parametrize(("name", "frames"), [("a.bvh", 2), ("a.bvh", 6), ("a.asf", 6), ("a.amc", 6)])
def test_a_damaged_file_loads_or_is_refused_but_never_crashes(name, frames, write):
    rng = np.random.default_rng(0)
    person = perform(frames=frames)
    texts = dict(zip(("a.asf", "a.amc", "a.bvh"), (*acclaim_texts(person), bvh_text(person)), strict=True))
    paths = {file: write(file, text) for file, text in texts.items()}
    for _ in range(25):
        start = rng.integers(len(texts[name]))
        write(name, texts[name][:start] + texts[name][start + rng.integers(40) :])
        with contextlib.suppress(InputError):
            assert np.isfinite(load_clip(paths[name.replace("asf", "amc")]).positions).all()
