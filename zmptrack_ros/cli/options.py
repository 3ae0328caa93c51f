"""Arguments that several commands take, and their checks."""

import os
from pathlib import Path
from typing import Annotated

import typer

from zmptrack_ros.errors import InputError

Motion = Annotated[
    str,
    typer.Argument(
        help="walk, run, jump_turn, cartwheel, stop_and_go, a clip file, a stored reference or cmu:02_01.",
        show_default=False,
    ),
]
RobotName = Annotated[str, typer.Option("--robot", metavar="NAME|FILE", help="A built-in robot or a model file.")]
Window = Annotated[str | None, typer.Option("--window", metavar="A:B", help="Use these seconds of the clip.")]
Hands = Annotated[
    bool | None,
    typer.Option("--hands/--no-hands", help="Let the hands bear weight. By default they may if they do in the clip."),
]
KeepTiming = Annotated[bool, typer.Option("--keep-timing", help="Do not scale time to the robot's size.")]
MappingFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Joint names and settings for the clip.")]
DynamicsFilter = Annotated[
    bool, typer.Option("--dynamics-filter", help="Move the body so that its ZMP lies between the supports.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object in place of the table.")]


def parse_window(text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    try:
        start, end = map(float, text.split(":"))
    except ValueError:
        raise InputError(f"the window {text} is not START:END in seconds, such as 1:3.5") from None
    return start, end


def parse_weights(settings: list[str]) -> dict[str, float]:
    weights = {}
    for setting in settings:
        name, _, value = setting.partition("=")
        try:
            weights[name] = float(value)
        except ValueError:
            raise InputError(f"the weight {setting} is not TERM=VALUE, such as slip=5") from None
    return weights


def check_outputs(*outputs: Path | None, inputs: tuple[str | Path | None, ...] = ()) -> None:
    """Refuse, before any long work, a file that cannot be written or that would replace an input or another output."""
    # Path's own methods raise on an unknown user or an overlong name, which the input's reader reports better.
    named = (os.path.expanduser(name) for name in inputs if name)  # noqa: PTH111
    taken = [Path(name) for name in named if os.path.isfile(name)]  # noqa: PTH113
    for path in filter(None, outputs):
        try:
            if any(path.resolve() == other.resolve() or _same_file(path, other) for other in taken):
                raise InputError(f"{path}: this command already uses that file; choose another name")
            existed = path.exists()
            path.parent.mkdir(parents=True, exist_ok=True)
            path.open("ab").close()
            if not existed:
                path.resolve().unlink()
        except OSError as error:
            raise InputError(f"{path}: cannot write there: {error.strerror}") from None
        taken.append(path)


def _same_file(first: Path, second: Path) -> bool:
    return first.exists() and second.exists() and first.samefile(second)
