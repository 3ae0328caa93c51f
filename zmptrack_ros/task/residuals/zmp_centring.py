import math

from zmptrack_ros.numerics.jit import Record, inline
from zmptrack_ros.numerics.simd import Vec, dot, load3, vector
from zmptrack_ros.robot.description import FEET
from zmptrack_ros.robot.kinematics import contact_centre, point_slope
from zmptrack_ros.task.points import gather_support
from zmptrack_ros.task.stage import add
from zmptrack_ros.task.support import MIN_LOAD, find_margin
from zmptrack_ros.task.term import Reach, term
from zmptrack_ros.task.zmp_rows import add_zmp_slope, load_fade

# The reference's rates, in m/s and rad/s, at which the residual counts half.
SLOW, FAST, RISING, SPINNING = 0.55, 2.0, 0.5, 2.0


@inline
def _walking(target: Record) -> float:
    """Near 1 in a walk. A stand needs its ZMP free to balance with, and a run or a jump to push with."""
    intent, spin = load3(target.intent, 0), load3(target.spin, 0)
    speed, turning, rising = dot(intent, intent), dot(spin, spin), target.com_velocity[2] ** 2
    lively = (speed / FAST**2) ** 3 + (turning / SPINNING**2) ** 3 + (rising / RISING**2) ** 3
    return speed**2 / (speed**2 + SLOW**4) / (1.0 + lively)


@inline
def _sole(tree: Record, knot: Record, foot: int) -> tuple[Vec, bool]:
    """A sole's middle, and whether it is near enough to the floor to bear weight."""
    first, end, middle, near = tree.patch_start[foot], tree.patch_start[foot + 1], vector((0.0, 0.0, 0.0)), False
    for contact in range(first, end):
        middle += (1.0 / (end - first)) * contact_centre(tree, knot, contact)
        near |= knot.contact_law[contact, 0] > 0.0
    return middle, near


@term(85000.0, Reach.EVERYTHING, group=2, knee=0.005, terminal=0.0)
def zmp_centring(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """The ZMP from the middle of the sole, or from the line between both, while walking (m).

    The planning floor is soft: a heel a centimetre up still bears weight in the plan, which sees a good
    margin while the robot is on its toes. A ZMP near the middle keeps the real foot flat.
    """
    support, walking = stage.support, _walking(target)
    (left, left_near), (right, right_near) = _sole(tree, knot, 0), _sole(tree, knot, 1)
    unloaded = knot.ground_wrench[5] < MIN_LOAD * tree.subtree_mass[0] * tree.gravity
    if unloaded or walking < 0.02 or target.hands > 0.5 or not (left_near or right_near):
        return
    gather_support(tree, knot, support)
    find_margin(support, knot.ground_wrench)
    reach = vector((support.zmp[0] - left[0], support.zmp[1] - left[1], 0.0))
    run, along = vector((right[0] - left[0], right[1] - left[1], 0.0)), 1.0 * right_near
    if left_near and right_near:
        along = min(max(dot(reach, run) / (dot(run, run) + 1e-12), 0.0), 1.0)
    gap, between, fade = reach - along * run, 0.0 < along < 1.0, load_fade(tree, knot)
    way = (1.0 / math.sqrt(dot(run, run))) * run if between else vector((1.0, 0.0, 0.0))
    for axis in range(2):
        x, y = (walking * way[0], walking * way[1]) if axis else (-walking * way[1], walking * way[0])
        distance = x * gap[0] + y * gap[1]
        row = add(stage, fade * distance)
        if stage.linearise and not (between and axis):  # along the line the ZMP is free
            add_zmp_slope(tree, knot, stage, row, x, y, distance)
            for foot in range(FEET):
                link, share = tree.patch_link[foot], along if foot else 1.0 - along
                for joint in tree.chain[link, : tree.depth[link] + 1]:
                    moved = point_slope(knot, joint, right if foot else left)
                    stage.jacobian[row, joint] -= fade * share * (x * moved[0] + y * moved[1])
