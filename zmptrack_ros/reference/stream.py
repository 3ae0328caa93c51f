"""The receiving end of a streamed reference."""

import math

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.numerics.jit import Records
from zmptrack_ros.reference.build import targets_for
from zmptrack_ros.reference.gait_live import LiveGait
from zmptrack_ros.reference.reference import RATE, as_rows, as_targets
from zmptrack_ros.reference.splice import FADE_TIME, following
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.robot.survey import survey

EARLY = 0.1  # s by which a chunk may be ahead of the state
FRESH = 0.125  # the share of a chunk by which its successor is overdue


class Stream:
    """The latest chunk of targets. If no other follows, it ends in a stand."""

    def __init__(self, robot: Robot) -> None:
        qpos = np.tile(LiveGait(robot).stand, (round(FADE_TIME * RATE), 1))
        self._stand = as_rows(targets_for(robot, survey(robot, qpos).keypoints, qpos, hands=False))
        self.frames: Records = as_targets(self._stand)
        self.first_time, self._end, self._ended = math.inf, -math.inf, True

    def take(self, rows: Floats, first_time: float) -> None:
        self.frames, self.first_time = as_targets(rows), first_time
        self._end, self._ended = first_time + (len(rows) - 1) / RATE, False

    def covers(self, time: float) -> bool:
        return self.first_time - EARLY <= time <= self._end

    def is_fresh(self, time: float) -> bool:
        return self.covers(time) and time <= self.first_time + FRESH * (self._end - self.first_time)

    def end_in_a_stand(self, horizon_end: float) -> bool:
        """Add the stand once the planner's horizon passes the chunk's end. True if `frames` have changed."""
        if self._ended or horizon_end <= self._end:
            return False
        rows, self._ended = as_rows(self.frames), True
        self.frames = as_targets(np.r_[rows, following(rows[-1], self._stand)[1:]])
        return True

    def at(self, time: float) -> np.record:
        return self.frames[min(max(round((time - self.first_time) * RATE), 0), len(self.frames) - 1)]
