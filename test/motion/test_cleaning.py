import numpy as np
import pytest

from zmptrack_ros.motion.capture import HANDS, HEELS, PELVIS, TOES, Capture
from zmptrack_ros.motion.clean import clean
from zmptrack_ros.motion.contacts import PALM_HEIGHT, detect_contacts, uses_hands
from zmptrack_ros.motion.synthetic.builtins import BUILTINS
from zmptrack_ros.robot.keypoints import EXTREMITIES


@pytest.fixture(scope="module")
def walk():
    return BUILTINS["walk"]()


def cleaned(clip, positions):
    return clean(Capture(positions, clip.fps, None, unit=1.0), clip.name)


def times(clip):
    return np.arange(len(clip.positions)) / clip.fps


def distance(a, b):
    return np.linalg.norm(a.positions - b.positions, axis=-1).max()


def test_a_clean_walk_is_left_nearly_alone(walk):
    assert distance(cleaned(walk, walk.positions), walk) < 0.02


def test_noise_is_removed_without_lag(walk):
    noisy = walk.positions + np.random.default_rng(0).normal(0, 0.003, walk.positions.shape)
    error = cleaned(walk, noisy).positions[:, PELVIS] - walk.positions[:, PELVIS]
    assert error[:, :2].std() < 0.002
    assert np.abs(error[:, :2].mean(axis=0)).max() < 0.001


@pytest.mark.parametrize("frames", [1, 10])
def test_a_pop_is_removed(walk, frames):
    popped = walk.positions.copy()
    popped[200 : 200 + frames, TOES[0]] += (0.2, 0.1, 0.3)
    clip = cleaned(walk, popped)
    assert distance(clip, cleaned(walk, walk.positions)) < 0.02
    assert any("pops" in note for note in clip.notes)


def test_a_raised_and_sloping_floor_is_levelled(walk):
    sloping = walk.positions.copy()
    sloping[..., 2] += 0.3 + 0.01 * times(walk)[:, None]
    clip = cleaned(walk, sloping)
    assert distance(clip, cleaned(walk, walk.positions)) < 0.005
    assert clip.positions[..., 2].min() >= 0


def test_climbing_is_warned_of(walk):
    climbing = walk.positions.copy()
    climbing[..., 2] += 0.08 * times(walk)[:, None]
    assert any(note.startswith("warning") for note in cleaned(walk, climbing).notes)


def test_flight_stays_ballistic():
    jump = BUILTINS["jump_turn"]()
    flying = ~detect_contacts(jump).any(axis=1)
    change = cleaned(jump, jump.positions + np.array([0, 0, 0.05])).positions - jump.positions
    assert flying.sum() > 0.2 * jump.fps
    assert np.abs(change[flying, PELVIS, 2]).max() < 0.01


def test_skating_feet_are_held_still(walk):
    clip = cleaned(walk, walk.positions + times(walk)[:, None, None] * (0.05, 0, 0))
    flat = detect_contacts(walk)[1:, [0, 2]].all(axis=1)
    speeds = np.linalg.norm(np.diff(clip.positions[:, HEELS[0], :2], axis=0), axis=1) * clip.fps
    assert np.median(speeds[flat]) < 0.005


def test_a_walk_on_the_spot_gets_its_travel_back(walk):
    third = len(walk.positions) // 3
    steady = walk.positions[third : 2 * third]
    travel = (steady[-1, PELVIS] - steady[0, PELVIS]) * (1, 1, 0)
    clip = cleaned(walk, steady - np.linspace(0, travel, third)[:, None])
    assert clip.positions[-1, PELVIS, :2] - clip.positions[0, PELVIS, :2] == pytest.approx(travel[:2], abs=0.1)


def test_hovering_hands_are_brought_down_under_a_cartwheel():
    cartwheel = BUILTINS["cartwheel"]()
    down = detect_contacts(cartwheel)[:, EXTREMITIES.index(HANDS[0])]
    hovering = cartwheel.positions.copy()
    hovering[:, HANDS, 2] += 0.1
    clip = cleaned(cartwheel, hovering)
    assert np.median(clip.positions[down, HANDS[0], 2]) == pytest.approx(PALM_HEIGHT, abs=0.005)
    assert uses_hands(clip)


def test_a_walk_always_has_a_foot_down_and_never_a_hand(walk):
    contacts = detect_contacts(walk)
    assert contacts.shape == (len(walk.positions), 6)
    assert contacts[:, :4].any(axis=1).all()
    assert not contacts[:, :4].all(axis=0).any()
    assert not uses_hands(walk)
