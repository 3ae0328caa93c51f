"""The files that a run can leave."""

from dataclasses import astuple, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from zmptrack_ros.cli.facts import writing
from zmptrack_ros.cli.options import check_outputs
from zmptrack_ros.errors import InputError
from zmptrack_ros.view.video import FORMATS, check_suffix

if TYPE_CHECKING:
    from zmptrack_ros.api import Result
    from zmptrack_ros.cli.progress import Progress

PANEL = "Output"
Out = Annotated[Path | None, typer.Option(metavar="RUN.npz", help="Save the first trial.", rich_help_panel=PANEL)]
Video = Annotated[
    Path | None, typer.Option(metavar="FILE", help=f"Film it: {', '.join(FORMATS)}.", rich_help_panel=PANEL)
]
Strip = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw its poses in a row.", rich_help_panel=PANEL)]
Plots = Annotated[Path | None, typer.Option(metavar="FILE", help="Plot its signals.", rich_help_panel=PANEL)]


@dataclass(frozen=True)
class Outputs:
    out: Path | None
    video: Path | None
    strip: Path | None
    plots: Path | None

    def check(self, *inputs: str | Path | None) -> None:
        kinds = (self.video, FORMATS), (self.strip, (".png", ".jpg", ".jpeg")), (self.plots, (".png", ".svg", ".pdf"))
        for path, suffixes in kinds:
            if path:
                check_suffix(path, suffixes)
        check_outputs(*astuple(self), inputs=inputs)
        if self.out and self.out.suffix.lower() != ".npz" and self.out.is_file() and self.out.stat().st_size:
            raise InputError(f"{self.out} exists and is not a saved run: choose a name that ends in .npz")

    def write(self, result: "Result", progress: "Progress") -> None:
        with writing():
            self._write(result, progress)
        for path in filter(None, astuple(self)):
            progress.say(f"Wrote {path}")

    def _write(self, result: "Result", progress: "Progress") -> None:
        if self.out:
            result.save(self.out)
        if self.video:
            progress.stage("Filming", result.recording.time[-1])
            result.replay.save_video(self.video, watch=progress.reach)
        if self.strip:
            result.replay.save_strip(self.strip)
        if self.plots:
            from zmptrack_ros.view.plots import save_plots

            save_plots(result.replay, self.plots)
