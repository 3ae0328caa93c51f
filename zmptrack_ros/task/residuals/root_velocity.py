import math

from zmptrack_ros.dynamics.knot import stride
from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.numerics.simd import load3, load6
from zmptrack_ros.numerics.spatial import angular, cross, cross_motion, velocity_at, yawed
from zmptrack_ros.robot.kinematics import keypoint, point_slope
from zmptrack_ros.task.residuals.com_velocity import com_velocity
from zmptrack_ros.task.stage import add, add_slope
from zmptrack_ros.task.term import Reach, term


@term(com_velocity.weight, Reach.STATE, group=2, knee=com_velocity.knee, terminal=com_velocity.terminal)
def root_velocity(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """The horizontal velocity of the skeleton's root, between the hips, less the reference's (m/s)."""
    link, point = tree.keypoint_link[0], keypoint(tree, knot, 0)
    twist = load6(knot.twist, link)
    wanted = yawed(load3(target.intent, 0), math.cos(stage.start_yaw), math.sin(stage.start_yaw))
    error = velocity_at(twist, point) - wanted
    row = add(stage, error[0])
    add(stage, error[1])
    if stage.linearise:
        for joint in tree.chain[link, : tree.depth[link] + 1]:
            moved = point_slope(knot, joint, point)
            turned = cross_motion(load6(knot.screw, joint), twist - load6(knot.twist, tree.before[joint]))
            add_slope(stage, row, 2, joint, velocity_at(turned, point) + cross(angular(twist), moved))
            add_slope(stage, row, 2, stride(tree) + joint, moved)
