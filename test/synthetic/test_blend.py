import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.load import load_clip
from zmptrack_ros.motion.synthetic import body as b
from zmptrack_ros.motion.synthetic.blend import with_stands

# Windows that begin and end in double support, in mid-swing, in a running stance and in flight.
CUTS = [
    ("walk", 2.44, 3.2),
    ("walk", 2.7, 3.42),
    ("run", 3.0, 3.9),
    ("run", 3.2, 4.1),
    ("jump_turn", 1.4, 1.55),
]


def window(clip, start, end):
    return replace(clip, positions=clip.positions[round(start * clip.fps) : round(end * clip.fps) + 1])


@pytest.fixture(scope="module", params=CUTS, ids=str)
def blended(request, builtin):
    name, start, end = request.param
    clip = window(builtin(name), start, end)
    return clip, *with_stands(clip)


@pytest.fixture
def leads(blended):
    """The lead-out and the reversed lead-in, each beginning with two frames of the original."""
    _, longer, start, end = blended
    first, last = round(start * longer.fps), round(end * longer.fps)
    return longer.positions[last - 1 :], longer.positions[first + 1 :: -1]


def test_the_original_is_unchanged_between_the_returned_times(blended):
    clip, longer, start, end = blended
    np.testing.assert_array_equal(window(longer, start, end).positions, clip.positions)


def test_both_ends_are_stands(leads, assert_stands):
    for lead in leads:
        assert_stands(lead, 100)


def test_velocity_carries_over_the_seams(leads):
    for lead in leads:
        before, after = np.diff(lead[:3], axis=0) * 100
        assert np.linalg.norm(b.centre_of_mass(after - before)) < 0.2
        assert np.sqrt(np.mean(np.sum((after - before) ** 2, axis=-1))) < 0.6


def test_feet_neither_skate_nor_sink(leads, skating):
    for lead in leads:
        assert skating(lead, 100) < 0.05
        assert lead[..., 2].min() > -0.01


def test_the_floor_never_has_to_pull(leads):
    for lead in leads:
        assert np.diff(b.centre_of_mass(lead)[::4, 2], 2).min() / 0.04**2 > -1.1 * b.GRAVITY


@pytest.mark.parametrize("cut", CUTS[:4], ids=str)
def test_feet_keep_to_their_own_sides(builtin, cut):
    positions = with_stands(window(builtin(cut[0]), *cut[1:]))[0].positions
    left, right = (positions[:, b.HEELS, 1] + positions[:, b.TOES, 1]).T / 2
    assert np.min(left - right) > 0.14


def test_a_clip_that_stands_takes_no_step(builtin):
    longer, start, _ = with_stands(window(builtin("walk"), 0.0, 0.0))
    assert start < 1.3
    assert np.ptp(longer.positions[:, b.HEELS + b.TOES], axis=0).max() < 1e-3


def test_a_smaller_body_elsewhere_gets_the_same_steps_to_scale(builtin):
    clip = window(builtin("walk"), 2.7, 3.42)
    turn = Rotation.from_euler("z", 2.5).as_matrix()

    def move(positions):
        return 0.64 * positions @ turn + [3.0, -2.0, 0.0]

    small = replace(clip, fps=clip.fps / 0.8, positions=move(clip.positions))
    np.testing.assert_allclose(with_stands(small)[0].positions, move(with_stands(clip)[0].positions), atol=0.02)


@pytest.mark.parametrize(("start", "end", "verb"), [(2.35, 4.0, "starts"), (0.5, 2.35, "ends")])
def test_an_inverted_end_is_refused_with_a_window_that_works(builtin, start, end, verb):
    clip = window(builtin("cartwheel"), start, end)
    with pytest.raises(InputError, match=f"cartwheel {verb} inverted") as error:
        with_stands(clip)
    suggested = re.search(r"--window ([\d.]+):([\d.]+)", str(error.value)).groups()
    with_stands(window(clip, *map(float, suggested)))


def test_a_clip_that_is_never_upright_is_told_so(builtin):
    with pytest.raises(InputError, match="never upright"):
        with_stands(window(builtin("cartwheel"), 2.3, 2.4))


@pytest.mark.parametrize(
    "file",
    ["cmu_bvh/02_01.bvh", "cmu_bvh/09_01.bvh", "cmu_amc/49_06.amc", "mjpc/CMU-CMU-108-108_13_poses.xml"],
)
def test_real_clips_get_stands(shared, assert_stands, file):
    longer, _, _ = with_stands(load_clip(shared / "motions" / file, None))
    assert_stands(longer.positions, longer.fps)
    assert_stands(longer.positions[::-1], longer.fps)
