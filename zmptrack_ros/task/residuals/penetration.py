from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.robot.kinematics import contact_centre
from zmptrack_ros.task.points import add_height
from zmptrack_ros.task.term import Reach, term


@term(500.0, Reach.POSITION)
def penetration(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """How deep each support is in the floor (m)."""
    for contact in range(tree.contact_count):
        if knot.contact_point[contact, 2] < 0.0:
            centre = contact_centre(tree, knot, contact)
            add_height(tree, knot, stage, tree.contact_link[contact], centre, tree.contact_radius[contact])
