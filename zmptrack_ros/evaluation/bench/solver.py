"""What a tick costs."""

from collections.abc import Sequence
from time import perf_counter

import mujoco
import numpy as np

from zmptrack_ros.control.controller import Controller
from zmptrack_ros.control.methods import build_controller
from zmptrack_ros.evaluation.bench import Rows
from zmptrack_ros.evaluation.metrics import Metrics, measure, summarise
from zmptrack_ros.evaluation.recording import Recording
from zmptrack_ros.evaluation.trial import run_trial
from zmptrack_ros.planners.registry import PLANNERS
from zmptrack_ros.reference.reference import Reference
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.sim.plant import Plant

DIFFERENCED_STATES = 300


def _trial(robot: Robot, reference: Reference, realtime: bool = False, planner: str = "ilqg") -> Metrics:
    controller = build_controller(robot, planner=planner)
    return measure(robot, reference, run_trial(Plant(robot), controller, reference, realtime=realtime))


def _figures(trials: Sequence[Metrics]) -> dict[str, float]:
    summary, solve_ms = summarise(trials), np.concatenate([trial.solve_ms for trial in trials])
    return {
        "mean_ms": summary["solve_ms_mean"],
        "p95_ms": summary["solve_ms_p95"],
        "p99.9_ms": float(np.percentile(solve_ms, 99.9)),
        "timeout_rate": summary["timeout_rate"],
        "completed_rate": summary["completed_rate"],
        "rmse_cm": summary["local_rmse_cm"],
    }


def solve_times(robot: Robot, references: Sequence[Reference], realtime: bool) -> Rows:
    """A trial of each motion, then all their updates pooled."""
    trials = []
    for reference in references:
        trials.append(_trial(robot, reference, realtime))
        yield reference.name, _figures(trials[-1:])
    if len(trials) > 1:
        yield "all", _figures(trials)


def planner_times(robot: Robot, reference: Reference) -> Rows:
    for planner in PLANNERS:
        yield planner, _figures([_trial(robot, reference, planner=planner)])


def knot_costs(robot: Robot, reference: Reference, with_crocoddyl: bool) -> Rows:
    """Our whole update, divided by its knots, beside others' work on a knot. Each is a median."""
    controller = Controller(robot)
    recording, knots = run_trial(Plant(robot), controller, reference), len(controller.settings.horizon.steps)
    moving = np.linspace(reference.start, reference.end, DIFFERENCED_STATES) / recording.time[-1]
    ours = float(np.median(_at_shares(recording.solve_time, moving))) / knots
    costs = {"our update": ours, "mjd_transitionFD alone": _finite_differences(robot, recording, moving)}
    if with_crocoddyl:
        from zmptrack_ros.evaluation.bench.fddp import fddp_iteration

        costs["Crocoddyl's FDDP iteration"] = (
            fddp_iteration(robot, reference, controller.settings.horizon.steps) / knots
        )
    for name, cost in costs.items():
        yield name, {"per_knot_us": 1e6 * cost, "times_ours": cost / ours}


def _at_shares(rows: np.ndarray, shares: np.ndarray) -> np.ndarray:
    return rows[(shares.clip(0, 1) * (len(rows) - 1)).astype(int)]


def _finite_differences(robot: Robot, recording: Recording, shares: np.ndarray) -> float:
    """One-sided, which is the cheaper kind, at states of the trial."""
    model, data, seconds = robot.model, mujoco.MjData(robot.model), []
    by_state, by_control = np.zeros((2 * model.nv, 2 * model.nv)), np.zeros((2 * model.nv, model.nu))
    for row in _at_shares(np.arange(len(recording.time)), shares):
        data.qpos, data.qvel, data.ctrl = recording.qpos[row], recording.qvel[row], recording.ctrl[row]
        mujoco.mj_forward(model, data)
        data.qacc_warmstart = data.qacc
        began = perf_counter()
        mujoco.mjd_transitionFD(model, data, 1e-6, False, by_state, by_control, None, None)
        seconds.append(perf_counter() - began)
    return float(np.median(seconds))
