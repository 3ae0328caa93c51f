from zmptrack_ros.dynamics.knot import stride
from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.task.stage import add_entry
from zmptrack_ros.task.term import Reach, term


@term(0.015, Reach.ENTRY, terminal=1.6)
def posture_rate(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """Each joint's speed less the reference posture's (rad/s)."""
    for link in range(6, tree.nv):
        add_entry(stage, knot.qvel[link] - target.posture_rate[link - 6], stride(tree) + link, 1.0)
