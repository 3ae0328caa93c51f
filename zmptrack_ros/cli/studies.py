"""Running studies in a terminal: progress with the time left, then the tables and the files."""

import json
import math
import signal
import warnings
from collections.abc import Sequence
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from time import perf_counter

import typer
from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from zmptrack_ros.cli.options import check_outputs
from zmptrack_ros.cli.progress import Progress, show_progress
from zmptrack_ros.errors import InputError
from zmptrack_ros.evaluation.plan import plan_tables
from zmptrack_ros.evaluation.results import Result, gather, write_csv
from zmptrack_ros.evaluation.runner import Job, compile_kernels, pending, run_jobs, workers
from zmptrack_ros.evaluation.store import Store
from zmptrack_ros.evaluation.study import Study
from zmptrack_ros.robot.robot import load_robot
from zmptrack_ros.view.report import write_report
from zmptrack_ros.view.report_figures import MEASURES

LOG_INTERVAL = 60.0  # s between lines of progress
INTERRUPTED = 128 + signal.SIGINT


def _run_all(jobs: Sequence[Job], store: Store, progress: Progress) -> None:
    progress.stage(f"Running {len(jobs)} trials", len(jobs))
    total, simulated = sum(job.case.reference.duration for job in jobs), 0.0
    began = logged = perf_counter()
    with warnings.catch_warnings(), closing(run_jobs(jobs, store)) as finished:
        warnings.filterwarnings("ignore", module="joblib")  # of the jobs that an interruption drops
        for done, job in enumerate(finished, 1):
            simulated, now = simulated + job.case.reference.duration, perf_counter()
            left = f"{timedelta(seconds=round((now - began) * max(total / simulated - 1, 0)))} left"
            progress.reach(done, left)
            if now - logged > LOG_INTERVAL:
                progress.say(f"{done} of {len(jobs)} trials, {left}")
                logged = now


def _print_table(title: str, results: list[Result]) -> None:
    grid = Grid("Motion", "Row", title=Text(title), box=box.SIMPLE_HEAD, collapse_padding=True, pad_edge=False)
    for heading in ("Up", "Done", *(f"{measure.short}\n{measure.unit}" for measure in MEASURES)):
        grid.add_column(heading, justify="right", no_wrap=True)
    for result in results:
        counts = (f"{result.count(outcome)}/{len(result.trials)}" for outcome in ("success", "completed"))
        means = (f"{result.spread(measure.name)[0]:.{measure.digits}f}" for measure in MEASURES)
        grid.add_row(Text(result.motion), Text(result.row), *counts, *means)
    Console().print(grid)


def _as_json(title: str, result: Result) -> dict[str, object]:
    figures = {name: value if math.isfinite(value) else None for name, value in result.summary.items()}
    return {"study": title, "motion": result.motion, "row": result.row, **figures}


def run_studies(
    studies: Sequence[Study], robot: str, seed: int, out: Path, count: int | None, cluster: str | None, as_json: bool
) -> None:
    """Ctrl-C stops the trials, and reports those that have finished."""
    if seed < 0:
        raise InputError(f"the seed is zero or more, not {seed}")
    if count is not None and not 1 <= count <= 1024:
        raise InputError(f"the number of jobs is between 1 and 1024, not {count}")
    sheet, report, store, interrupted = out / "trials.csv", out / "report.html", Store(out / "trials"), False
    with show_progress() as progress:
        progress.stage("Building the references")
        tables = plan_tables(studies, load_robot(robot), seed)
        jobs = pending(tables, store)
        clips = tuple(motion.clip for study in studies for motion in study.motions.values())
        check_outputs(sheet, report, store.folder / "trial", inputs=clips)
        if kept := len({(case.key, n) for t in tables for case in t.cases.values() for n in t.seeds}) - len(jobs):
            progress.say(f"{kept} finished trials are in {out}")
        try:
            if jobs:
                with workers(count, cluster):
                    compile_kernels(jobs)
                    _run_all(jobs, store, progress)
        except KeyboardInterrupt:
            progress.say("Stopped. The same command resumes.")
            interrupted = True
        found = [(table, results) for table in tables if (results := gather(table, store))]
        if found:
            progress.stage("Writing the report")
            write_csv(sheet, found)
            write_report(report, found, store)
            progress.say(f"Wrote {sheet} and {report}")
    if as_json:
        print(json.dumps({"rows": [_as_json(t.study.title, result) for t, results in found for result in results]}))
    else:
        for table, results in found:
            _print_table(table.study.title, results)
    if interrupted:
        raise typer.Exit(INTERRUPTED)
