import re
from dataclasses import replace

import numpy as np
import pytest
from performer import RIGS, acclaim_texts, add, bvh_text, largest_error, perform, with_extras, without
from scipy.spatial.transform import Rotation

from zmptrack_ros.motion.capture import HANDS, HEAD, HEELS, TOES, normalised, trunk_axes
from zmptrack_ros.motion.convention import UNITS, UP_AXES
from zmptrack_ros.motion.load import load_clip


@pytest.mark.parametrize("seed", range(45))
def test_a_random_skeleton_round_trips_through_bvh(seed, write):
    rng = np.random.default_rng(seed)
    joints = with_extras(perform(seed, frames=40), rng)
    rest_frame = seed % 2
    up, unit = rng.choice(list(UP_AXES)), rng.choice(list(UNITS.values()))
    text = bvh_text(joints, seed, list(RIGS)[seed % len(RIGS)], up, unit, rest_frame)
    clip = load_clip(write("clip.bvh", text))

    assert clip.fps == 60
    assert largest_error(clip, joints, rest_frame) < 0.005
    assert np.abs(clip.positions[:, HEELS + TOES, 2]).max() < 0.002
    for point, name in ((HANDS[0], "left_wrist"), (HANDS[1], "right_wrist"), (HEAD, "head")):
        distance = np.linalg.norm(clip.positions[:, point] - joints[name].position[rest_frame:], axis=1)
        assert distance == pytest.approx(0.077, abs=0.018)


@pytest.mark.parametrize("seed", range(3))
def test_a_random_skeleton_round_trips_through_asf_and_amc(seed, write):
    joints = perform(seed)
    asf, amc = acclaim_texts(joints, seed)
    write("anna.asf", asf)
    assert largest_error(load_clip(write("anna_squat.amc", amc)), joints) < 0.005


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text.replace("\n", "\r\n", 50),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text.replace("\n", " \n\n"),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace("\n{", " {"),
        lambda text: text.replace(".", ","),
        str.lower,
    ],
)
def test_how_a_bvh_is_spelled_does_not_matter(respell, write):
    joints = perform()
    assert largest_error(load_clip(write("CLIP.BVH", respell(bvh_text(joints)))), joints) < 0.005


def test_position_channels_may_hold_only_the_change_from_the_offset(write):
    joints = perform()
    head, motion = bvh_text(joints).split("MOTION\n")
    last = list(re.finditer(r"CHANNELS 3 .*", head))[-1]
    assert "CHANNELS" not in head[last.end() :]
    head = f"{head[: last.end()]} Xposition Yposition Zposition{head[last.end() :]}"
    count, time, *rows = motion.splitlines()
    padded = load_clip(write("a.bvh", "\n".join([head + "MOTION", count, time, *(f"{r} 0 0 0" for r in rows)])))
    assert padded.positions == pytest.approx(load_clip(write("b.bvh", bvh_text(joints))).positions)


def test_a_stale_offset_under_a_fixed_root_is_not_added_to_the_position(write):
    joints = perform()
    add(joints, "reference", None, (0, 0, 0), Rotation.identity(90))
    joints["pelvis"] = replace(joints["pelvis"], parent="reference")
    text = re.sub(r"(JOINT.*\n\{\n)OFFSET.*", r"\1OFFSET 0 94 -452", bvh_text(joints), count=1)
    assert largest_error(load_clip(write("clip.bvh", text)), joints) < 0.005


def test_all_four_limbs_may_hang_from_one_joint(write):
    joints = perform()
    for joint in ("left_collar", "right_collar", "neck"):
        joints[joint] = replace(joints[joint], parent="pelvis")
    text = bvh_text(without(joints, "spine", "chest"))
    assert largest_error(load_clip(write("clip.bvh", text)), joints) < 0.1


def test_a_mapping_beside_the_clip_is_found(write):
    path = write("clip.bvh", bvh_text(perform()))
    write("mapping.yaml", "fps: 30")
    assert load_clip(path).fps == 30
    write("clip.mapping.yaml", "fps: 50")
    assert load_clip(path).fps == 50


def test_an_unusual_unit_is_scaled_to_an_adult(write):
    clip = load_clip(write("clip.bvh", bvh_text(perform(), unit=0.004)))
    assert clip.positions[0, HEAD, 2] == pytest.approx(1.62, abs=0.08)


def test_a_small_body_in_centimetres_keeps_its_size(write):
    small, adult = (load_clip(write("clip.bvh", bvh_text(perform(), unit=unit))) for unit in (0.015, 0.01))
    assert small.positions[:, HEAD] == pytest.approx(adult.positions[:, HEAD] / 1.5, abs=0.005)


def test_a_rig_without_toes_gets_feet_that_point_forward(write):
    joints = without(perform(), "tip", "toe")
    for side in ("left", "right"):
        add(joints, f"{side}_sole", f"{side}_ankle", (0, 0, 0))
    positions = load_clip(write("clip.bvh", bvh_text(joints))).positions
    assert (normalised(positions[0, TOES] - positions[0, HEELS]) @ trunk_axes(positions)[0][0] > 0.9).all()


def test_a_mapping_settles_a_rig_whose_shape_misleads(write, refusal):
    joints = perform()
    add(joints, "pole", "chest", (0, 0, 2.0))
    path = write("clip.bvh", bvh_text(joints, rig="foreign"))
    assert "left_knee: NAME" in refusal(path)

    head = re.search(r"JOINT (n\d+)\n\{\n.*\n.*\nEnd Site", path.read_text())[1]
    ends = "left_wrist: main.g\nright_wrist: main.d\nleft_ankle: pied.g\nright_ankle: pied.d"
    mapping = write("map.yaml", f"{ends}\nhead: {head}")
    assert largest_error(load_clip(path, mapping=mapping), joints) < 0.005


def test_a_mapping_overrides_rate_unit_and_up_axis(write):
    path = write("clip.bvh", bvh_text(perform(), up="z"))
    clip = load_clip(path, mapping=write("map.yaml", "fps: 30\nunit: 0.008\nup: Z"))
    assert clip.fps == 30
    assert clip.positions[:, HEAD] == pytest.approx(0.8 * load_clip(path).positions[:, HEAD], abs=0.005)


def test_a_quadruped_is_not_a_humanoid(write, refusal):
    joints = {}
    for name, joint in perform().items():
        stretch = 2.5 if name in ("spine", "chest") else 1
        add(joints, name, joint.parent, stretch * joint.offset, joint.rotation)
    assert "not a humanoid: its trunk" in refusal(write("dog.bvh", bvh_text(joints)))


def test_an_arm_alone_is_not_a_humanoid(write, refusal):
    person = perform()
    joints = {"pelvis": person["pelvis"], "left_elbow": replace(person["left_elbow"], parent="pelvis")}
    assert "not a humanoid" in refusal(write("arm.bvh", bvh_text(joints)))
