"""The curve of a swinging foot."""

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.motion.synthetic.curves import ease
from zmptrack_ros.walking.poses import Z

EDGE = 0.1  # m of rise from which the foot waits its longest to clear an edge
SETTLING = 0.2  # of the swing, at its end, in which the foot only comes down; one that still moves would scuff
LONGEST_WAIT = 0.22  # of the swing


def progress(phase: Floats, rise: Floats | float) -> Floats:
    """The share of the way that is done. Upstairs the foot sets off late."""
    late, early = LONGEST_WAIT * np.clip(rise / EDGE, 0, 1), SETTLING
    return ease((phase - late) / (1 - late - early))


def swing(start: Floats, goal: Floats, phase: Floats, clearance: float) -> Floats:
    """A pose for each row of starts, goals and phases. The phase runs from 0 to 1."""
    poses = start + progress(phase, goal[:, Z] - start[:, Z])[:, None] * (goal - start)
    top = np.maximum(start[:, Z], goal[:, Z]) + clearance
    poses[:, Z] = start[:, Z] + ease(2 * phase) * (top - start[:, Z]) + ease(2 * phase - 1) * (goal[:, Z] - top)
    return poses
