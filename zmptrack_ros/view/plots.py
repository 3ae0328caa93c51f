"""A trial's signals against time, and its path from above."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from zmptrack_ros.control.controller import PERIOD
from zmptrack_ros.reference.reference import turned, yaw_between
from zmptrack_ros.robot.survey import survey
from zmptrack_ros.view import scene
from zmptrack_ros.view.replay import Replay

MOST_POINTS = 3000
ROBOT, REFERENCE, POLYGON, ZMP = (
    "#{:02x}{:02x}{:02x}".format(*colour) for colour in (scene.ROBOT, scene.REFERENCE, scene.POLYGON, scene.ZMP)
)


def save_plots(replay: Replay, path: str | Path) -> None:
    """In any format that Matplotlib writes. The stands before and after the clip are shaded."""
    recording, reference = replay.recording, replay.reference
    rows = slice(None, None, max(len(recording.time) // MOST_POINTS, 1))
    time = recording.time[rows]
    moments, actual, wanted = list(replay.moments(time)), survey(replay.robot, recording.qpos[rows]), reference.at(time)
    intent = turned(wanted.intent, yaw_between(actual.rotation, wanted.rotation)[0])
    velocity, effort = np.gradient(actual.com, time, axis=0), 100 * np.abs(recording.ctrl[rows])
    signals: dict[str, dict[str, tuple]] = {
        "Error of feet and hands (cm)": {"": ([100 * moment.error for moment in moments], ROBOT)},
        "Pelvis height (m)": {
            "reference": (wanted.pelvis[:, 2], REFERENCE),
            "robot": (actual.keypoints[:, 0, 2], ROBOT),
        },
        "CoM speed (m/s)": {
            "intent": (np.hypot(*intent.T[:2]), REFERENCE),
            "robot": (np.hypot(*velocity.T[:2]), ROBOT),
        },
        "ZMP margin (cm)": {"": ([100 * moment.margin for moment in moments], POLYGON)},
        "Vertical ground force (weights)": {"": ([moment.force[2] for moment in moments], ZMP)},
        "Torque (% of the limit)": {"largest": (effort.max(axis=1), "silver"), "mean": (effort.mean(axis=1), ROBOT)},
    }
    figure = Figure(figsize=(12, 9), layout="constrained")
    figure.suptitle(f"{reference.name} on {replay.robot.name}", parse_math=False)
    *panels, solves, above = figure.subplots(4, 2).ravel()
    for panel, (title, lines) in zip(panels, signals.items(), strict=True):
        for label, (values, colour) in lines.items():
            panel.plot(time, values, color=colour, label=label, linewidth=1.2)
        panel.axvspan(0, reference.start, color="whitesmoke", zorder=0)
        panel.axvspan(reference.end, max(reference.end, time[-1]), color="whitesmoke", zorder=0)
        panel.set_xlim(time[0], time[-1])
        _label(panel, title, "time (s)")
    solves.hist(1000 * recording.solve_time, bins=80, color=ROBOT, log=True)
    solves.axvline(1000 * PERIOD, color=ZMP, linestyle="--", label="one tick")
    _label(solves, "Updates", "solve time (ms)")
    for moment in moments[:: max(len(moments) // 120, 1)]:
        if len(moment.polygon):
            above.fill(*moment.polygon.T[:2], color=POLYGON, alpha=0.06, linewidth=0)
    above.plot(*np.transpose([moment.zmp[:2] for moment in moments]), ".", color=ZMP, markersize=1.5, label="ZMP")
    above.plot(*actual.com.T[:2], color=ROBOT, label="CoM")
    above.set_aspect("equal", "datalim")
    _label(above, "Support from above (m)", "x (m)")
    figure.savefig(path, dpi=120)


def _label(panel: Axes, title: str, across: str) -> None:
    panel.set_title(title, loc="left", fontsize=10)
    panel.set_xlabel(across, fontsize=9)
    panel.spines[["top", "right"]].set_visible(False)
    if panel.get_legend_handles_labels()[1]:
        panel.legend(frameon=False, fontsize=9, ncols=2, loc="lower right", bbox_to_anchor=(1, 0.96))
