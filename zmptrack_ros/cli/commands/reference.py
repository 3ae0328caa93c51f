"""`zmptrack reference`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from zmptrack_ros.cli.facts import print_facts, writing
from zmptrack_ros.cli.options import Hands, Json, Motion, RobotName, Window, check_outputs, parse_window
from zmptrack_ros.view.video import FORMATS, check_suffix

if TYPE_CHECKING:
    from zmptrack_ros.arrays import Bools

_PICTURES = (".png", ".jpg", ".jpeg")
_TIMELINE = 48  # characters


def reference(
    motion: Motion,
    robot: RobotName = "humanoid",
    window: Window = None,
    hands: Hands = None,
    keep_timing: Annotated[bool, typer.Option("--keep-timing", help="Do not scale time to the robot's size.")] = False,
    dynamics_filter: Annotated[
        bool, typer.Option("--dynamics-filter", help="Move the body so that its ZMP lies between the supports.")
    ] = False,
    mapping: Annotated[Path | None, typer.Option(metavar="FILE", help="Joint names and settings for the clip.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="REF.npz", help="Store the reference.")] = None,
    preview: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the skeleton on the robot, as a picture or a video.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Build a motion's reference, and say what was found, what was cleaned and what the robot cannot do."""
    seconds = parse_window(window)
    for path, suffixes in ((out, (".npz",)), (preview, (*_PICTURES, *FORMATS))):
        if path:
            check_suffix(path, suffixes)
    check_outputs(out, preview, inputs=(motion, robot, mapping))

    from zmptrack_ros.cli.progress import show_progress
    from zmptrack_ros.reference.dynamics_filter import filtered
    from zmptrack_ros.reference.findings import findings, support_timeline
    from zmptrack_ros.reference.load import load_with_clip
    from zmptrack_ros.reference.store import save_reference
    from zmptrack_ros.robot.robot import load_robot

    with show_progress() as progress, writing():
        body = load_robot(robot)
        built, clip = load_with_clip(motion, body, seconds, hands, keep_timing, mapping=mapping)
        built = filtered(built, body) if dynamics_filter else built
        if out:
            save_reference(out, built, body, clip)
        if preview:
            from zmptrack_ros.view.replay import Replay

            replay = Replay.of_postures(body, built)
            if preview.suffix.lower() in _PICTURES:
                replay.save_strip(preview)
            else:
                progress.stage("Filming", built.duration)
                replay.save_video(preview, watch=progress.reach)
        for path in filter(None, (out, preview)):
            progress.say(f"Wrote {path}")
        found = findings(built, body, clip)
    if as_json:
        print(json.dumps(found))
    else:
        _print(found, support_timeline(clip) if clip else {})


def _print(found: dict[str, Any], supports: dict[str, "Bools"]) -> None:
    import numpy as np

    length = f"{found['duration_s']:.2f} s on the robot, {found['duration_with_stands_s']:.2f} s from stand to stand"
    rows = [("length", f"{found['clip_duration_s']:.2f} s in the clip, {length}" if supports else length)]
    rows += [(topic, text) for topic in ("rig", "rate", "unit", "up", "floor", "cleaned") for text in found[topic]]
    for name, down in supports.items():
        cells = np.interp(np.linspace(0, len(down) - 1, _TIMELINE), np.arange(len(down)), down) > 0.5
        rows += [(name.replace("_", " "), "".join(np.where(cells, "█", "·")) + f" {down.mean():.0%}")] * int(down.any())
    rows.append(("hands", "bear weight" if found["hands"] else "stay off the floor"))
    print_facts(f"{found['name']} on {found['robot']}", rows + [("warning", text) for text in found["warning"]])
