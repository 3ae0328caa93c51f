import numpy as np
import pytest

from zmptrack_ros.motion.capture import HEAD, HEELS, HIPS, TOES, leg_length
from zmptrack_ros.motion.contacts import detect_contacts, uses_hands
from zmptrack_ros.motion.load import load_clip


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


def test_one_take_is_the_same_as_bvh_and_as_amc(shared):
    bvh, amc = (load_clip(shared / "motions" / name) for name in ("cmu_bvh/02_01.bvh", "cmu_amc/02_01.amc"))
    assert np.linalg.norm(bvh.positions - amc.positions, axis=-1).max() < 0.01


@pytest.mark.parametrize(
    ("pattern", "hands"),
    [("*/90_02*", True), ("*/49_06*", True), ("*/*88_07*", True), ("*/*137_40*", False), ("*/*Crouch*", False)],
)
def test_hands_support_in_cartwheels_but_not_in_reaching_down(pattern, hands, shared):
    assert uses_hands(load_clip(next((shared / "motions").glob(pattern)))) == hands
