from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.numerics.simd import load3, store, vector
from zmptrack_ros.numerics.spatial import wrench_of
from zmptrack_ros.robot.kinematics import contact_centre, point_slope
from zmptrack_ros.task.points import gather_support
from zmptrack_ros.task.stage import add
from zmptrack_ros.task.support import find_margin
from zmptrack_ros.task.term import Reach, term


@term(3000.0, Reach.POSITION, knee=0.03, terminal=0.0)
def com_margin(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """How far the margin of the centre of mass's projection falls short of `safe_margin` (m)."""
    support, per_mass = stage.support, 1.0 / tree.subtree_mass[0]
    gather_support(tree, knot, support)
    if support.count == 0:
        return
    # The projection is the ZMP of a robot at rest. The rows, still empty, hold its wrench.
    store(stage.value, 0, wrench_of(vector((0.0, 0.0, 1.0)), per_mass * load3(knot.subtree_inertia, (0, 3))))
    find_margin(support, stage.value)
    if not support.margin < stage.safe_margin:
        return
    row, x, y = add(stage, stage.safe_margin - support.margin), support.normal[0], support.normal[1]
    if stage.linearise:
        for joint in range(tree.nv):
            stage.jacobian[row, joint] = per_mass * (
                x * knot.unit_momentum[joint, 3] + y * knot.unit_momentum[joint, 4]
            )
        for end in range(2):
            contact = support.contact[support.end[end]]
            link, centre = tree.contact_link[contact], contact_centre(tree, knot, contact)
            for joint in tree.chain[link, : tree.depth[link] + 1]:
                moved = point_slope(knot, joint, centre)
                stage.jacobian[row, joint] -= support.share[end] * (x * moved[0] + y * moved[1])
