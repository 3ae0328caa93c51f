"""Playing references on a clock: pause, loop, change speed and switch, always by way of steps a robot can take."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from threading import Lock

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.reference.reference import RATE, Reference, as_rows
from zmptrack_ros.reference.splice import following, placed, retimed
from zmptrack_ros.reference.stops import CONTEXT, can_stop, is_still, lead_in, lead_out
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.robot.survey import survey

CHUNK = 100  # frames
SETTLING = 30  # frames of standing before the first motion
NOTICE = 40  # frames: the least by which a change precedes its effect, so that the planner sees it coming
_HISTORY = 100  # frames kept before a seam, as context for the next change


@dataclass(frozen=True)
class Score:
    """What will be played. It ends in a stand, which holds."""

    first: int  # the first row's frame on the clock
    rows: Floats
    cursor: Floats  # for each row, its time in the reference, or NaN on the way to or from a stop
    resume: float | None = None  # if paused, where in the reference

    @property
    def last(self) -> int:
        return self.first + len(self.rows) - 1

    @property
    def begun(self) -> int:
        """The frame from which the reference plays unbroken, past any loop, pause or switch."""
        breaks = np.flatnonzero(~(np.diff(self.cursor) >= 0))
        return self.first + (int(breaks[-1]) + 1 if len(breaks) else 0)

    def between(self, first: int, last: int) -> "Score":
        index = np.clip(np.arange(first, last + 1) - self.first, 0, len(self.rows) - 1)
        return replace(self, first=first, rows=self.rows[index], cursor=self.cursor[index])

    def then(self, rows: Floats, cursor: Floats | None = None) -> "Score":
        """This score, and the rest of `rows`, whose first takes the place of its last."""
        cursor = np.full(len(rows), np.nan) if cursor is None else cursor
        rows = following(self.rows[-1], rows)
        return replace(self, rows=np.r_[self.rows, rows[1:]], cursor=np.r_[self.cursor, cursor[1:]])


class Player:
    """Call `restart`, then `chunk` as time passes. Commands take a while, and may come from one other thread."""

    def __init__(self, robot: Robot, reference: Reference, speed: float = 1.0, loop: bool = False) -> None:
        self.robot, self.reference, self.speed, self.loop = robot, reference, speed, loop
        self._lock, self._now = Lock(), 0
        self._score = Score(0, as_rows(reference.frames[:1]), np.zeros(1), 0.0)

    @property
    def paused(self) -> bool:
        return self._score.resume is not None

    @property
    def standing(self) -> bool:
        """Whether all has been played."""
        return self._now >= self._score.last

    def restart(self, time: float, qpos: Floats, play: bool = True) -> None:
        """Begin again, from where the robot stands."""
        found = survey(self.robot, qpos)
        stand = placed(as_rows(self.reference.frames[:1]), found.keypoints[0, 0], found.rotation[0])
        with self._lock:
            self._now = _frame(time)
            score = Score(self._now, stand, np.zeros(1), 0.0).between(self._now, self._now + SETTLING)
            self._score = self._played(score, self._now) if play else score

    def chunk(self, time: float) -> tuple[Floats, float]:
        """The coming targets, and the time of the first."""
        with self._lock:
            self._now = now = _frame(time)
            if self.loop and not self.paused and self._score.last < now + CHUNK:
                self._score = self._played(replace(self._score, resume=0.0), now + NOTICE)
            return self._score.between(now, now + CHUNK).rows, now / RATE

    def pause(self) -> None:
        """Step to a stand, as soon as the motion allows."""
        self._change(self._stopped)

    def play(self) -> None:
        """Go on from a pause, or from the start if the reference has ended."""

        def resumed(score: Score, seam: int) -> Score:
            ended = score.resume is None and score.last <= seam
            return self._played(replace(score, resume=0.0) if ended else score, seam)

        self._change(resumed)

    def switch(self, reference: Reference) -> None:
        """Stop, and play another reference."""
        self.reference = reference
        self._change(lambda score, seam: self._played(replace(self._stopped(score, seam), resume=0.0), seam))

    def change_speed(self, speed: float) -> None:
        def hastened(score: Score, seam: int) -> Score:
            seam = max(seam, score.begun)
            if score.resume is not None or seam >= score.last:
                return score
            score = self._until(score, seam)
            return score.then(*retimed(as_rows(self.reference.frames), score.cursor[-1], speed))

        self.speed = speed
        self._change(hastened)

    def _change(self, rewrite: Callable[[Score, int], Score]) -> None:
        """Rewrite the score from a seam on. The clock runs meanwhile: if it comes too near, try a later seam."""
        lead = NOTICE + 20
        while True:
            before, seam = self._score, self._now + lead
            after = rewrite(before, seam)
            with self._lock:
                if self._score is before and self._now + NOTICE <= seam:
                    self._score = after
                    return
            lead *= 2

    def _until(self, score: Score, last: int) -> Score:
        return score.between(min(self._now, last) - _HISTORY, last)

    def _stopped(self, score: Score, seam: int) -> Score:
        if score.resume is not None:
            return score
        seam = max(seam, score.begun)
        rows = score.between(seam - CONTEXT, max(seam, score.last)).rows
        chances = np.flatnonzero(can_stop(rows)[CONTEXT:])
        if not len(chances) or is_still(rows[CONTEXT + chances[0] :]):
            return replace(score, resume=0.0)
        score = self._until(score, seam + int(chances[0]))
        score = replace(score, resume=float(score.cursor[-1]))
        return score if is_still(score.rows[-2:]) else score.then(lead_out(self.robot, score.rows))

    def _played(self, score: Score, seam: int) -> Score:
        if score.resume is None:
            return score
        rows, cursor = retimed(as_rows(self.reference.frames), score.resume, self.speed)
        stand = replace(self._until(score, max(seam, score.last)), resume=None)
        if score.resume > 0 and len(rows) > 2 and not is_still(rows[:2]):
            stand = stand.then(lead_in(self.robot, rows))
        return stand.then(rows, cursor)


def _frame(time: float) -> int:
    return math.floor(time * RATE + 1e-6)
