"""What happened in a trial, one row per plant step, each with the state before the step."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from zmptrack_ros.arrays import Bools, Floats
from zmptrack_ros.robot.robot import Robot

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Recording:
    time: Floats
    qpos: Floats
    qvel: Floats
    ctrl: Floats  # MuJoCo's: in the order of its actuators, as a share of each limit
    wrenches: Floats  # as `Touch` has them
    sliding: Floats
    solve_time: Floats  # s, one for each update
    improved: Bools
    failed: bool

    def save(self, path: Path, robot: Robot) -> None:
        arrays = {name: np.asarray(value) for name, value in vars(self).items()}
        with path.open("wb") as file:
            np.savez_compressed(file, format_version=FORMAT_VERSION, mjcf=robot.mjcf, **arrays)  # type: ignore[arg-type]

    @classmethod
    def load(cls, path: Path) -> "Recording":
        with np.load(path) as file:
            arrays = {field.name: file[field.name] for field in fields(cls)}
        return cls(failed=bool(arrays.pop("failed")), **arrays)
