"""Footsteps in time: where each foot is, and where the ZMP should be."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import PPoly

from zmptrack_ros.arrays import Bools, Floats
from zmptrack_ros.walking.footsteps import Footsteps
from zmptrack_ros.walking.poses import YAW
from zmptrack_ros.walking.style import Style
from zmptrack_ros.walking.swing import swing

DT = 0.01  # s between the samples of a pattern
REST = 0.8  # s of standing before a walk and after it


def eased(times: Floats, values: Floats) -> PPoly:
    """Cubics from each row of values to the next, level at every knot and outside them."""
    knots = np.concatenate([times[:1] - 1, times, times[-1:] + 1])
    values = np.concatenate([values[:1], values, values[-1:]])
    spans, rises = np.diff(knots)[:, None], np.diff(values, axis=0)
    return PPoly.construct_fast(np.array([-2 * rises / spans**3, 3 * rises / spans**2, 0 * rises, values[:-1]]), knots)


@dataclass(frozen=True)
class Timeline:
    footsteps: Footsteps
    knots: Floats  # s: the weight starts to shift; each step's lift and landing; the weight is back on both feet
    style: Style

    @classmethod
    def of(cls, footsteps: Footsteps, style: Style) -> "Timeline":
        lifts = REST + style.shift_time + style.step_time * np.arange(len(footsteps))
        swings = np.column_stack([lifts, lifts + style.step_time - style.double_support]).ravel()
        return cls(footsteps, np.r_[REST, swings, swings[-1] + style.shift_time], style)

    @property
    def lifts(self) -> Floats:
        return self.knots[1:-1:2]

    @property
    def landings(self) -> Floats:
        return self.knots[2:-1:2]

    @property
    def times(self) -> Floats:
        """The samples of a pattern."""
        return DT * np.arange(round((self.knots[-1] + REST) / DT) + 1, dtype=float)

    @property
    def zmp(self) -> PPoly:
        """x, y and z: under the ankle on one foot, and midway between the ankles at rest."""
        points = self.footsteps.poses[:, :3]
        ends = points[:2].mean(axis=0), points[-2:].mean(axis=0)
        return eased(self.knots, np.vstack([ends[0], np.repeat(points[1:-1], 2, axis=0), ends[1]]))

    def feet(self, times: Floats) -> Floats:
        """Poses: (times, left and right, 6)."""
        poses, feet, rows = self.footsteps.poses, np.zeros((len(times), 2, 6)), np.arange(len(times))
        step, phase = self._phase(times)
        swinging = (self.footsteps.first + step) % 2
        feet[rows, swinging] = swing(poses[step], poses[step + 2], phase, self.style.clearance)
        feet[rows, 1 - swinging] = poses[step + 1]
        return feet

    def footholds(self, times: Floats) -> Floats:
        """The foothold that each foot is on, or is nearer to in its swing: (times, left and right, 6)."""
        step, phase = self._phase(times)
        swinging = ((self.footsteps.first + step) % 2)[:, None] == (0, 1)
        return self.footsteps.poses[np.where(swinging, (step + 2 * (phase > 0.5))[:, None], step[:, None] + 1)]

    def grounded(self, times: Floats) -> Bools:
        """Whether each foot is down: (times, left and right)."""
        step, phase = self._phase(times)
        return (np.abs(phase - 0.5) > 0.5 - 1e-9)[:, None] | (((self.footsteps.first + step) % 2)[:, None] != (0, 1))

    def yaw(self, times: Floats) -> Floats:
        """The body's heading: between the feet's at each landing, and turning steadily from one to the next."""
        yaws = self.footsteps.poses[:, YAW]
        return np.interp(times, self.knots[:-1:2], (yaws[:-1] + yaws[1:]) / 2)

    def _phase(self, times: Floats) -> tuple[np.ndarray, Floats]:
        step = np.maximum(np.searchsorted(self.lifts, times, side="right") - 1, 0)
        return step, np.clip((times - self.lifts[step]) / (self.landings - self.lifts)[step], 0, 1)
