from zmptrack_ros.dynamics.knot import stride
from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.task.stage import add_entry
from zmptrack_ros.task.term import Reach, term


@term(1.3, Reach.ENTRY, terminal=0.0)
def control(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """Each torque, as a share of its limit, times the robot's strength."""
    for joint in range(tree.nv - 6):
        add_entry(stage, knot.control[joint], 2 * stride(tree) + joint, tree.strength)
