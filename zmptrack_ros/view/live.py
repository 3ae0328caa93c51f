"""Showing trials as they run, at the pace of the wall clock."""

import math
from abc import ABC, abstractmethod
from time import perf_counter, sleep

from zmptrack_ros.evaluation.trial import Step
from zmptrack_ros.reference.reference import Reference
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.view.moment import Moment, Onlooker

FRAME_TIME = 1 / 30  # s
SLACK = 0.05  # s that a trial may stray from the wall clock, so that one in real time is never held up


class LiveView(ABC):
    """Give `watch` to a trial. It only looks, so the trial is the same with it as without."""

    def __init__(self, robot: Robot, reference: Reference) -> None:
        self._onlooker = Onlooker(robot, reference)
        self._shown, self._origin, self._longest_solve = math.inf, 0.0, 0.0

    def watch(self, step: Step) -> None:
        if not self.is_open:
            return
        self._onlooker.see(step.time, step.qpos, step.touch.wrenches)
        self._longest_solve = max(self._longest_solve, step.solve_time or 0.0)
        if not 0 <= step.time - self._shown < FRAME_TIME:
            early = self._origin + step.time - perf_counter()
            if step.time < self._shown or early < -SLACK:
                self._origin -= early
            elif early > SLACK:
                sleep(early - SLACK)
            self._shown = step.time
            self.show(self._onlooker.moment(), self._longest_solve)
            self._longest_solve = 0.0

    @property
    @abstractmethod
    def is_open(self) -> bool: ...

    @abstractmethod
    def show(self, moment: Moment, solve_time: float) -> None:
        """`solve_time` is the longest since the moment before."""

    @abstractmethod
    def close(self) -> None: ...
