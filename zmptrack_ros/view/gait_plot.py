"""A generated gait: its footprints, centre of mass and ZMP."""

from pathlib import Path

from matplotlib.figure import Figure

from zmptrack_ros.arrays import Floats
from zmptrack_ros.view.plots import POLYGON, REFERENCE, ROBOT, ZMP
from zmptrack_ros.walking.poses import corners
from zmptrack_ros.walking.whole_body import Gait


def save_gait_plot(gait: Gait, outline: Floats, title: str, path: Path) -> None:
    """`outline` is the sole's box about the ankle."""
    timeline, figure = gait.pattern.timeline, Figure(figsize=(12, 5.5), layout="constrained")
    figure.suptitle(title, parse_math=False)
    panels = figure.subplot_mosaic([["above", axis] for axis in "xyz"])
    above = panels["above"]
    for pose in timeline.footsteps.poses:
        above.fill(*corners(pose, outline).T, color=POLYGON, alpha=0.3)
    lines = (
        ("multibody ZMP", gait.zmp, ZMP, 2.0),
        ("pattern's ZMP", gait.pattern.zmp, REFERENCE, 0.9),
        ("centre of mass", gait.com, ROBOT, 1.6),
    )
    for label, values, colour, width in lines:
        above.plot(*values.T[:2], color=colour, linewidth=width, label=label)
        for axis, column in zip("xyz", values.T, strict=False):
            panels[axis].plot(timeline.times, column, color=colour, linewidth=width)
            panels[axis].set_ylabel(f"{axis} (m)")
    above.set(xlabel="x (m)", ylabel="y (m)")
    above.set_aspect("equal", adjustable="datalim")
    above.legend(frameon=False)
    panels["z"].set_xlabel("time (s)")
    figure.savefig(path, dpi=90)
