"""`zmptrack bench`."""

from typing import Annotated

import typer

from zmptrack_ros.cli.options import Json
from zmptrack_ros.errors import InputError

USUAL = ["solve", "realtime", "knots", "memory", "startup"]
MOST_MINUTES = 30


def bench(
    parts: Annotated[
        list[str] | None,
        typer.Argument(
            help=f"{', '.join(USUAL)} (the default five), compile, planners, api, cli, long, ros, crocoddyl, or all.",
            show_default=False,
        ),
    ] = None,
    robot: Annotated[list[str] | None, typer.Option(metavar="NAME|FILE", help="May be repeated.")] = None,
    motion: Annotated[
        list[str] | None, typer.Option(metavar="NAME|FILE", help="May be repeated. By default, the built-ins.")
    ] = None,
    minutes: Annotated[float, typer.Option(help="The length of the loop and of the long clip.")] = 1.0,
    as_json: Json = False,
) -> None:
    """Measure time and memory on this machine."""
    if not 0 < minutes <= MOST_MINUTES:
        raise InputError(f"--minutes must be above 0 and at most {MOST_MINUTES}")

    from zmptrack_ros.cli.bench_parts import run_parts
    from zmptrack_ros.motion.synthetic.builtins import BUILTINS

    run_parts(parts or USUAL, robot or ["humanoid"], motion or list(BUILTINS), 60 * minutes, as_json)
