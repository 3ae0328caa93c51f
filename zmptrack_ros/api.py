"""Tracking a motion from Python: `track("walk").summary`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from zmptrack_ros.control.controller import Controller, Settings
from zmptrack_ros.errors import InputError
from zmptrack_ros.evaluation.metrics import Metrics, measure, summarise
from zmptrack_ros.evaluation.recording import Recording
from zmptrack_ros.evaluation.trial import Step, run_trial
from zmptrack_ros.reference.load import load_reference
from zmptrack_ros.reference.reference import Reference
from zmptrack_ros.robot.robot import Robot, load_robot
from zmptrack_ros.sim.plant import Plant
from zmptrack_ros.task.methods import METHODS


@dataclass(frozen=True)
class Result:
    robot: Robot
    reference: Reference
    recording: Recording  # of the first trial
    trials: list[Metrics]

    @property
    def summary(self) -> dict[str, float]:
        return summarise(self.trials)

    def save(self, path: str | Path) -> None:
        """Store the first trial, for `numpy.load`."""
        self.recording.save(Path(path), self.robot)


class Tracker:
    """A robot, a reference and a controller, ready to run trials."""

    def __init__(
        self,
        motion: str | Path,
        robot: str | Path = "humanoid",
        *,
        window: tuple[float, float] | None = None,
        hands: bool | None = None,
        method: str = "ours",
        weights: Mapping[str, float] | None = None,
    ) -> None:
        if method not in METHODS:
            raise InputError(f"no method is called {method}; the methods are {', '.join(METHODS)}")
        self.settings = Settings(METHODS[method].with_weights(weights or {}))
        self.robot = load_robot(robot)
        self.reference = load_reference(motion, self.robot, window, hands)

    def run(
        self, trials: int = 1, seed: int = 0, realtime: bool = False, watch: Callable[[Step], None] | None = None
    ) -> Result:
        """Trial i starts from seed + i. `watch` is called after every plant step."""
        if trials < 1 or seed < 0:
            raise InputError("trials must be 1 or more, and the seed 0 or more")
        recordings, measured = [], []
        for own_seed in range(seed, seed + trials):
            controller = Controller(self.robot, self.settings, own_seed)
            recordings[1:] = []
            recordings.append(run_trial(Plant(self.robot), controller, self.reference, own_seed, realtime, watch=watch))
            measured.append(measure(self.robot, self.reference, recordings[-1]))
        return Result(self.robot, self.reference, recordings[0], measured)
