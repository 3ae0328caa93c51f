"""`zmptrack evaluate`: run studies, and report them."""

from pathlib import Path
from typing import Annotated

import typer

from zmptrack_ros.cli.options import Json, RobotName

QUICK_TRIALS = 2


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def evaluate(
    studies: Annotated[
        list[str] | None,
        typer.Argument(
            help="main (the default), clips, ablations, mechanisms, morphologies, robustness, planners, all, "
            "or study files.",
            show_default=False,
        ),
    ] = None,
    data: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Where the clips are. Without it, built-in motions stand in.")
    ] = None,
    out: Annotated[
        Path, typer.Option(metavar="FOLDER", help="For the report and the trials. Those already in it are not rerun.")
    ] = Path("results"),
    trials: Annotated[int | None, typer.Option(help="For each row on each motion, in place of the study's.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help=f"{QUICK_TRIALS} trials for each.")] = False,
    seed: Annotated[int, typer.Option(help="The first trial's; the others count on from it.")] = 0,
    motions: Annotated[str, typer.Option(metavar="A,B", help="Only these of the study's motions.")] = "",
    methods: Annotated[str, typer.Option(metavar="A,B", help="Only these rows. Any other method adds a row.")] = "",
    planner: Annotated[str | None, typer.Option(metavar="NAME", help="For every row, in place of its own.")] = None,
    robot: RobotName = "humanoid",
    jobs: Annotated[int | None, typer.Option(help="Trials at a time. By default, one for each core.")] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", envvar="ZMPTRACK_CLUSTER", help="Run on this Dask scheduler.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Compare methods over many trials, and write trials.csv and report.html. Run it again to resume."""
    from zmptrack_ros.cli.studies import run_studies
    from zmptrack_ros.evaluation.study import load_studies

    trials = QUICK_TRIALS if quick and trials is None else trials
    chosen = load_studies(studies or ["main"], data, _names(motions), _names(methods), trials, planner)
    run_studies(chosen, robot, seed, out, jobs, cluster, as_json)
