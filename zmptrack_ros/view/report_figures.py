"""The report's figures: every row's spread, and the first trials of one motion side by side."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from zmptrack_ros.arrays import Floats
from zmptrack_ros.evaluation.recording import Recording
from zmptrack_ros.evaluation.results import Result
from zmptrack_ros.robot.description import FEET
from zmptrack_ros.robot.survey import survey
from zmptrack_ros.task.balance import Balance
from zmptrack_ros.task.support import polygon

WIDTH = 11.0  # inches
STYLE: Any = {
    "font.size": 9,
    "text.parse_math": False,  # labels are users' text
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "0.92",
    "axes.axisbelow": True,
    "figure.constrained_layout.use": True,
}
# After Okabe and Ito, for colour-blind readers.
COLOURS = ("#0072b2", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#e69f00", "#555555")
POLYGON_INTERVAL = 0.04  # s


class Measure(NamedTuple):
    name: str  # of a field of Metrics
    label: str
    short: str
    unit: str
    digits: int
    better: int  # the sign of an improvement


MEASURES = (
    Measure("zmp_margin_p10_cm", "ZMP margin P10", "Margin", "cm", 2, 1),
    Measure("slip_rms_cm_s", "Slip RMS", "Slip", "cm/s", 1, -1),
    Measure("local_rmse_cm", "Local RMSE", "RMSE", "cm", 1, -1),
    Measure("progress_error_m_s", "Progress error", "Prog.", "m/s", 2, -1),
    Measure("heading_error_deg", "Heading error", "Head.", "°", 1, -1),
)


def row_colours(rows: Sequence[str]) -> dict[str, str]:
    return {row: COLOURS[index % len(COLOURS)] for index, row in enumerate(rows)}


def overview(results: Sequence[Result], colours: Mapping[str, str]) -> Figure:
    """Completion with its Wilson interval, and each trial's margin, slip and error about their mean."""
    gaps = np.cumsum([index > 0 and r.motion != results[index - 1].motion for index, r in enumerate(results)])
    places = np.arange(len(results)) + (0.6 if len(colours) > 1 else 0) * gaps
    figure = Figure((WIDTH, min(0.9 + 0.2 * (places[-1] + 1), 100)))
    first, *others = figure.subplots(1, 4, sharey=True)
    for place, result in zip(places, results, strict=True):
        colour = colours[result.row]
        first.plot(100 * np.array(result.wilson("completed")), [place, place], color=colour, alpha=0.5)
        first.plot(100 * result.count("completed") / len(result.trials), place, "o", color=colour, markersize=5)
        for axes, measure in zip(others, MEASURES, strict=False):
            values = list(result.values(measure.name).values())
            axes.plot(values, [place] * len(values), "|", color=colour, alpha=0.4, markersize=7)
            axes.plot(np.mean(values), place, "o", color=colour, markersize=5)
    first.set_yticks(places, [f"{result.motion} · {result.row}" for result in results])
    first.set(xlim=(-4, 104), ylim=(places[-1] + 0.7, -0.7), xlabel="Completed (%)")
    for axes, measure in zip(others, MEASURES, strict=False):
        axes.set(xlabel=f"{measure.label} ({measure.unit})", xlim=(0, 1.04 * axes.get_xlim()[1]))
    return figure


class _Trace:
    """A trial's balance at each step of the clip, in a frame whose x runs the way that the reference travels."""

    def __init__(self, result: Result, recording: Recording) -> None:
        robot, reference = result.case.robot, result.case.reference
        balance, steps = Balance(robot), []
        for qpos, wrenches, floor in zip(
            recording.qpos, recording.wrenches, reference.at(recording.time).floor, strict=True
        ):
            balance.floor[:] = floor
            balance.update(qpos, wrenches, reference.hands)
            steps.append((balance.margin, balance.zmp.copy(), balance.points.copy()))
        shown = np.flatnonzero((recording.time >= reference.start) & (recording.time <= reference.end))
        x, y = reference.qpos[-1, :2] - reference.qpos[0, :2]
        angle = np.arctan2(y, x)
        turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        squares, count = recording.sliding[shown, : None if reference.hands else FEET].sum(axis=1).T
        stride = round(POLYGON_INTERVAL / robot.model.opt.timestep)
        self.time: Floats = recording.time[shown] - reference.start
        self.margin = 100 * np.array([step[0] for step in steps])[shown]
        self.slip = 100 * np.sqrt(squares / np.where(count > 0, count, np.nan))
        self.zmp = np.array([step[1] for step in steps])[shown] @ turn
        self.com = survey(robot, recording.qpos).com[shown, :2] @ turn
        self.polygons = [polygon(steps[step][2]) @ turn for step in shown[::stride]]


def _draw_ground(axes: Axes, trace: _Trace, colour: str) -> None:
    for corners in trace.polygons:
        axes.fill(*corners.T, color="0.5", alpha=0.12, linewidth=0)
    axes.plot(*trace.com.T, color="0.2", linewidth=0.8, linestyle="--")
    axes.plot(*trace.zmp.T, ".", color=colour, markersize=1.5)
    axes.set_aspect("equal", adjustable="datalim")


def first_trials(trials: Sequence[tuple[Result, Recording]], colours: Mapping[str, str]) -> Figure:
    """For each row: the ZMP over its support polygons from above, its margin, and the slip."""
    figure = Figure((WIDTH, min(0.6 + 1.25 * len(trials), 100)))
    grid = figure.subplots(len(trials), 3, squeeze=False, width_ratios=(3, 2, 2))
    for (ground, margin, slip), (result, recording) in zip(grid, trials, strict=True):
        trace, colour = _Trace(result, recording), colours[result.row]
        _draw_ground(ground, trace, colour)
        ground.set_ylabel(result.row, color=colour, fontweight="bold")
        for axes, values, top in ((margin, trace.margin, grid[0, 1]), (slip, trace.slip, grid[0, 2])):
            axes.plot(trace.time, values, color=colour, linewidth=0.9)
            if axes is not top:
                axes.sharex(top)
                axes.sharey(top)
        margin.axhline(result.trials[0].metrics.zmp_margin_p10_cm, color="0.2", linewidth=0.7, linestyle=":")
    titles = ("ZMP, support polygons and CoM (dashed), from above", "ZMP margin (cm) and its P10", "Slip (cm/s)")
    for top, bottom, title, unit in zip(grid[0], grid[-1], titles, ("m", "s", "s"), strict=True):
        top.set_title(title, fontsize=9)
        bottom.set_xlabel(unit)
    for axes in grid[0, 1:]:
        axes.autoscale()
        axes.set_ylim(bottom=0)
    return figure
