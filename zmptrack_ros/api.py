"""Tracking a motion from Python: `Tracker("walk").run().summary`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from zmptrack_ros.control.controller import Controller
from zmptrack_ros.control.methods import build_controller
from zmptrack_ros.errors import InputError
from zmptrack_ros.evaluation.metrics import Metrics, measure, summarise
from zmptrack_ros.evaluation.recording import Recording
from zmptrack_ros.evaluation.trial import Step, run_trial
from zmptrack_ros.reference.dynamics_filter import filtered
from zmptrack_ros.reference.load import load_with_clip
from zmptrack_ros.reference.reference import Reference
from zmptrack_ros.robot.robot import Robot, load_robot
from zmptrack_ros.sim.plant import Plant

if TYPE_CHECKING:
    from zmptrack_ros.view.replay import Replay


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

    @cached_property
    def replay(self) -> "Replay":
        """Stills, strips and video of the first trial."""
        from zmptrack_ros.view.replay import Replay

        return Replay(self.robot, self.reference, self.recording)


class Tracker:
    """A robot, a reference and a controller, ready to run trials. Bad input raises InputError."""

    def __init__(
        self,
        motion: str | Path | Reference,
        robot: str | Path | Robot = "humanoid",
        *,
        window: tuple[float, float] | None = None,
        hands: bool | None = None,
        keep_timing: bool = False,
        mapping: Path | None = None,
        dynamics_filter: bool = False,
        method: str = "ours",
        planner: str = "ilqg",
        weights: Mapping[str, float] | None = None,
    ) -> None:
        """The options are those of `zmptrack track`. Those that shape a clip do not apply to a Reference."""
        self.robot = robot if isinstance(robot, Robot) else load_robot(robot)
        if not isinstance(motion, Reference):
            motion, _ = load_with_clip(motion, self.robot, window, hands, keep_timing, mapping=mapping)
        self.reference = filtered(motion, self.robot) if dynamics_filter else motion
        self._method, self._planner, self._weights = method, planner, dict(weights or {})
        self.controller = self._new_controller(0)  # of the latest trial

    @property
    def weights(self) -> dict[str, float]:
        """Of the cost's terms. Empty for a method that has no cost."""
        if not isinstance(self.controller, Controller):
            return {}
        return self.controller.settings.task.weights | self._weights

    def retune(self, weights: Mapping[str, float]) -> None:
        """Change some weights, from the next tick on."""
        if not self.weights:
            raise InputError(f"the method {self._method} has no weights")
        self.controller.retune(self.controller.settings.task.with_weights({**self._weights, **weights}))
        self._weights |= weights

    def run(
        self, trials: int = 1, seed: int = 0, realtime: bool = False, watch: Callable[[Step], None] | None = None
    ) -> Result:
        """Trial i starts from seed + i. `watch` is called after every plant step."""
        if trials < 1 or seed < 0:
            raise InputError("trials must be 1 or more, and the seed 0 or more")
        first, measured = None, []
        for own_seed in range(seed, seed + trials):
            self.controller = self._new_controller(own_seed)
            recording = run_trial(Plant(self.robot), self.controller, self.reference, own_seed, realtime, watch=watch)
            measured.append(measure(self.robot, self.reference, recording))
            first = first or recording
        assert first
        return Result(self.robot, self.reference, first, measured)

    def _new_controller(self, seed: int) -> Controller:
        return build_controller(self.robot, self._method, self._planner, seed, self._weights)
