import math

from zmptrack_ros.dynamics.derivatives import rolling_slopes
from zmptrack_ros.dynamics.knot import stride
from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.numerics.simd import load3, load6
from zmptrack_ros.numerics.spatial import velocity_at
from zmptrack_ros.robot.kinematics import point_slope
from zmptrack_ros.task.stage import add, add_slope
from zmptrack_ros.task.term import Reach, term

# The gate is a sigmoid of the planned height, so it needs no contact schedule and also lifts a swinging foot.
GATE_HEIGHT, GATE_WIDTH = 0.018, 0.0098  # m


@term(66.0, Reach.STATE, group=2, terminal=0.81)
def slip(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """Each support's horizontal velocity at its lowest point, gated by its height (m/s)."""
    for contact in range(tree.contact_count):
        point, link = load3(knot.contact_point, contact), tree.contact_link[contact]
        height = knot.contact_height[contact]
        if height > GATE_HEIGHT + 7.0 * GATE_WIDTH:
            continue
        gate = 1.0 / (1.0 + math.exp((height - GATE_HEIGHT) / GATE_WIDTH))
        gated = gate * velocity_at(load6(knot.twist, link), point)
        row = add(stage, gated[0])
        add(stage, gated[1])
        if stage.linearise:
            by_height = ((gate - 1.0) / GATE_WIDTH) * gated
            for joint in tree.chain[link, : tree.depth[link] + 1]:
                moved, changed = rolling_slopes(tree, knot, knot.twist, contact, joint)
                add_slope(stage, row, 2, joint, gate * changed + moved[2] * by_height)
                add_slope(stage, row, 2, stride(tree) + joint, gate * point_slope(knot, joint, point))
