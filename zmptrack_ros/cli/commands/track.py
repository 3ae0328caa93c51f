"""`zmptrack track`."""

from pathlib import Path
from typing import Annotated

import typer

from zmptrack_ros.cli.options import Hands, Json, Motion, RobotName, Window, check_outputs, parse_window


def track(
    motion: Motion,
    robot: RobotName = "humanoid",
    window: Window = None,
    hands: Hands = None,
    method: Annotated[str, typer.Option(help="The task: ours, or a baseline.")] = "ours",
    trials: Annotated[int, typer.Option(help="How many perturbed starts to run.")] = 1,
    seed: Annotated[int, typer.Option(help="Of the first trial; the next get the next.")] = 0,
    realtime: Annotated[bool, typer.Option("--realtime", help="Run the plant on the wall clock.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="RUN.npz", help="Save the first trial.")] = None,
    as_json: Json = False,
) -> None:
    """Drive the simulated robot through a motion, and measure how well it follows."""
    seconds = parse_window(window)
    check_outputs(out, inputs=(motion, robot))

    from zmptrack_ros.api import Tracker
    from zmptrack_ros.cli.progress import show_progress
    from zmptrack_ros.cli.summary import print_summary

    with show_progress() as progress:
        progress.stage("Building the reference")
        tracker = Tracker(motion, robot, window=seconds, hands=hands, method=method)
        for note in tracker.reference.notes:
            progress.say(note)
        progress.stage(f"Tracking {tracker.reference.name}", tracker.reference.duration)
        result = tracker.run(trials, seed, realtime, lambda step: progress.reach(step.time))
    if out:
        result.save(out)
    print_summary(f"{result.reference.name} on {result.robot.name}", result.summary, as_json)
