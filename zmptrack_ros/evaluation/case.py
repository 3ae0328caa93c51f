"""One row of a study on one motion: all that a worker needs to run its trials, on any machine."""

import hashlib
import inspect
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import mujoco
from msgspec.structs import replace

from zmptrack_ros.control.controller import Controller
from zmptrack_ros.control.methods import CONTROLLERS, build_controller
from zmptrack_ros.errors import InputError
from zmptrack_ros.evaluation.metrics import Metrics, measure
from zmptrack_ros.evaluation.recording import Recording
from zmptrack_ros.evaluation.study import Row
from zmptrack_ros.evaluation.trial import run_trial
from zmptrack_ros.numerics.jit import fingerprint
from zmptrack_ros.planners.registry import find_planner
from zmptrack_ros.reference.reference import Reference
from zmptrack_ros.robot.description import Description
from zmptrack_ros.robot.robot import Robot, build_robot
from zmptrack_ros.sim.disturbance import DisturbedPlant
from zmptrack_ros.sim.sensed import SensedController
from zmptrack_ros.task.methods import find_method

PUSH_WINDOW = (0.2, 0.7)  # shares of the clip, between which a push starts


@dataclass(frozen=True)
class Body:
    """A robot in a form that can be sent to another process."""

    mjcf: str
    description: Description

    def __hash__(self) -> int:
        return hash(self.mjcf)


@lru_cache(maxsize=8)
def _build(body: Body) -> Robot:
    return build_robot("robot", mujoco.MjSpec.from_string(body.mjcf), [body.description])


def _source(code: Any) -> str:
    return code.__qualname__ + fingerprint(Path(inspect.getfile(code)))


def _describe(row: Row) -> list:
    """What the row does, whatever it is called."""
    parts = [replace(row, method="", planner="", weights={}, morphology="")]
    code = [run_trial, measure, DisturbedPlant, *([] if row.noise is None else [SensedController])]
    if row.method in CONTROLLERS:
        if row.noise is not None:
            raise InputError(f"the method {row.method} cannot run with `noise`")
        return [*parts, *map(_source, [*code, CONTROLLERS[row.method]])]
    task = find_method(row.method).with_weights(row.weights)
    terms = [vars(term) | {"residual": _source(term.residual)} for term in task.terms if term.weight]
    return [*parts, *map(_source, [*code, find_planner(row.planner)]), task, terms]


@dataclass(frozen=True)
class Case:
    body: Body
    reference: Reference
    row: Row

    @property
    def robot(self) -> Robot:
        return _build(self.body)

    @cached_property
    def key(self) -> str:
        """A hash of all that decides the trials: equal cases share them, and a change of code or data reruns them."""
        reference = self.reference
        parts = [mujoco.__version__, self.body, reference.start, reference.end, _describe(self.row)]
        return hashlib.sha256(repr(parts).encode() + reference.frames.tobytes()).hexdigest()[:16]

    def set_up(self, seed: int) -> tuple[DisturbedPlant, Controller]:
        row, start, length = self.row, self.reference.start, self.reference.end - self.reference.start
        plant = DisturbedPlant(
            self.robot, row, (start + PUSH_WINDOW[0] * length, start + PUSH_WINDOW[1] * length), seed
        )
        controller = build_controller(self.robot, row.method, row.planner, seed, row.weights, iterations=row.iterations)
        if row.noise is not None:
            controller = SensedController(plant, controller.settings, row.noise, 0.0, seed)
        return plant, controller

    def run(self, seed: int) -> tuple[Metrics, Recording]:
        recording = run_trial(*self.set_up(seed), self.reference, seed)
        return measure(self.robot, self.reference, recording), recording
