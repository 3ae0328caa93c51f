import numpy as np
import pytest
from scipy.ndimage import binary_erosion, gaussian_filter1d, label
from scipy.spatial import ConvexHull

from zmptrack_ros.motion.synthetic import body as b
from zmptrack_ros.motion.synthetic.builtins import BUILTINS

every_builtin = pytest.mark.parametrize("name", BUILTINS)


def clearance(clip):
    """(frames, 4): of the left foot, the right foot, the left hand and the right hand."""
    height = clip.positions[..., 2]
    return np.hstack([np.minimum(height[:, b.HEELS], height[:, b.TOES]), height[:, b.HANDS] - 0.03])


def com_derivative(clip, order):
    com = b.centre_of_mass(clip.positions)
    for _ in range(order):
        com = np.gradient(com, 1 / clip.fps, axis=0)
    return com


def test_there_are_five_and_each_bears_its_name(builtin):
    assert [builtin(name).name for name in BUILTINS] == [
        "walk",
        "run",
        "jump_turn",
        "cartwheel",
        "stop_and_go",
    ]


@every_builtin
def test_starts_and_ends_in_a_stand(builtin, assert_stands, name):
    clip = builtin(name)
    assert_stands(clip.positions, clip.fps)
    assert_stands(clip.positions[::-1], clip.fps)


@every_builtin
def test_bones_keep_their_lengths(builtin, name):
    x = builtin(name).positions
    bones = np.hstack([b.upper_bones(x), x[:, b.KNEES] - x[:, b.HIPS], x[:, b.TOES] - x[:, b.HEELS]])
    assert np.ptp(np.linalg.norm(bones, axis=-1), axis=0).max() < 1e-3


@every_builtin
def test_nothing_skates_or_sinks(builtin, skating, name):
    clip = builtin(name)
    assert skating(clip.positions, clip.fps) < 0.03
    assert clearance(clip).min() > -1e-3


@pytest.mark.parametrize(("name", "flights"), [("run", 8), ("jump_turn", 1)])
def test_flight_is_ballistic(builtin, name, flights):
    clip = builtin(name)
    airborne = binary_erosion(clearance(clip).min(axis=1) > 1e-3, iterations=3)
    assert label(airborne)[1] >= flights
    np.testing.assert_allclose(com_derivative(clip, 2)[airborne] + b.GRAVITY * b.UP, 0.0, atol=0.7)


@every_builtin
def test_the_zmp_keeps_to_the_supports(builtin, name):
    clip = builtin(name)
    com, force = com_derivative(clip, 0), com_derivative(clip, 2) + b.GRAVITY * b.UP
    torque = np.gradient(b.angular_momentum(clip.positions, 1 / clip.fps), 1 / clip.fps, axis=0)
    moment, force = (gaussian_filter1d(x, 3.0, axis=0) for x in (np.cross(com, force) + torque, force))
    pad = 0.03 * np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
    gaps, outside = clearance(clip), []
    for frame in range(0, len(com), 3):
        down = gaps[frame, [0, 1, 0, 1, 2, 3]] < 0.01
        if down.any() and force[frame, 2] > 5:
            zmp = np.array([-moment[frame, 1], moment[frame, 0]]) / force[frame, 2]
            points = clip.positions[frame, b.HEELS + b.TOES + b.HANDS][down, None, :2] + pad
            outside.append(np.max(ConvexHull(points.reshape(-1, 2)).equations @ [*zmp, 1.0]))
    assert np.percentile(outside, 90) < 0.03


def test_the_walk_takes_real_steps_from_heel_to_toe_and_swings_its_arms(builtin):
    clip = builtin("walk")
    x = clip.positions
    assert clearance(clip).min(axis=1).max() < 1e-3
    assert clearance(clip)[:, :2].max(axis=0).min() > 0.05
    heel_over_toe = (x[:, b.HEELS[0], 2] - x[:, b.TOES[0], 2])[clearance(clip)[:, 0] < 1e-3]
    assert heel_over_toe.min() < -0.015
    assert heel_over_toe.max() > 0.05
    feet, hands = (x[:, left, 0] - x[:, right, 0] for left, right in (b.HEELS, b.HANDS))
    assert feet.max() > 0.45
    assert np.corrcoef(feet, hands)[0, 1] < -0.9


def test_the_run_is_at_running_speed(builtin):
    assert 2.5 < np.percentile(com_derivative(builtin("run"), 1)[:, 0], 80) < 3.0


def test_stop_and_go_stands_between_two_walks(builtin):
    speed = com_derivative(builtin("stop_and_go"), 1)[:, 0]
    first, second = np.array_split(speed, 2)
    assert min(first.max(), second.max()) > 1.0
    assert abs(first[-1]) < 0.05


def test_the_jump_turns_half_way_round(builtin):
    hips = b.upper_bones(builtin("jump_turn").positions)[:, 0]
    yaw = np.unwrap(np.arctan2(hips[:, 1], hips[:, 0]))
    assert yaw[-1] - yaw[0] == pytest.approx(np.pi)


def test_the_cartwheel_goes_hand_hand_foot_foot_and_side_on_over_the_top(builtin):
    clip = builtin("cartwheel")
    landings = np.argwhere(np.diff((clearance(clip) < 2e-3).astype(int), axis=0) > 0)[:, 1]
    left_foot, right_foot, left_hand, right_hand = range(4)
    assert list(landings[1:5]) == [left_hand, right_hand, right_foot, left_foot]
    hips, spine = b.upper_bones(clip.positions[len(clip.positions) // 2])[:2]
    assert spine[2] < -0.9 * np.linalg.norm(spine)
    assert abs(hips[0]) > 0.95 * np.linalg.norm(hips)
