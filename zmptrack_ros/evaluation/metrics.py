"""A trial's figures. Those that vary in time cover the clip itself, without the stands around it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.control.controller import PERIOD
from zmptrack_ros.evaluation.recording import Recording
from zmptrack_ros.reference.reference import Reference, turned, yaw_between
from zmptrack_ros.robot.description import FEET
from zmptrack_ros.robot.keypoints import EXTREMITIES
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.robot.survey import survey
from zmptrack_ros.task.balance import Balance

BLOCK = 1000  # steps compared at once, which bounds the memory that a long trial takes


@dataclass(frozen=True)
class Metrics:
    success: bool
    local_rmse_cm: float
    slip_rms_cm_s: float
    zmp_margin_p10_cm: float
    progress_error_m_s: float
    heading_error_deg: float
    torque_change_rms: float  # from tick to tick, as a share of the limit
    solve_ms: Floats
    solver_failure_rate: float

    @property
    def completed(self) -> bool:
        tracked = self.local_rmse_cm <= 10 and self.progress_error_m_s <= 0.3 and self.heading_error_deg <= 30
        return self.success and tracked


def margins(robot: Robot, recording: Recording, hands: bool, floors: Floats | None = None) -> Floats:
    """The ZMP's margin at each step, or NaN. `floors` is the targets' `floor` at each step, on uneven ground."""
    balance, found = Balance(robot), []
    for step, (qpos, wrenches) in enumerate(zip(recording.qpos, recording.wrenches, strict=True)):
        if floors is not None:
            balance.floor[:] = floors[step]
        balance.update(qpos, wrenches, hands)
        found.append(balance.margin)
    return np.array(found)


def _compare(robot: Robot, reference: Reference, time: Floats, qpos: Floats) -> tuple[Floats, ...]:
    """At each step: the yaw from the reference, the extremities' mean squared error, the CoM, intent and floor."""
    actual, wanted = survey(robot, qpos), reference.at(time)
    yaw = yaw_between(actual.rotation, wanted.rotation)
    local = turned(actual.keypoints - actual.keypoints[:, :1], -yaw[:, None])
    squared = np.sum((local - wanted.keypoints)[:, EXTREMITIES] ** 2, axis=-1).mean(axis=1)
    return yaw, squared, actual.com, wanted.intent.copy(), wanted.floor.copy()


def measure(robot: Robot, reference: Reference, recording: Recording) -> Metrics:
    time = recording.time
    blocks = (slice(first, first + BLOCK) for first in range(0, len(time), BLOCK))
    compared = [_compare(robot, reference, time[block], recording.qpos[block]) for block in blocks]
    yaw, squared_error, com, intent, floor = map(np.concatenate, zip(*compared, strict=True))
    # A trial that fails before the clip starts is measured on what there is of it.
    scored = (time >= reference.start) & (time <= reference.end) if time[-1] > reference.start else time >= 0
    progress = np.gradient(com, time, axis=0) - turned(intent, yaw[0])
    squares, count = recording.sliding[scored, : None if reference.hands else FEET].sum(axis=(0, 1))
    margin = margins(robot, recording, reference.hands, floor)[scored]
    per_tick = round(PERIOD / (time[1] - time[0]))
    return Metrics(
        success=not recording.failed,
        local_rmse_cm=100 * float(np.sqrt(squared_error[scored].mean())),
        slip_rms_cm_s=100 * float(np.sqrt(squares / max(count, 1))),
        zmp_margin_p10_cm=100 * float(np.nanpercentile(margin, 10)) if np.isfinite(margin).any() else 0.0,
        progress_error_m_s=float(np.linalg.norm(progress[scored, :2], axis=1).mean()),
        heading_error_deg=abs(float(np.angle(np.exp(1j * (yaw[-1] - yaw[0])), deg=True))),
        torque_change_rms=float(np.sqrt(np.mean(np.diff(recording.ctrl[::per_tick], axis=0) ** 2))),
        solve_ms=1000 * recording.solve_time,
        solver_failure_rate=1 - float(recording.improved.mean()),
    )


def summarise(trials: Sequence[Metrics]) -> dict[str, float]:
    """Means over the trials, but for solve times, which are pooled."""

    def mean(name: str) -> float:
        return float(np.mean([getattr(trial, name) for trial in trials]))

    solve_ms = np.concatenate([trial.solve_ms for trial in trials])
    averaged = "local_rmse_cm slip_rms_cm_s zmp_margin_p10_cm progress_error_m_s heading_error_deg torque_change_rms"
    return {
        "trials": len(trials),
        "success_rate": mean("success"),
        "completed_rate": mean("completed"),
        **{name: mean(name) for name in averaged.split()},
        "solve_ms_mean": float(solve_ms.mean()),
        "solve_ms_p95": float(np.percentile(solve_ms, 95)),
        "timeout_rate": float(np.mean(solve_ms > 1000 * PERIOD)),
        "solver_failure_rate": mean("solver_failure_rate"),
    }
