"""A study's figures: means and deviations, Wilson intervals, paired differences, and the trials as CSV."""

import csv
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import stats

from zmptrack_ros.evaluation.case import Case
from zmptrack_ros.evaluation.metrics import summarise
from zmptrack_ros.evaluation.plan import Table
from zmptrack_ros.evaluation.store import Store, Trial, replacing


@dataclass(frozen=True)
class Result:
    """The finished trials of one row on one motion. There is at least one."""

    motion: str
    row: str
    case: Case
    trials: list[Trial]

    def values(self, metric: str) -> dict[int, float]:
        return {trial.seed: getattr(trial.metrics, metric) for trial in self.trials}

    def count(self, outcome: str) -> int:
        return int(sum(self.values(outcome).values()))

    def wilson(self, outcome: str) -> tuple[float, float]:
        """The 95% interval of the share of trials that are a `success`, or `completed`."""
        low, high = stats.binomtest(self.count(outcome), len(self.trials)).proportion_ci(method="wilson")
        return float(low), float(high)

    def spread(self, metric: str) -> tuple[float, float]:
        """The mean and the sample's standard deviation, which one trial does not have."""
        return _spread(list(self.values(metric).values()))

    def change(self, base: "Result", metric: str) -> tuple[float, float]:
        """The mean difference from `base` over the seeds that both have, and half its 95% t interval."""
        ours, theirs = self.values(metric), base.values(metric)
        differences = [value - theirs[seed] for seed, value in ours.items() if seed in theirs]
        if not differences:
            return math.nan, math.nan
        mean, deviation = _spread(differences)
        return mean, float(stats.t.ppf(0.975, len(differences) - 1)) * deviation / math.sqrt(len(differences))

    @property
    def summary(self) -> dict[str, float]:
        return summarise([trial.metrics for trial in self.trials])


def _spread(values: Sequence[float]) -> tuple[float, float]:
    return float(np.mean(values)), float(np.std(values, ddof=1)) if len(values) > 1 else math.nan


def gather(table: Table, store: Store) -> list[Result]:
    results = (Result(*names, case, store.trials(case, table.seeds)) for names, case in table.cases.items())
    return [result for result in results if result.trials]


def _text(cell: str) -> str:
    """A spreadsheet would run a cell that starts as a formula does."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _csv_row(study: str, result: Result, trial: Trial) -> dict[str, object]:
    row, figures = result.case.row, summarise([trial.metrics])
    names = {"study": study, "motion": result.motion, "row": result.row, "clip": result.case.reference.name}
    names |= {"method": row.method, "planner": row.planner, "morphology": row.morphology}
    outcomes = {outcome: int(figures.pop(f"{outcome}_rate")) for outcome in ("success", "completed")}
    numbers = {name: f"{value:.6g}" for name, value in figures.items() if name != "trials"}
    texts = {column: _text(name) for column, name in names.items()}
    return {**texts, "seed": trial.seed, **outcomes, "duration_s": f"{trial.duration:.3f}", **numbers}


def write_csv(path: Path, studies: Sequence[tuple[Table, list[Result]]]) -> None:
    rows = [_csv_row(table.study.title, r, trial) for table, results in studies for r in results for trial in r.trials]
    with replacing(path) as draft, draft.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
