from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.robot.kinematics import contact_centre
from zmptrack_ros.task.points import add_height
from zmptrack_ros.task.term import Reach, term


@term(720.0, Reach.POSITION)
def penetration(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """How deep each support is in the floor (m)."""
    for contact in range(tree.contact_count):
        if knot.contact_height[contact] < 0.0:
            centre, lowest = contact_centre(tree, knot, contact), knot.floor[contact] + tree.contact_radius[contact]
            add_height(tree, knot, stage, tree.contact_link[contact], centre, lowest)
