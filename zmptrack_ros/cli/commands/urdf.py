"""`zmptrack urdf`"""

from pathlib import Path
from typing import Annotated

import typer

from zmptrack_ros.cli.options import check_outputs


def urdf(
    model: Annotated[str | None, typer.Argument(metavar="[ROBOT]", help="The same as --robot.")] = None,
    robot: Annotated[str, typer.Option(metavar="NAME|FILE", help="A built-in robot or a model file.")] = "humanoid",
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write here in place of stdout.")] = None,
) -> None:
    """Write a robot as URDF."""
    from zmptrack_ros.robot.robot import load_robot
    from zmptrack_ros.robot.urdf import to_urdf

    check_outputs(out, inputs=(model or robot,))
    text = to_urdf(load_robot(model or robot))
    if out:
        out.write_text(text, encoding="utf-8")
    else:
        print(text, end="")
