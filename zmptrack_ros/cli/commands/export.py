"""`zmptrack export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from zmptrack_ros.cli.facts import writing
from zmptrack_ros.cli.options import check_outputs, parse_window
from zmptrack_ros.errors import InputError
from zmptrack_ros.view.video import check_suffix


def export(
    run: Annotated[Path, typer.Argument(help="A trial that 'zmptrack track --out' saved.", show_default=False)],
    out: Annotated[Path, typer.Argument(help="A .csv or .bvh file to write.", show_default=False)],
    fps: Annotated[float, typer.Option(help="Frames a second.")] = 30.0,
    window: Annotated[str | None, typer.Option(metavar="A:B", help="Only these seconds of the run.")] = None,
    quaternion: Annotated[str, typer.Option(metavar="xyzw|wxyz", help="The order in a CSV.")] = "xyzw",
    robot: Annotated[
        str | None, typer.Option(metavar="FILE", help="For the BVH of a robot that needs its own description.")
    ] = None,
) -> None:
    """Write the motion that the simulated robot made, as joint angles in CSV or as BVH."""
    seconds = parse_window(window)
    check_suffix(out, (".csv", ".bvh"))
    if quaternion not in ("xyzw", "wxyz"):
        raise InputError(f"--quaternion is xyzw or wxyz, not {quaternion}")
    check_outputs(out, inputs=(run, robot))

    from zmptrack_ros.reference.export import bvh_text, csv_text, read_run
    from zmptrack_ros.robot.robot import load_robot, robot_from_mjcf

    qpos, mjcf = read_run(run, fps, seconds)
    if out.suffix.lower() == ".csv":
        text = csv_text(qpos, quaternion)
    else:
        text = bvh_text(load_robot(robot) if robot else robot_from_mjcf(mjcf, run), qpos, fps)
    with writing():
        out.write_text(text, encoding="utf-8")
    print(f"Wrote {out}: {len(qpos)} frames at {fps:g} fps", file=sys.stderr)
