import numpy as np
import pytest

from zmptrack_ros.motion.capture import HEAD, HEELS, HIPS, TOES, leg_length
from zmptrack_ros.motion.contacts import detect_contacts, uses_hands
from zmptrack_ros.motion.load import load_clip
from zmptrack_ros.reference.load import load_reference


@pytest.mark.parametrize("pattern", ["accad/*", "cmu_amc/*.amc", "cmu_bvh/*", "exporters/*.bvh", "mjpc/*"])
def test_every_public_clip_is_an_upright_human_on_the_floor(pattern, shared):
    paths = sorted((shared / "motions").glob(pattern))
    assert paths
    for path in paths:
        clip = load_clip(path)
        p = clip.positions
        assert 0.8 < leg_length(p) < 1.05, path
        assert 1.35 < np.percentile(p[:, HEAD, 2], 80) < 1.9, path
        assert p[..., 2].min() == 0, path
        assert detect_contacts(clip).any(axis=1).mean() > 0.3, path
        forward, left = (p[:, TOES] - p[:, HEELS]).sum(axis=1), p[:, HIPS[0]] - p[:, HIPS[1]]
        assert np.median(np.cross(forward, left)[:, 2]) > 0, path
        assert not any("mirrored" in note or "on the spot" in note for note in clip.notes), path


def test_one_take_gives_the_same_reference_as_bvh_and_as_amc(shared, robot):
    names = ("cmu_bvh/02_01.bvh", "cmu_amc/02_01.amc")
    bvh, amc = (load_reference(shared / "motions" / name, robot) for name in names)
    times = np.linspace(0, bvh.end - bvh.start, 200)
    first, second = bvh.at(bvh.start + times), amc.at(amc.start + times)
    assert np.linalg.norm(first.keypoints - second.keypoints, axis=-1).max() < 0.01
    assert np.abs(first.pelvis - second.pelvis)[:, 2].max() < 0.01


@pytest.mark.parametrize(
    ("pattern", "hands"),
    [("*/90_02*", True), ("*/49_06*", True), ("*/*88_07*", True), ("*/*137_40*", False), ("*/*Crouch*", False)],
)
def test_hands_support_in_cartwheels_but_not_in_reaching_down(pattern, hands, shared):
    assert uses_hands(load_clip(next((shared / "motions").glob(pattern)))) == hands
