from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.robot.kinematics import contact_centre, point_slope
from zmptrack_ros.task.points import gather_support
from zmptrack_ros.task.stage import add
from zmptrack_ros.task.support import MIN_LOAD, find_margin
from zmptrack_ros.task.term import Reach, term
from zmptrack_ros.task.zmp_rows import add_zmp_slope, load_fade


@term(20000.0, Reach.EVERYTHING, knee=0.03, terminal=0.0)
def zmp_margin(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """How far the ZMP's margin falls short of `safe_margin`, fading out with the load (m)."""
    weight, load, support = tree.subtree_mass[0] * tree.gravity, knot.ground_wrench[5], stage.support
    if load < MIN_LOAD * weight:
        return
    gather_support(tree, knot, support)
    find_margin(support, knot.ground_wrench)
    shortfall, fade = stage.safe_margin - support.margin, load_fade(tree, knot)
    if not shortfall > 0.0:
        return
    row = add(stage, fade * shortfall)
    if not stage.linearise:
        return
    x, y = support.normal[0], support.normal[1]
    add_zmp_slope(tree, knot, stage, row, x, y, shortfall)
    for end in range(2):
        contact = support.contact[support.end[end]]
        link, centre = tree.contact_link[contact], contact_centre(tree, knot, contact)
        for joint in tree.chain[link, : tree.depth[link] + 1]:
            moved = point_slope(knot, joint, centre)
            stage.jacobian[row, joint] -= fade * support.share[end] * (x * moved[0] + y * moved[1])
