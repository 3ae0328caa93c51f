import math

from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.numerics.simd import load3
from zmptrack_ros.numerics.spatial import yawed
from zmptrack_ros.task.points import add_com_velocity
from zmptrack_ros.task.term import Reach, term


@term(150.0, Reach.STATE, group=2, knee=0.35, terminal=1.4)
def com_velocity(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """The centre of mass's horizontal velocity less the intent (m/s)."""
    intent = yawed(load3(target.intent, 0), math.cos(stage.start_yaw), math.sin(stage.start_yaw))
    add_com_velocity(tree, knot, stage, intent, 0, 2)
