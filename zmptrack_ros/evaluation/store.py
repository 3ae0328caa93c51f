"""Finished trials on disk. Each is a file that appears whole or not at all, so a kill loses none."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from zmptrack_ros.evaluation.case import Case
from zmptrack_ros.evaluation.metrics import Metrics
from zmptrack_ros.evaluation.recording import Recording

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Trial:
    seed: int
    metrics: Metrics
    duration: float  # s simulated, until the end or the fall
    machine: str


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which then takes `path`'s place in one step."""
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _path(self, case: Case, seed: int, suffix: str) -> Path:
        return self.folder / case.key / f"{seed}{suffix}"

    def add(self, case: Case, trial: Trial, recording: Recording | None) -> None:
        path = self._path(case, trial.seed, ".json")
        path.parent.mkdir(parents=True, exist_ok=True)
        if recording:
            with replacing(path.with_suffix(".npz")) as draft:
                recording.save(draft, case.robot)
        metrics = vars(trial.metrics) | {"solve_ms": trial.metrics.solve_ms.round(3).tolist()}
        with replacing(path) as draft:
            draft.write_text(json.dumps({"format_version": FORMAT_VERSION, **vars(trial), "metrics": metrics}))

    def trial(self, case: Case, seed: int) -> Trial | None:
        """None if the trial has yet to run, or its file is damaged or of another version."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            entries = json.loads(self._path(case, seed, ".json").read_bytes())
            if entries["format_version"] == FORMAT_VERSION:
                metrics = Metrics(**entries["metrics"] | {"solve_ms": np.array(entries["metrics"]["solve_ms"])})
                return Trial(seed, metrics, entries["duration"], entries["machine"])
        return None

    def trials(self, case: Case, seeds: range) -> list[Trial]:
        return [trial for seed in seeds if (trial := self.trial(case, seed))]

    def recording_path(self, case: Case, seed: int) -> Path | None:
        path = self._path(case, seed, ".npz")
        return path if path.exists() else None
