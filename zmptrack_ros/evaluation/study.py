"""A study file: motions, the rows to compare on each, and how many trials."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import yaml
from msgspec import Meta, Struct
from msgspec.structs import replace

from zmptrack_ros.errors import InputError
from zmptrack_ros.sim.disturbance import Disturbance

SHIPPED = Path(__file__).parent / "studies"
NAMES = ("main", "clips", "ablations", "mechanisms", "morphologies", "robustness", "planners")
MAX_BYTES, MAX_ENTRIES, MAX_TRIALS = 100_000, 200, 10_000


class Motion(Struct, frozen=True, forbid_unknown_fields=True):
    clip: str  # a built-in's name, or a file in the data folder
    window: tuple[float, float] | None = None
    hands: bool | None = None
    stand_in: str | None = None  # the built-in that replaces the clip where no data folder is given


class Row(Disturbance, frozen=True):
    """One way to run each motion: a controller, a body, and what the controller is not told."""

    method: str = "ours"
    planner: str = "ilqg"
    weights: dict[str, float] = msgspec.field(default_factory=dict)
    iterations: Annotated[int, Meta(ge=1, le=100)] = 1
    morphology: str = "nominal"
    noise: Annotated[float, Meta(ge=0, le=100)] | None = None  # run on sensors and the estimator; 1 is realistic


class Study(Struct, frozen=True, forbid_unknown_fields=True):
    rows: Annotated[dict[str, Row], Meta(min_length=1, max_length=MAX_ENTRIES)]
    motions: Annotated[dict[str, Motion], Meta(max_length=MAX_ENTRIES)] = {}  # by default, the main study's
    version: Literal[1] = 1
    title: str = ""
    notes: str = ""
    trials: Annotated[int, Meta(ge=1, le=MAX_TRIALS)] = 30
    against: Literal["first", "previous"] = "first"  # the row from which paired differences are taken
    figures: bool = True  # plots and ghost poses of each first trial


class _Loader(yaml.SafeLoader):
    """Keys are text as written, so that a motion may be called 02_01, and none may silently replace another."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value != "<<":
                if key.value in seen:
                    raise yaml.YAMLError(f"{key.value!r} appears twice, on line {key.start_mark.line + 1}")
                seen.add(key.value)
                key.tag = "tag:yaml.org,2002:str"
        return super().construct_mapping(node, deep)

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        super().flatten_mapping(node)
        if len(node.value) > 10 * MAX_ENTRIES:  # merges of merges grow exponentially
            raise yaml.YAMLError(f"a mapping has more than {10 * MAX_ENTRIES} entries")


def _parse(path: Path) -> Study:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: a study file has at most {MAX_BYTES // 1000} kB")
    try:
        return msgspec.convert(yaml.load(path.read_bytes(), _Loader), Study, strict=False)
    except (yaml.YAMLError, msgspec.ValidationError, ValueError, OSError) as error:
        raise InputError(f"{path}: not a study: {' '.join(str(error).split())}") from error
    except RecursionError:
        raise InputError(f"{path}: not a study: it is nested too deeply") from None


def _study_path(name: str) -> Path:
    path = SHIPPED / f"{name}.yaml" if name in NAMES else Path(name)
    if not path.is_file():
        raise InputError(f"{name}: no such file, and no such study (shipped: {', '.join(NAMES)}, all)")
    return path


def _find_clip(clip: str, folder: Path) -> str:
    """At its path in the folder, or else wherever the folder has the one file of its name."""
    if (folder / clip).is_file():
        return str(folder / clip)
    found = sorted(path for path in folder.rglob(f"*{Path(clip).suffix}") if path.name == Path(clip).name)
    if len(found) != 1:
        problem = f"{len(found)} files of this name" if found else "no such file"
        raise InputError(f"{clip}: {problem} in {folder}; --data names the folder of clips")
    return str(found[0])


def _locate(motion: Motion, data: Path | None, beside: Path) -> Motion:
    """The motion with its clip as `load_reference` takes it. A name with no suffix is no file."""
    if data is None and motion.stand_in:
        return Motion(motion.stand_in)
    return replace(motion, clip=_find_clip(motion.clip, data or beside)) if Path(motion.clip).suffix else motion


def _read_study(path: Path) -> Study:
    study = _parse(path)
    return replace(study, title=study.title or path.stem, motions=study.motions or _parse(_study_path("main")).motions)


def _plain(name: str) -> str:
    return name.casefold().replace("-", "_").replace(" ", "_")


def _select(studies: Sequence[Study], motions: Sequence[str], methods: Sequence[str]) -> list[Study]:
    """The studies with only these motions and rows, where any are named. A method that is no row becomes one."""
    known = {_plain(name): name for study in studies for name in study.motions}
    if unknown := [name for name in motions if _plain(name) not in known]:
        raise InputError(f"no motion is called {unknown[0]!r}; choose {', '.join(known.values())}")
    labels = {_plain(name) for study in studies for name in study.rows}
    added = {name: Row(method=name) for name in methods if _plain(name) not in labels}

    def chosen(entries: dict, names: Sequence[str]) -> dict:
        return {name: entry for name, entry in entries.items() if not names or _plain(name) in map(_plain, names)}

    return [replace(s, motions=chosen(s.motions, motions), rows=chosen(s.rows, methods) | added) for s in studies]


def load_studies(
    names: Sequence[str],
    data: Path | None = None,
    motions: Sequence[str] = (),
    methods: Sequence[str] = (),
    trials: int | None = None,
    planner: str | None = None,
) -> list[Study]:
    """Shipped studies and study files, with their clips found. The last four narrow them or replace their settings."""
    if data and not data.is_dir():
        raise InputError(f"{data}: no such folder")
    if trials is not None and not 1 <= trials <= MAX_TRIALS:
        raise InputError(f"the number of trials is between 1 and {MAX_TRIALS}, not {trials}")
    every = [name for name in NAMES if data or name != "clips"]  # nothing stands in for its clips
    paths = list(dict.fromkeys(_study_path(one) for name in names for one in (every if name == "all" else [name])))
    studies = [
        replace(
            study,
            trials=trials or study.trials,
            motions={name: _locate(motion, data, path.parent) for name, motion in study.motions.items()},
            rows={name: replace(row, planner=planner or row.planner) for name, row in study.rows.items()},
        )
        for path, study in zip(paths, _select([_read_study(path) for path in paths], motions, methods), strict=True)
        if study.motions and study.rows
    ]
    if not studies:
        raise InputError("no study has both one of those motions and one of those rows")
    return studies
