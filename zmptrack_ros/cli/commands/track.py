"""`zmptrack track`."""

import sys
from contextlib import ExitStack
from typing import Annotated, Any

import typer

from zmptrack_ros.cli.options import (
    DynamicsFilter,
    Hands,
    Json,
    KeepTiming,
    MappingFile,
    Motion,
    RobotName,
    Window,
    parse_weights,
    parse_window,
)
from zmptrack_ros.cli.outputs import Out, Outputs, Plots, Strip, Video


def _option(panel: str, text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel=panel, **more)


def track(
    motion: Motion,
    robot: RobotName = "humanoid",
    window: Window = None,
    hands: Hands = None,
    keep_timing: KeepTiming = False,
    mapping: MappingFile = None,
    dynamics_filter: DynamicsFilter = False,
    method: Annotated[str, _option("Controller", "ours, a baseline (b1, b2, b2+), an ablation or classic.")] = "ours",
    planner: Annotated[str, _option("Controller", "ilqg, gradient or sampling.")] = "ilqg",
    weight: Annotated[
        list[str] | None, _option("Controller", "Change a term's weight; may be repeated.", metavar="TERM=VALUE")
    ] = None,
    trials: Annotated[int, _option("Trials", "How many perturbed starts to run.")] = 1,
    seed: Annotated[int, _option("Trials", "The first trial's; each further trial takes the next.")] = 0,
    realtime: Annotated[bool, _option("Trials", "Run the plant on the wall clock.", "--realtime")] = False,
    out: Out = None,
    video: Video = None,
    strip: Strip = None,
    plots: Plots = None,
    as_json: Json = False,
    view: Annotated[bool, _option("View", "Watch in a window or, with no display, in a browser.", "--view")] = False,
    browser: Annotated[bool, _option("View", "Watch in a browser, with plots and sliders.", "--browser")] = False,
    host: Annotated[str, _option("View", "The address to serve on. There is no password.")] = "127.0.0.1",
    port: Annotated[int, _option("View", "The port, or the next free one.")] = 8080,
) -> None:
    """Drive the simulated robot through a motion, and measure how well it follows."""
    seconds, weights, outputs = parse_window(window), parse_weights(weight or []), Outputs(out, video, strip, plots)
    outputs.check(motion, robot, mapping)

    from zmptrack_ros.api import Tracker
    from zmptrack_ros.cli.progress import show_progress
    from zmptrack_ros.cli.summary import print_summary

    with ExitStack() as opened:
        with show_progress() as progress:
            tracker = Tracker(
                motion,
                robot,
                window=seconds,
                hands=hands,
                keep_timing=keep_timing,
                mapping=mapping,
                dynamics_filter=dynamics_filter,
                method=method,
                planner=planner,
                weights=weights,
            )
            reference, live = tracker.reference, None
            if view or browser:
                from zmptrack_ros.cli import viewing

                live = viewing.open_view(tracker, browser, host, port, progress)
                opened.callback(live.close)
            result = tracker.run(
                trials, seed, realtime, progress.watcher(reference, trials, live.watch if live else None)
            )
            outputs.write(result, progress)
        print_summary(f"{reference.name} on {tracker.robot.name}", result.summary, as_json)
        if live and live.is_open:
            sys.stdout.flush()
            progress.say("Repeating the motion until you close the view or press Ctrl-C")
            viewing.repeat_until_closed(tracker, live, seed + trials)
