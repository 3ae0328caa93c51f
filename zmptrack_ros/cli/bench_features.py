"""Each feature timed through the Python API and through the command line."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np

from zmptrack_ros.api import Tracker
from zmptrack_ros.evaluation.bench import Rows
from zmptrack_ros.evaluation.bench.processes import time_command
from zmptrack_ros.motion.synthetic.builtins import BUILTINS
from zmptrack_ros.reference.load import load_reference
from zmptrack_ros.robot.robot import load_robot
from zmptrack_ros.robot.urdf import to_urdf
from zmptrack_ros.view.plots import save_plots


def write_long_clip(path: Path, seconds: float) -> None:
    """The built-in walk, from stand to stand, over and over."""
    walk = BUILTINS["walk"]()
    frames, stride = round(seconds * walk.fps), (walk.positions[-1, 0] - walk.positions[0, 0]) * (1, 1, 0)
    laps = [walk.positions + lap * stride for lap in range(frames // len(walk.positions) + 1)]
    np.savez(path, positions=np.concatenate(laps)[:frames], fps=walk.fps)


def _timed(work: Callable[[], Any]) -> tuple[Any, dict[str, float]]:
    began = perf_counter()
    return work(), {"time_s": perf_counter() - began}


def api_times(robot_name: str, motion: str) -> Rows:
    Tracker(motion, robot_name).run().replay.still(0.0)  # so that no compiling is timed
    robot, figures = _timed(lambda: load_robot(robot_name))
    yield "load the robot", figures
    reference, figures = _timed(lambda: load_reference(motion, robot))
    yield "build the reference", figures
    result, figures = _timed(Tracker(reference, robot).run)
    yield f"track for {result.recording.time[-1]:.0f} s", figures
    with TemporaryDirectory() as name:
        folder = Path(name)
        features = {
            "save the run": lambda: result.save(folder / "run.npz"),
            "video": lambda: result.replay.save_video(folder / "run.mp4"),
            "strip": lambda: result.replay.save_strip(folder / "strip.png"),
            "plots": lambda: save_plots(result.replay, folder / "plots.png"),
            "URDF": lambda: to_urdf(robot),
        }
        for feature, work in features.items():
            yield feature, _timed(work)[1]


def command_times(robot: str, motion: str) -> Rows:
    with TemporaryDirectory() as folder:
        chosen, stored, run = ("--robot", robot), f"{folder}/reference.npz", f"{folder}/run.npz"
        commands = {
            "robot show": ("robot", "show", robot),
            "urdf": ("urdf", *chosen),
            "reference --out": ("reference", motion, *chosen, "--out", stored),
            "track --out": ("track", motion, *chosen, "--out", run),
            "track --video": ("track", stored, *chosen, "--video", f"{folder}/run.mp4"),
            "export": ("export", run, f"{folder}/run.csv"),
            "evaluate": (
                "evaluate",
                *chosen,
                "--motions=walk",
                "--methods=ours",
                "--trials=2",
                f"--out={folder}/study",
            ),
        }
        for name, arguments in commands.items():
            yield name, time_command(*arguments)


def long_clip_times(robot: str, seconds: float) -> Rows:
    with TemporaryDirectory() as folder:
        clip, stored = Path(folder, "clip.npz"), f"{folder}/reference.npz"
        write_long_clip(clip, seconds)
        yield "reference --out", time_command("reference", str(clip), "--robot", robot, "--out", stored)
        run = Path(folder, "run.npz")
        figures = time_command("track", stored, "--robot", robot, "--out", str(run))
        with np.load(run) as saved:
            yield "track --out", figures | {"upright_s": float(saved["time"][-1])}
