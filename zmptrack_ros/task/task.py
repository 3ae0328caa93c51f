"""The task: which terms the cost has, and their weights."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from numbers import Real

from zmptrack_ros.errors import InputError
from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.task.term import Term

# Each is a file in residuals/.
RESIDUALS = (
    "pelvis_height",
    "pelvis_tilt",
    "keypoints",
    "com_velocity",
    "zmp_margin",
    "slip",
    "penetration",
    "control",
    "control_change",
    "posture",
    "extremities",
    "zmp_centring",
    "posture_rate",
    "vertical_velocity",
    "spin",
    "turn",
    "clearance",
)
TERMS = tuple(getattr(import_module(f"zmptrack_ros.task.residuals.{name}"), name) for name in RESIDUALS)


def check_amount(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise InputError(f"{name} must be a finite number, zero or more, not {value!r}")
    return float(value)


@dataclass(frozen=True)
class Task:
    terms: tuple[Term, ...] = field(default=TERMS, repr=False)
    safe_margin: float = 0.032  # m

    @property
    def weights(self) -> dict[str, float]:
        return {term.name: term.weight for term in self.terms}

    def with_weights(self, weights: Mapping[str, object]) -> "Task":
        """A copy with some weights changed. A term whose weight is zero costs no time."""
        if unknown := [name for name in weights if name not in self.weights]:
            raise InputError(f"no term is called {unknown[0]}; the terms are {', '.join(self.weights)}")
        checked = self.weights | {name: check_amount(f"the weight {name}", value) for name, value in weights.items()}
        return replace(self, terms=tuple(replace(term, weight=checked[term.name]) for term in self.terms))

    def write(self, cost: Record, stage: Record) -> None:
        """Put the task where the kernels read it. Compiles the residuals that are not yet compiled."""
        cost.count, stage.safe_margin = len(self.terms), check_amount("safe_margin", self.safe_margin)
        cost.address[: cost.count] = [term.address for term in self.terms]
        for name in ("weight", "reach", "group", "knee", "terminal"):
            cost[name][: cost.count] = [getattr(term, name) for term in self.terms]
