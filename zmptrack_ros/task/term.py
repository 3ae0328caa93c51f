"""A term of the cost: a residual, its norm and its default weight."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import Any

from zmptrack_ros.dynamics.knot import KNOT
from zmptrack_ros.numerics.jit import callback
from zmptrack_ros.reference.reference import TARGET
from zmptrack_ros.robot.tree import TREE
from zmptrack_ros.task.stage import STAGE


class Reach(IntEnum):
    """What a residual's rows depend on. The less it is, the cheaper they are."""

    ENTRY = 0  # one variable each, written with `add_entry`
    POSITION = 1
    STATE = 2
    EVERYTHING = 3


@dataclass(frozen=True)
class Term:
    """Each `group` rows cost weight × 2p² (√(1 + ‖r‖²/p²) − 1) a second: weight × ‖r‖² until ‖r‖ nears p."""

    residual: Callable  # (tree, knot, target, stage); its name and its docstring's first line are the term's
    weight: float
    reach: Reach
    group: int = 1
    knee: float = float("inf")  # p
    terminal: float = 1.0  # its share in the cost of the horizon's end

    @property
    def name(self) -> str:
        return self.residual.__name__

    @property
    def description(self) -> str:
        return (self.residual.__doc__ or "").partition("\n")[0]

    @property
    def address(self) -> int:
        return _compiled(self.residual).address


@cache
def _compiled(residual: Callable) -> Any:
    return callback(residual, TREE, KNOT, TARGET, STAGE)


def term(weight: float, reach: Reach, **norm: Any) -> Callable[[Callable], Term]:
    """Decorate a residual."""
    return lambda residual: Term(residual, weight, reach, **norm)
