from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.task.stage import add_entry
from zmptrack_ros.task.term import Reach, term


@term(0.92, Reach.ENTRY)
def posture(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """Each joint's angle less the reference posture's (rad)."""
    for link in range(6, tree.nv):
        add_entry(stage, knot.qpos[link + 1] - target.posture[link - 6], link, 1.0)
