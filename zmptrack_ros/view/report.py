"""A study's report: one HTML file that holds its own pictures."""

import base64
import io
import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2
import matplotlib
import mujoco
from matplotlib.figure import Figure
from PIL import Image

from zmptrack_ros.evaluation.plan import Table
from zmptrack_ros.evaluation.recording import Recording
from zmptrack_ros.evaluation.results import Result
from zmptrack_ros.evaluation.store import Store, replacing
from zmptrack_ros.view.canvas import Pixels
from zmptrack_ros.view.replay import Replay
from zmptrack_ros.view.report_figures import MEASURES, STYLE, first_trials, overview, row_colours

STRIP_SIZE = (1400, 260)


def _data_url(kind: str, file: io.BytesIO) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"


def _plot(figure: Figure) -> str:
    figure.savefig(file := io.BytesIO(), format="png", dpi=130)
    return _data_url("png", file)


def _picture(pixels: Pixels) -> str:
    Image.fromarray(pixels).save(file := io.BytesIO(), "jpeg", quality=88)
    return _data_url("jpeg", file)


def _number(value: float, digits: int, sign: str = "") -> str:
    return f"{value:{sign}z.{digits}f}".replace("-", "−") if math.isfinite(value) else "–"


def _comparisons(table: Table, results: list[Result]) -> Iterator[tuple[Result, Result]]:
    """Each result, with the one on its motion that it is measured against."""
    by_name, rows = {(result.motion, result.row): result for result in results}, list(table.study.rows)
    for result in results:
        index = rows.index(result.row)
        base = by_name.get((result.motion, rows[index - 1 if table.study.against == "previous" else 0]))
        if index and base:
            yield result, base


def _galleries(table: Table, results: list[Result], store: Store, colours: dict[str, str]) -> Iterator[dict[str, Any]]:
    for motion, group in groupby(results, lambda result: result.motion):
        paths = [(result, store.recording_path(result.case, result.trials[0].seed)) for result in group]
        trials = [(result, Recording.load(path)) for result, path in paths if path]
        if trials and table.study.figures:
            strips = [
                (result, _picture(Replay(result.case.robot, result.case.reference, recording).strip(size=STRIP_SIZE)))
                for result, recording in trials
            ]
            yield {"motion": motion, "strips": strips, "plot": _plot(first_trials(trials, colours))}


def _section(table: Table, results: list[Result], store: Store) -> dict[str, Any]:
    colours = row_colours(list(table.study.rows))
    return {
        "study": table.study,
        "seeds": table.seeds,
        "results": results,
        "missing": len(table.cases) * len(table.seeds) - sum(len(result.trials) for result in results),
        "clips": {motion: case.reference.name for (motion, _), case in table.cases.items()},
        "colours": colours,
        "comparisons": list(_comparisons(table, results)),
        "overview": _plot(overview(results, colours)),
        "galleries": list(_galleries(table, results, store, colours)),
    }


def write_report(path: Path, studies: Sequence[tuple[Table, list[Result]]], store: Store) -> None:
    loader = jinja2.FileSystemLoader(Path(__file__).parent / "templates")
    pages = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    pages.filters["number"] = _number
    with matplotlib.rc_context(STYLE):
        sections = [_section(table, results, store) for table, results in studies]
    machines = sorted({trial.machine for _, results in studies for result in results for trial in result.trials})
    page = pages.get_template("report.html").render(
        sections=sections, measures=MEASURES, machines=machines, mujoco=mujoco.__version__
    )
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8")
