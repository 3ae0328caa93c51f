"""A recorded run of the ROS stack as a reference and a recording, which the metrics and the plots take."""

from itertools import pairwise
from pathlib import Path

import mujoco
import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.control.controller import PERIOD
from zmptrack_ros.control.reading import from_sensor_frames, sensor_bodies
from zmptrack_ros.errors import InputError
from zmptrack_ros.evaluation.bag_topics import TRUTH, WRENCHES, Entry, read_topics
from zmptrack_ros.evaluation.recording import Recording
from zmptrack_ros.evaluation.trial import FALL_TIME
from zmptrack_ros.reference.reference import RATE, Reference, as_targets
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.sim.plant import Plant

BREAK = 0.5  # s by which the odometry's clock jumps, either way, between two runs
MOVING = 0.02  # rad/s of the reference's fastest joint

Topics = dict[str, list[Entry]]


def _runs(topics: Topics) -> list[Topics]:
    """The stretches between resets in which the robot was driven."""
    odometry = topics["odom"]
    breaks = [after[0] for before, after in pairwise(odometry) if abs(after[1] - before[1]) > BREAK]
    runs = [
        {topic: [entry for entry in entries if first <= entry[0] < end] for topic, entries in topics.items()}
        for first, end in pairwise([0, *breaks, 2**63])
    ]
    needed = ("joint_states", "reference", "solve_time")
    return [run for run in runs if all(run[topic] for topic in needed) and len(_times(run)) > 2]


def _torques(run: Topics) -> list[Entry]:
    return [entry for entry in run.get("safe_torques", run["torques"]) if np.isfinite(entry[1])]


def _times(run: Topics) -> Floats:
    """A row for each tick, from the first torque on."""
    driven, stamps = [stamp for _, stamp, torque in _torques(run) if torque.any()], [one[1] for one in run["odom"]]
    if not driven:
        return np.zeros(0)
    first = max(driven[0], min(stamps))
    return first + PERIOD * np.arange(round((max(stamps) - first) / PERIOD))


def _at(entries: list[Entry], times: Floats) -> Floats:
    """The values with the nearest stamps."""
    stamps, first = np.unique([stamp for _, stamp, _ in entries], return_index=True)
    return np.array([entries[index][2] for index in first[np.searchsorted((stamps[1:] + stamps[:-1]) / 2, times)]])


def _reference(name: str, chunks: list[Entry], times: Floats, notes: tuple[str, ...]) -> Reference:
    """At each instant, the target of the last chunk that had begun."""
    chunks = sorted(chunks, key=lambda chunk: chunk[1])
    moments = times[0] + np.arange(round((times[-1] - times[0]) * RATE) + 2) / RATE
    rows = []
    for moment, index in zip(moments, np.searchsorted([one[1] for one in chunks], moments + 1e-6), strict=True):
        _, stamp, chunk = chunks[max(index - 1, 0)]
        place = min(max((moment - stamp) * RATE, 0), len(chunk) - 1)
        below, above = chunk[int(place)], chunk[min(int(place) + 1, len(chunk) - 1)]
        rows.append(below + place % 1 * (above - below))
    frames = as_targets(np.array(rows))
    moving = np.flatnonzero(np.abs(frames.posture_rate).max(axis=1) > MOVING)
    first, last = moving[[0, -1]] if len(moving) > 1 else (0, len(frames) - 1)
    return Reference(name, frames, np.zeros((len(frames), 0)), first / RATE, last / RATE, notes)


def _states(run: Topics, sources: list[str], times: Floats) -> tuple[Floats, Floats]:
    (angles, rates), base = np.hsplit(_at(run[sources[0]], times), 2), _at(run[sources[1]], times)
    for row in base:  # an odometry's velocity is in the base's frame
        mujoco.mju_normalize4(row[3:7])
        mujoco.mju_rotVecQuat(row[7:10], row[7:10].copy(), row[3:7])
    return np.hstack([base[:, :7], angles]), np.hstack([base[:, 7:], rates])


def _solves(run: Topics) -> tuple[Floats, np.ndarray]:
    """The diagnostics count the failures, and do not say which ticks they were."""
    solve_time = np.array([values[0] for *_, values in run["solve_time"]])
    ticks, failures = (
        np.diff([values for *_, values in run["diagnostics"]] or [np.zeros(2)], axis=0).clip(0).sum(axis=0)
    )
    return solve_time, np.arange(len(solve_time)) >= round(len(solve_time) * failures / max(ticks, 1))


def _recording(robot: Robot, run: Topics, sources: list[str], times: Floats, hands: bool) -> Recording:
    """What no sensor reports, which contacts slide and whether the robot is down, comes from the model."""
    (qpos, qvel), torques = _states(run, sources, times), _at(_torques(run), times)
    # A wrench is stamped at the end of the step in which it acted.
    sensed = [_at(run[topic], times + PERIOD) if run.get(topic) else np.zeros((len(times), 6)) for topic in WRENCHES]
    plant, bodies, rows, down = Plant(robot), sensor_bodies(robot), [], 0
    for *state, torque, wrenches in zip(qpos, qvel, torques, np.stack(sensed, axis=1), strict=True):
        plant.reset(*state)
        plant.step(torque)
        touch = plant.touch()
        rows.append((plant.ctrl.copy(), from_sensor_frames(plant.data, bodies, wrenches), touch.sliding))
        down = down + 1 if touch.is_fall(hands) else 0
        if failed := down * PERIOD >= FALL_TIME - 1e-9:
            break
    ctrl, wrenches, sliding = map(np.array, zip(*rows, strict=True))
    kept = slice(len(rows))
    return Recording(times[kept] - times[0], qpos[kept], qvel[kept], ctrl, wrenches, sliding, *_solves(run), failed)


def read_bag(
    path: str | Path, robot: Robot, namespace: str = "", run: int | None = None
) -> tuple[Reference, Recording]:
    """One run of a bag, counted from 1, or else its longest. Its ground truth is used if it has one."""
    path = Path(path)
    try:
        runs = _runs(read_topics(path, robot, namespace))
        if not runs:
            raise InputError("the robot was never driven")
        if run is not None and not 1 <= run <= len(runs):
            raise InputError(f"no run {run}; it holds {len(runs)}")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    number = run or 1 + int(np.argmax([len(_times(one)) for one in runs]))
    chosen = runs[number - 1]
    sources = TRUTH if all(chosen.get(topic) for topic in TRUTH) else ["joint_states", "odom"]
    times, note = _times(chosen), f"run {number} of {len(runs)}, measured on {' and '.join(sources)}"
    reference = _reference(path.stem, chosen["reference"], times, (note,))
    return reference, _recording(robot, chosen, sources, times, reference.hands)
