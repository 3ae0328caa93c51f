from zmptrack_ros.dynamics.knot import stride
from zmptrack_ros.numerics.dense import add_row
from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.numerics.simd import dot, load6, vector
from zmptrack_ros.robot.kinematics import contact_centre, point_slope
from zmptrack_ros.task.points import gather_support
from zmptrack_ros.task.stage import add
from zmptrack_ros.task.support import MIN_LOAD, find_margin
from zmptrack_ros.task.term import Reach, term

HALF_LOAD = 0.25  # the share of the robot's weight at which the residual counts half


@term(300.0, Reach.EVERYTHING, knee=0.03, terminal=0.0)
def zmp_margin(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """How far the ZMP's margin falls short of `safe_margin`, fading out with the load (m)."""
    weight, load, support = tree.subtree_mass[0] * tree.gravity, knot.ground_wrench[5], stage.support
    if load < MIN_LOAD * weight:
        return
    gather_support(tree, knot, support)
    find_margin(support, knot.ground_wrench)
    shortfall, fade = stage.safe_margin - support.margin, load / (load + HALF_LOAD * weight)
    if not shortfall > 0.0:
        return
    row = add(stage, fade * shortfall)
    if not stage.linearise:
        return
    x, y = support.normal[0], support.normal[1]
    by_load = shortfall * (1.0 - fade) - x * support.zmp[0] - y * support.zmp[1]
    by_wrench = (fade / load) * vector((y, -x, 0.0, x * support.height, y * support.height, by_load))
    for joint in range(tree.nv):
        by_acceleration = -dot(by_wrench, load6(knot.reaction, joint))
        if by_acceleration != 0.0:
            add_row(stage.jacobian, row, by_acceleration, stage.slopes.acceleration, joint, stage.columns)
            stage.jacobian[row, joint] += dot(by_wrench, load6(stage.slopes.ground_wrench, joint))
            stage.jacobian[row, stride(tree) + joint] += knot.damping * by_acceleration
    for end in range(2):
        contact = support.contact[support.end[end]]
        link, centre = tree.contact_link[contact], contact_centre(tree, knot, contact)
        for joint in tree.chain[link, : tree.depth[link] + 1]:
            moved = point_slope(knot, joint, centre)
            stage.jacobian[row, joint] -= fade * support.share[end] * (x * moved[0] + y * moved[1])
