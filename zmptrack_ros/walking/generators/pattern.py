"""What every generator takes and gives.

All three axes obey p = c − T_c² c̈, less the pendulum's height in z. The ground's force then points from the
ZMP, on the support's own plane, to the centre of mass, so stairs and slopes need nothing more.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.walking.pendulum import Pendulum
from zmptrack_ros.walking.timeline import Timeline


@dataclass(frozen=True)
class Pattern:
    timeline: Timeline  # with the footholds where the generator put them
    com: Floats  # x, y and z at each of the timeline's times
    zmp: Floats


def raised(path: Floats, pendulum: Pendulum) -> Floats:
    return path + np.array([0, 0, pendulum.height])


# The third argument is the box about the ankle in which the ZMP may lie: its lowest and highest x and y.
Generator = Callable[[Timeline, Pendulum, Floats], Pattern]
