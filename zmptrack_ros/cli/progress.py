"""Progress on stderr: a bar on a terminal, and a line for each stage in a log."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter

from numba.core import event
from rich import progress
from rich.console import Console
from rich.markup import escape

from zmptrack_ros.evaluation.trial import Step
from zmptrack_ros.reference.reference import Reference

Watch = Callable[[Step], None]

REDRAW = 0.1  # s
COMPILING = "Compiling for this machine; later runs skip this"


class Progress(event.Listener):
    """It draws from the caller's thread: a thread of its own would take the interpreter in the middle of a tick."""

    def __init__(self, bar: progress.Progress) -> None:
        self._bar, self._task = bar, bar.add_task("Preparing", total=None, detail="")
        self._drawn, self._compiled = -math.inf, 0

    def stage(self, description: str, total: float | None = None) -> None:
        self._bar.remove_task(self._task)
        self._task = self._bar.add_task(escape(description), total=total, detail="")
        if not self._bar.console.is_terminal:
            self.say(description)

    def reach(self, completed: float | None, detail: str = "") -> None:
        if perf_counter() - self._drawn >= REDRAW:
            self._bar.update(self._task, completed=completed, detail=detail, refresh=True)
            self._drawn = perf_counter()

    def watcher(self, reference: Reference, trials: int, also: Watch | None = None) -> Watch:
        """A `watch` for trials. It says nothing until the first step, so that an error before it stands alone."""
        trial = -1

        def watch(step: Step) -> None:
            nonlocal trial
            trial += step.time == 0
            if step.time == trial == 0:
                for note in reference.notes:
                    self.say(note)
                self.stage(f"Tracking {reference.name}", trials)
            self.reach(trial + min(step.time / reference.duration, 1.0), f"trial {trial + 1} of {trials}")
            if also:
                also(step)

        return watch

    def say(self, line: str) -> None:
        self._bar.console.print(line, markup=False, highlight=False, soft_wrap=True)

    def on_start(self, _: event.Event) -> None:
        if not self._compiled:
            self.say(COMPILING)
        self._compiled += 1
        self.reach(None, f"compiling function {self._compiled}")

    def on_end(self, _: event.Event) -> None:
        pass


@contextmanager
def show_progress() -> Iterator[Progress]:
    """Numba's compiling shows too."""
    console = Console(stderr=True)
    columns = (
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("[dim]{task.fields[detail]}"),
    )
    bar = progress.Progress(
        *columns,
        console=console,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    shown = Progress(bar)
    with bar, event.install_listener("numba:compile", shown):
        yield shown
