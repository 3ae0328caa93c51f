"""`zmptrack bag`."""

from pathlib import Path
from typing import Annotated

import typer

from zmptrack_ros.cli.options import Json, RobotName
from zmptrack_ros.cli.outputs import Outputs, Plots, Strip, Video


def bag(
    path: Annotated[Path, typer.Argument(metavar="BAG", help="A bag's folder, or its .mcap or .db3 file.")],
    robot: RobotName = "humanoid",
    namespace: Annotated[str, typer.Option(help="The stack's ROS namespace.")] = "",
    run: Annotated[int | None, typer.Option(help="Which run between resets, from 1. By default the longest.")] = None,
    video: Video = None,
    strip: Strip = None,
    plots: Plots = None,
    as_json: Json = False,
) -> None:
    """Measure and draw a run of the ROS stack from its rosbag. This needs no ROS."""
    outputs = Outputs(None, video, strip, plots)
    outputs.check(path, robot)

    from zmptrack_ros.api import Result
    from zmptrack_ros.cli.progress import show_progress
    from zmptrack_ros.cli.summary import print_summary
    from zmptrack_ros.evaluation.bag import read_bag
    from zmptrack_ros.evaluation.metrics import measure
    from zmptrack_ros.robot.robot import load_robot

    with show_progress() as progress:
        model = load_robot(robot)
        reference, recording = read_bag(path, model, namespace, run)
        progress.say(f"{reference.name}: {recording.time[-1]:.1f} s; {'; '.join(reference.notes)}")
        result = Result(model, reference, recording, [measure(model, reference, recording)])
        outputs.write(result, progress)
    print_summary(f"{reference.name} on {model.name}", result.summary, as_json)
