"""The built-in motions that are made of ordinary steps."""

from typing import NamedTuple

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.motion.synthetic.body import Body
from zmptrack_ros.motion.synthetic.gait import DT, STILL, Gait, perform, standing
from zmptrack_ros.motion.synthetic.pendulum import Stance

LEAN = 0.5  # s on both feet before the first step
FIRST_SWING = 0.36
PAUSE = 1.5  # s on both feet between two bouts
SETTLING = 0.7  # s on both feet after the last step


class Timing(NamedTuple):
    period: float  # from one landing to the next
    overlap: float  # on both feet; negative for a flight


def walk(fps: float) -> Floats:
    return _travel([0.55, 0.95, *[1.1] * 5, 0.9, 0.45], fps)


def run(fps: float) -> Floats:
    return _travel([0.7, 1.4, 2.0, 2.4, *[2.7] * 6, 2.4, 1.9, 1.3, 0.6], fps)


def stop_and_go(fps: float) -> Floats:
    bout = [0.6, 1.1, 1.25, 1.1, 0.5]
    return _travel([*bout, 0.0, *bout], fps)


def _timing(speed: float) -> Timing:
    speeds = [0.5, 1.2, 1.5, 2.0, 2.7]
    period = np.interp(speed, speeds, [0.52, 0.48, 0.42, 0.36, 0.34])
    overlap = np.interp(speed, speeds, [0.14, 0.1, 0.06, -0.06, -0.12])
    return Timing(round(period / DT) * DT, round(overlap / DT) * DT)


def _travel(speeds: list[float], fps: float) -> Floats:
    """From a stand to a stand, given the speed as each step lands. A speed of zero is a pause."""
    landings, lifts = [-np.inf, -np.inf], [LEAN]
    velocity = [(0.0, 0.0), (LEAN - 0.2, 0.0)]
    time = LEAN + FIRST_SWING
    for speed in [*speeds, 0.0]:
        landings.append(time)
        velocity.append((time, speed))
        if speed:
            period, overlap = _timing(speed)
        else:
            period, overlap = PAUSE + FIRST_SWING, PAUSE
            velocity.append((time + overlap - 0.2, 0.0))
        lifts.append(time + overlap)
        time += period
    velocity[-1] = (landings[-1] + SETTLING, 0.0)
    lifts[-1:] = [np.inf, np.inf]
    stances = [Stance(index % 2, *times) for index, times in enumerate(zip(landings, lifts, strict=True))]
    gait = Gait(stances, np.column_stack([velocity, np.zeros(len(velocity))]))
    body = Body()
    return perform(gait, body, standing(body), np.arange(-STILL, gait.duration + STILL, 1 / fps))
