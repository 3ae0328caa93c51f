from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.numerics.simd import load3
from zmptrack_ros.task.points import add_com_velocity
from zmptrack_ros.task.term import Reach, term


@term(6.0, Reach.STATE, knee=1.0, terminal=1.3)
def vertical_velocity(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """The centre of mass's vertical velocity less the reference posture's (m/s)."""
    add_com_velocity(tree, knot, stage, load3(target.com_velocity, 0), 2, 1)
