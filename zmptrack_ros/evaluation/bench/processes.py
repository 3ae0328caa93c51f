"""Whole commands, each in a process of its own, timed from outside."""

import json
import os
import statistics
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from tempfile import TemporaryDirectory, TemporaryFile
from time import perf_counter, sleep

import psutil

from zmptrack_ros.errors import InputError
from zmptrack_ros.evaluation.bench import Rows

ZMPTRACK = (sys.executable, "-m", "zmptrack_ros")
REPEATS = 5


def _failure(command: Sequence[str], said: str) -> InputError:
    last = said.strip().rpartition("\n")[2]
    return InputError(f"{' '.join(command)} failed: {last}")


def time_command(*arguments: str) -> dict[str, float]:
    with TemporaryFile("w+") as errors:
        began, peak = perf_counter(), 0
        process = psutil.Popen([*ZMPTRACK, *arguments], stdout=subprocess.DEVNULL, stderr=errors)
        while process.poll() is None:
            with suppress(psutil.Error):  # it may just have ended
                peak = max(peak, process.memory_info().rss)
            sleep(0.002)
        seconds = perf_counter() - began
        if process.returncode:
            errors.seek(0)
            raise _failure(arguments, errors.read())
    return {"time_s": seconds, "peak_mb": peak / 1e6}


def _first_torque(robot: str, motion: str, **variables: str) -> float:
    """`track` says "Tracking" after the plant's first step."""
    arguments, began, said = ("track", motion, "--robot", robot), perf_counter(), ""
    with subprocess.Popen(
        [*ZMPTRACK, *arguments], stderr=subprocess.PIPE, text=True, env=os.environ | variables
    ) as run:
        for said in run.stderr or ():
            if said.startswith("Tracking"):
                run.kill()
                return perf_counter() - began
    raise _failure(arguments, said)


def start_up(robot: str, motion: str) -> Rows:
    yield "--help", {"time_s": statistics.median(time_command("--help")["time_s"] for _ in range(REPEATS))}
    yield "first torque", {"time_s": statistics.median(_first_torque(robot, motion) for _ in range(REPEATS))}


def cold_start(robot: str, motion: str) -> Rows:
    with TemporaryDirectory() as empty:
        yield "first torque, compiling", {"time_s": _first_torque(robot, motion, NUMBA_CACHE_DIR=empty)}


def ros_stack(robot: str, seconds: float) -> Rows:
    arguments = ("-m", "zmptrack_ros.nodes.bench", robot, str(seconds))
    ran = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=False)
    if ran.returncode:
        raise _failure(arguments, ran.stderr)
    yield from json.loads(ran.stdout).items()
