from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.numerics.simd import load3
from zmptrack_ros.robot.description import FEET
from zmptrack_ros.robot.kinematics import contact_centre, point_on
from zmptrack_ros.task.points import add_height
from zmptrack_ros.task.term import Reach, term

CLEARANCE = 0.04  # m


@term(5000.0, Reach.POSITION)
def clearance(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """How far each part that must not bear weight has come within 4 cm of the floor (m)."""
    floor = min(knot.floor[0], knot.floor[tree.patch_start[1]])
    for guard in range(tree.guard_count):
        link, lowest = tree.guard_link[guard], floor + tree.guard_radius[guard] + CLEARANCE
        centre = point_on(knot, link, load3(tree.guard_offset, guard))
        if centre[2] < lowest:
            add_height(tree, knot, stage, link, centre, lowest)
    for contact in range(tree.patch_start[FEET], tree.contact_count):
        if target.hands < 0.5 and knot.contact_point[contact, 2] < floor + CLEARANCE:
            centre, lowest = contact_centre(tree, knot, contact), floor + tree.contact_radius[contact] + CLEARANCE
            add_height(tree, knot, stage, tree.contact_link[contact], centre, lowest)
