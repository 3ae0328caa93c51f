"""Running the parts of `zmptrack bench`, and printing them."""

import json
import os
import platform
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from importlib.util import find_spec

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from zmptrack_ros.cli import bench_features as features
from zmptrack_ros.cli.progress import show_progress
from zmptrack_ros.errors import InputError
from zmptrack_ros.evaluation.bench import Rows, memory, processes, solver
from zmptrack_ros.reference.load import load_reference
from zmptrack_ros.reference.reference import Reference
from zmptrack_ros.robot.robot import load_robot

NEEDS = {"ros": "rclpy", "crocoddyl": "crocoddyl"}
UNITS = {"ms": "ms", "us": "µs", "s": "s", "mb": "MB", "cm": "cm", "hz": "Hz"}


@dataclass
class Case:
    """Parts that need one motion take the first."""

    source: str
    motions: Sequence[str]
    seconds: float

    def __post_init__(self) -> None:
        self.robot, self.motion = load_robot(self.source), self.motions[0]

    @cached_property
    def references(self) -> list[Reference]:
        return [load_reference(motion, self.robot) for motion in self.motions]


PARTS: dict[str, Callable[[Case], Rows]] = {
    "solve": lambda case: solver.solve_times(case.robot, case.references, realtime=False),
    "realtime": lambda case: solver.solve_times(case.robot, case.references, realtime=True),
    "knots": lambda case: solver.knot_costs(case.robot, case.references[0], with_crocoddyl=False),
    "memory": lambda case: memory.memory_in_a_loop(case.source, case.motion, case.seconds),
    "startup": lambda case: processes.start_up(case.source, case.motion),
    "compile": lambda case: processes.cold_start(case.source, case.motion),
    "planners": lambda case: solver.planner_times(case.robot, case.references[0]),
    "api": lambda case: features.api_times(case.source, case.motion),
    "cli": lambda case: features.command_times(case.source, case.motion),
    "long": lambda case: features.long_clip_times(case.source, case.seconds),
    "ros": lambda case: processes.ros_stack(case.source, min(case.seconds, 60.0)),
    "crocoddyl": lambda case: solver.knot_costs(case.robot, case.references[0], with_crocoddyl=True),
}


def run_parts(
    names: Sequence[str], robots: Sequence[str], motions: Sequence[str], seconds: float, as_json: bool
) -> None:
    if unknown := [name for name in names if name not in (*PARTS, "all")]:
        raise InputError(f"no part is called {unknown[0]}; the parts are {', '.join(PARTS)} and all")
    absent = {name: f"{name} needs the package {need}" for name, need in NEEDS.items() if not find_spec(need)}
    if lacking := [absent[name] for name in names if name in absent]:
        raise InputError(lacking[0])
    machine = {name: version(name) for name in ("mujoco", "numba", "numpy")}
    machine |= {"python": platform.python_version(), "cpu": f"{os.cpu_count()} × {platform.machine()}"}
    found: dict[str, dict] = {}
    with show_progress() as progress:
        cases = [Case(robot, motions, seconds) for robot in robots]
        progress.say(", ".join(f"{name} {value}" for name, value in machine.items()))
        if "all" in names:
            names = [name for name in PARTS if name not in absent]
            for reason in absent.values():
                progress.say(f"Skipped: {reason}")
    for case in cases:
        for name in names:
            with show_progress() as progress:
                progress.stage(f"Timing {name} on {case.robot.name}")
                rows = found.setdefault(case.source, {})[name] = {}
                for row, figures in PARTS[name](case):
                    rows[row] = figures
                    progress.reach(None, f"{len(rows)} done")
            if not as_json:
                _print(f"{case.robot.name}: {name}", rows)
    if as_json:
        print(json.dumps({"machine": machine, "robots": found}))


def _cell(key: str, value: float) -> str:
    if key.endswith("_rate"):
        return f"{value:.1%}"
    return f"{value:.{0 if value >= 100 else 2}f} {UNITS.get(key.rpartition('_')[2], '')}".rstrip()


def _print(title: str, rows: dict[str, dict[str, float]]) -> None:
    keys = list(dict.fromkeys(key for figures in rows.values() for key in figures))
    headings = (" ".join(word for word in key.split("_") if word not in (*UNITS, "rate")) for key in keys)
    columns = (Column(heading, justify="right", no_wrap=True) for heading in headings)
    table = Table(Column(Text(title), overflow="fold"), *columns, box=box.SIMPLE_HEAD, collapse_padding=True)
    for name, figures in rows.items():
        table.add_row(Text(name), *(_cell(key, figures[key]) if key in figures else "" for key in keys))
    Console().print(table)
