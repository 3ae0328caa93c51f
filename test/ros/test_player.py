"""The player and the stream, which need no ROS."""

import numpy as np
import pytest

from zmptrack_ros.control.controller import PERIOD, Controller
from zmptrack_ros.errors import InputError
from zmptrack_ros.reference.channels import Channels
from zmptrack_ros.reference.load import load_reference
from zmptrack_ros.reference.player import CHUNK, NOTICE, SETTLING, Player
from zmptrack_ros.reference.reference import RATE, as_rows, as_targets
from zmptrack_ros.reference.splice import placed
from zmptrack_ros.reference.stops import is_still
from zmptrack_ros.reference.stream import Stream
from zmptrack_ros.sim.plant import Plant


@pytest.fixture(scope="module")
def motions(robot):
    return {name: load_reference(name, robot) for name in ("walk", "run", "jump_turn", "cartwheel")}


def started(robot, reference, **options):
    player = Player(robot, reference, **options)
    player.restart(0.0, reference.qpos[0])
    return player


def played(player, start, end):
    return np.concatenate([player.chunk(tenth / 10)[0][:10] for tenth in range(round(10 * start), round(10 * end))])


def test_an_undisturbed_player_gives_the_reference_itself(robot, motions):
    frames = as_rows(motions["jump_turn"].frames)
    rows = played(started(robot, motions["jump_turn"]), 0, 12)[SETTLING:]
    assert np.abs(rows[: len(frames)] - frames).max() < 1e-3
    assert is_still(rows[len(frames) :])


def test_a_loop_goes_on_from_where_the_reference_ended(robot, motions):
    walk = motions["walk"]
    pelvis = as_targets(played(started(robot, walk, loop=True), 0, 2 * walk.duration + 0.4)).pelvis
    assert pelvis[-1, 0] == pytest.approx(2 * walk.frames.pelvis[-1, 0], abs=0.02)


def test_speed_shortens_the_motion_and_scales_its_rates(robot, motions):
    walk = motions["walk"]
    player = started(robot, walk, speed=1.25)
    frames = as_targets(played(player, 0, walk.duration / 1.25 + 0.5))
    assert player.standing
    assert frames.intent[:, 0].max() == pytest.approx(1.25 * walk.frames.intent[:, 0].max(), rel=0.01)


def test_a_cartwheel_is_not_stopped_upside_down(robot, motions):
    cartwheel = motions["cartwheel"]
    inverted = cartwheel.frames.keypoints[:, 1, 2].argmin() / RATE
    player = started(robot, cartwheel)
    player.chunk(inverted - 0.5)
    player.pause()
    end = player.chunk(inverted + 5)[0]
    assert is_still(end)
    assert as_targets(end).keypoints[0, 1, 2] > 0.4


@pytest.mark.parametrize("seed", range(3))
def test_commands_at_any_time_give_notice_and_leave_no_jump(robot, motions, seed):
    random, player, rows = np.random.default_rng(seed), started(robot, motions["walk"], loop=True), []
    commands = [
        player.pause,
        player.play,
        lambda: player.switch(motions[random.choice(list(motions))]),
        lambda: player.change_speed(random.uniform(0.8, 1.2)),
    ]
    time = 0.0
    for _ in range(12):
        before = player.chunk(time)[0]
        commands[random.integers(len(commands))]()
        assert np.array_equal(player.chunk(time)[0][:NOTICE], before[:NOTICE])
        start, time = time, time + random.integers(1, 25) / 10
        rows.append(played(player, start, time))
    frames = as_targets(np.concatenate(rows))
    assert np.abs(np.diff(frames.pelvis, axis=0)).max() < 0.05
    assert np.abs(np.diff(frames.keypoints, axis=0)).max() < 0.15
    assert np.abs(np.diff(frames.rotation, axis=0)).max() < 0.1


def test_the_robot_stops_in_mid_run_and_sets_off_again(robot, motions):
    run, plant, controller = motions["run"], Plant(robot), Controller(robot)
    player, speeds = started(robot, run), []
    plant.reset(run.qpos[0], np.zeros(robot.model.nv))
    for tick in range(2000):
        {600: player.pause, 1300: player.play}.get(tick, lambda: None)()
        if tick % 20 == 0:
            rows, first_time = player.chunk(plant.time)
            controller.follow(as_targets(rows), first_time)
        if tick == 0:
            controller.reset(0.0, plant.qpos, plant.qvel)
        plant.step(controller.update(plant.time, plant.qpos, plant.qvel)[0])
        assert not plant.touch().is_fall(hands=False), tick * PERIOD
        speeds.append(plant.qvel[0])
    assert min(max(speeds[:800]), max(speeds[1300:])) > 1.2
    assert np.abs(speeds[1250:1300]).max() < 0.15


def test_channels_are_matched_by_name(robot, motions):
    channels, rows = Channels(robot), as_rows(motions["walk"].frames[200:210])
    packed = channels.pack(rows)
    assert packed[0, channels.names.index("pelvis/z")] == motions["walk"].frames.pelvis[200, 2]
    assert channels.unpack(channels.names[::-1], packed[:, ::-1]) == pytest.approx(rows)
    with pytest.raises(InputError, match="no channel pelvis/x"):
        channels.unpack(channels.names[1:], packed[:, 1:])
    with pytest.raises(InputError, match="not finite"):
        channels.unpack(channels.names, packed * np.nan)


def test_a_stream_that_runs_dry_ends_in_a_stand_with_the_same_heading(robot, motions):
    quarter_turn = np.array([1, 0, 0, 1]) / np.sqrt(2)
    stream = Stream(robot)
    stream.take(placed(as_rows(motions["walk"].frames[300 : 301 + CHUNK]), np.zeros(3), quarter_turn), 5.0)
    assert not stream.end_in_a_stand(5.9)
    assert stream.end_in_a_stand(6.1)
    assert is_still(as_rows(stream.frames)[-1:])
    assert abs(stream.frames.rotation[-1] @ quarter_turn) > 0.98
