"""`zmptrack hardware`."""

from pathlib import Path
from typing import Annotated

import typer

from zmptrack_ros.cli.options import RobotName, check_outputs


def hardware(
    robot: RobotName = "humanoid",
    wiring: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The hardware's names, signs and offsets.")
    ] = None,
    xacro: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the ros2_control xacro.")] = None,
    controllers: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the controllers' YAML.")] = None,
) -> None:
    """Check a wiring file, list each joint's mapping and limits, and write the files for ros2_control."""
    check_outputs(xacro, controllers, inputs=(robot, wiring))

    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from zmptrack_ros.control.safety_limits import Envelope, Limits
    from zmptrack_ros.robot.robot import load_robot
    from zmptrack_ros.robot.ros2_control import to_controller_config, to_xacro
    from zmptrack_ros.robot.wiring import load_wiring

    model = load_robot(robot)
    wired, envelope = load_wiring(model, wiring), Envelope(model, Limits())
    for path, write in ((xacro, to_xacro), (controllers, to_controller_config)):
        if path:
            path.write_text(write(model, wired), encoding="utf-8")
    table = Table("Model", "Hardware", "Sign", "Offset", "N·m", "Damping", box=box.SIMPLE_HEAD)
    columns = model.joint_names, wired.names, wired.signs, wired.offsets, envelope.ceiling, envelope.gains
    for joint, name, sign, offset, limit, gain in zip(*columns, strict=True):
        table.add_row(Text(joint), name, f"{sign:+g}", f"{offset:g}", f"{limit:g}", f"{gain:.2f}")
    Console().print(table)
