"""Analytic derivatives of the planning model's acceleration.

The acceleration solves F(q, v, u, a) = 0, where F is inverse dynamics less the motor and constraint
forces. With the pushing rows held, ∂F/∂a is the H that the step has already factorised, so
∂a/∂z = −H⁻¹ ∂F/∂z. The inverse-dynamics terms follow Singh, Russell and Wensing, "Efficient
Analytical Derivatives of Rigid-Body Dynamics using Spatial Vector Algebra" (2022).
"""

import numpy as np

from zmptrack_ros.dynamics.bodies import dry_friction, link_momentum, newton_euler, subtree_momentum
from zmptrack_ros.dynamics.constraints import edge_direction, edge_pushes, limit_shortfall
from zmptrack_ros.dynamics.knot import stride, width
from zmptrack_ros.numerics.dense import add_row, clear_row, scale_row
from zmptrack_ros.numerics.jit import Record, inline, kernel
from zmptrack_ros.numerics.simd import Vec, dot, lane_sum, load3, load4, load6, store, vector
from zmptrack_ros.numerics.spatial import (
    angular,
    cross,
    cross_force,
    cross_motion,
    spatial,
    velocity_at,
    wrench_of,
    zero6,
)
from zmptrack_ros.robot.kinematics import point_slope
from zmptrack_ros.robot.tree import PATCHES


@inline
def rolling_slopes(tree: Record, knot: Record, twists: np.ndarray, contact: int, joint: int) -> tuple[Vec, Vec]:
    """How a joint moves a sphere's lowest point, and changes the velocity that `twists` give there.

    The lowest point follows the sphere's centre: it does not turn with the link.
    """
    point, twist = load3(knot.contact_point, contact), load6(twists, tree.contact_link[contact])
    moved = point_slope(knot, joint, point + vector((0.0, 0.0, tree.contact_radius[contact])))
    turned = cross_motion(load6(knot.screw, joint), twist - load6(twists, tree.before[joint]))
    return moved, velocity_at(turned, point) + cross(angular(twist), moved)


@inline
def _sum_coriolis(tree: Record, knot: Record, work: Record) -> None:
    """Each subtree's force per unit of added twist. Only the twist's angular part counts."""
    for link in range(tree.nv):
        twist = load6(knot.twist, link)
        for i in range(3):
            unit, column = vector((i == 0, i == 1, i == 2, 0, 0, 0)), zero6()
            if tree.mass[link] > 0.0:
                column = cross_force(twist, link_momentum(tree, knot, link, unit))
                column += cross_force(unit, link_momentum(tree, knot, link, twist))
                column += link_momentum(tree, knot, link, cross_motion(unit, twist))
            store(work.coriolis, (link, i), column)
    for link in range(tree.nv - 1, 0, -1):
        for i in range(3):
            parent = (tree.parent[link], i)
            store(work.coriolis, parent, load6(work.coriolis, parent) + load6(work.coriolis, (link, i)))


@inline
def _rigid_body_terms(tree: Record, knot: Record, work: Record, out: np.ndarray) -> None:
    v = stride(tree)
    for link in range(tree.nv):
        screw, rate, before = load6(knot.screw, link), load6(work.screw_rate, link), tree.before[link]
        by_position = cross_motion(load6(work.acceleration, before), screw) + cross_motion(
            load6(knot.twist, before), rate
        )
        by_velocity = rate + cross_motion(load6(knot.twist, tree.after[link]), screw)
        store(work.by_position, link, by_position)
        store(work.by_velocity, link, by_velocity)
        x, y, z = load6(work.coriolis, (link, 0)), load6(work.coriolis, (link, 1)), load6(work.coriolis, (link, 2))
        coriolis_row = vector((dot(screw, x), dot(screw, y), dot(screw, z)))
        momentum, damped = load6(knot.unit_momentum, link), knot.damping * load6(knot.reaction, link)
        force_by_position = subtree_momentum(tree, knot, link, by_position) + rate[0] * x + rate[1] * y + rate[2] * z
        force_by_velocity = subtree_momentum(tree, knot, link, by_velocity) + screw[0] * x + screw[1] * y + screw[2] * z
        force_by_velocity += damped
        turned = force_by_position + cross_force(screw, load6(work.force, link))
        for k in range(tree.depth[link] + 1):
            joint = tree.chain[link, k]
            other = load6(knot.screw, joint)
            # The root's three axes turn together, so none of them sees another turn the force.
            together = link < 6 and joint >= 3
            out[joint, link] = -dot(other, force_by_position if together else turned)
            out[joint, v + link] = -dot(other, force_by_velocity)
            out[link, joint] = -dot(momentum, load6(work.by_position, joint)) - dot(
                coriolis_row, load3(work.screw_rate, joint)
            )
            inertial = lane_sum(momentum * load6(work.by_velocity, joint) + damped * other)
            out[link, v + joint] = -inertial - dot(coriolis_row, angular(other))


