"""`zmptrack robot`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from zmptrack_ros.cli.facts import print_facts, writing
from zmptrack_ros.errors import InputError

robot = typer.Typer(no_args_is_help=True, help="Describe a robot of your own, or see how one is understood.")


@robot.command()
def init(
    model: Annotated[Path, typer.Argument(help="An MJCF or URDF file, or its folder.", show_default=False)],
    force: Annotated[bool, typer.Option("--force", help="Replace a description that is there.")] = False,
    to_stdout: Annotated[bool, typer.Option("--print", help="Print the draft, and write no file.")] = False,
) -> None:
    """Draft the YAML that says where a model's keypoints and supports are, beside the model."""
    from zmptrack_ros.robot.description_file import description_text
    from zmptrack_ros.robot.model_file import description_beside
    from zmptrack_ros.robot.sources import draft_for

    path, description = draft_for(model)
    if to_stdout:
        print(description_text(description), end="")
        return
    out = description_beside(path) or path.with_suffix(".yaml")
    if out.exists() and not force:
        raise InputError(f"{out} exists: --force replaces it, and --print only shows the draft")
    with writing():
        out.write_text(description_text(description), encoding="utf-8")
    print(f"Wrote {out}", file=sys.stderr)
    show(str(path))


@robot.command()
def show(name: Annotated[str, typer.Argument(metavar="NAME|FILE", show_default=False)] = "humanoid") -> None:
    """Load a robot, and say what it is made of."""
    import numpy as np

    from zmptrack_ros.robot.description import SUPPORTS
    from zmptrack_ros.robot.robot import load_robot

    loaded = load_robot(name)
    model, description, torques = loaded.model, loaded.description, loaded.torque_limits
    rows = [
        ("mass", f"{loaded.tree.subtree_mass[0]:.1f} kg"),
        (
            "joints",
            f"{len(torques)}, {model.nu} with motors of {torques[torques > 0].min():g} to {torques.max():g} N m",
        ),
        ("time step", f"{1000 * model.opt.timestep:g} ms"),
        *[("locked", ", ".join(description.locked))] * bool(description.locked),
    ]
    for keypoint, place in description.keypoints.items():
        rows.append((keypoint, f"joint {place.joint}" if place.joint else f"{place.body} + {list(place.offset)}"))
    for support, count in zip(SUPPORTS, np.diff(loaded.tree.patch_start), strict=True):
        rows.append((f"{support} bears on", f"{count} point(s) of {', '.join(description.supports[support])}"))
    print_facts(loaded.name, rows)