@inline
def _patch_terms(tree: Record, knot: Record, work: Record, slopes: Record, patch: int) -> None:
    link = tree.patch_link[patch]
    count, motion, wrench = tree.depth[link] + 1, zero6(), zero6()
    for k in range(count):
        joint = tree.chain[link, k]
        motion += (knot.acceleration[joint] + knot.damping * knot.qvel[joint]) * load6(knot.screw, joint)
        store(work.twist, joint, motion)
        store(work.by_position, joint, zero6())
    for contact in range(tree.patch_start[patch], tree.patch_start[patch + 1]):
        if knot.contact_edges[contact] == 0:
            continue
        law, point, force = (
            load4(knot.contact_law, contact),
            load3(knot.contact_point, contact),
            load3(knot.contact_force, contact),
        )
        wrench += wrench_of(force, point)
        by_depth = (law[2] / law[0]) * force
        x = y = z = vector((0.0, 0.0, 0.0))
        for edge in range(4):
            direction = edge_direction(knot, contact, edge)
            weighted = (law[0] * edge_pushes(knot, contact, edge)) * direction
            x, y, z = x + direction[0] * weighted, y + direction[1] * weighted, z + weighted
        by_depth += law[3] * z
        for k in range(2, count):  # nothing depends on the root's x and y
            joint = tree.chain[link, k]
            moved, changed = rolling_slopes(tree, knot, work.twist, contact, joint)
            lost = changed[0] * x + changed[1] * y + changed[2] * z + moved[2] * by_depth
            change = spatial(cross(moved, force), 0.0 * force) - wrench_of(lost, point)
            store(work.by_position, joint, load6(work.by_position, joint) + change)
    for k in range(count):
        joint = tree.chain[link, k]
        carried = cross_force(load6(knot.screw, joint), wrench)
        change = load6(work.by_position, joint) if k >= 2 else carried
        store(slopes.ground_wrench, joint, load6(slopes.ground_wrench, joint) + change)
        for i in range(count):
            row = tree.chain[link, i]
            seen = change - carried if joint <= tree.after[row] else change
            slopes.acceleration[row, joint] += dot(load6(knot.screw, row), seen)


@inline
def _joint_terms(tree: Record, knot: Record, out: np.ndarray) -> None:
    v = stride(tree)
    for link in range(6, tree.nv):
        out[link, link] -= tree.stiffness[link]
        out[link, v + link] -= tree.damping[link] + dry_friction(tree, knot, link)[1]
        out[link, 2 * v + link - 6] = tree.torque_limit[link]
    for row in range(knot.limit_count):
        if knot.limit_pushes[row]:
            limit, law = knot.limit[row], load4(knot.limit_law, row)
            by_depth = law[2] * limit_shortfall(tree, knot, row) + law[0] * law[3]
            for i in range(2):
                for j in range(2):
                    gain = tree.limit_gain[limit, i] * tree.limit_gain[limit, j]
                    out[tree.limit_link[limit, i], tree.limit_link[limit, j]] -= gain * by_depth
                    out[tree.limit_link[limit, i], v + tree.limit_link[limit, j]] -= gain * law[0] * knot.damping


@inline
def _divide_by_hessian(tree: Record, knot: Record, out: np.ndarray) -> None:
    columns = width(tree)
    for link in range(tree.nv - 1, -1, -1):
        scale_row(out, link, knot.pivot[link], columns)
        for k in range(tree.depth[link]):
            add_row(out, tree.chain[link, k], -knot.factor[link, k], out, link, columns)
    for link in range(tree.nv):
        for k in range(tree.depth[link]):
            add_row(out, link, -knot.factor[link, k] * knot.pivot[link], out, tree.chain[link, k], columns)


@kernel
def differentiate(tree: Record, knot: Record, work: Record, slopes: Record) -> None:
    """The slopes of an accelerated knot."""
    for link in range(tree.nv):
        clear_row(slopes.acceleration, link, width(tree))
        store(slopes.ground_wrench, link, zero6())
    newton_euler(tree, knot, work, 1.0)
    _sum_coriolis(tree, knot, work)
    _rigid_body_terms(tree, knot, work, slopes.acceleration)
    for patch in range(PATCHES):
        if knot.patch_loaded[patch]:
            _patch_terms(tree, knot, work, slopes, patch)
    _joint_terms(tree, knot, slopes.acceleration)
    _divide_by_hessian(tree, knot, slopes.acceleration)
