"""The floor and the joint limits, as MuJoCo's soft constraints but softer than the plant's.

The floor starts to push `margin` before a sphere touches it, which shows the planner a contact coming.
It also lets a hovering foot bear weight, so for the steps about to be taken the floor is made thinner.
"""

from dataclasses import dataclass, fields

import numpy as np

from zmptrack_ros.numerics.jit import Record, inline, layout
from zmptrack_ros.numerics.simd import Vec, dot, load3, load4, load6, store, vector
from zmptrack_ros.numerics.spatial import velocity_at, wrench_of, zero6
from zmptrack_ros.robot.kinematics import contact_centre
from zmptrack_ros.robot.tree import PATCHES

FAR = 0.2  # s ahead


@dataclass(frozen=True)
class Softness:
    margin: float = 0.023  # m
    contact_width: float = 0.046  # m of depth over which the floor hardens
    first_thickness: float = 0.1  # the share of `margin` and `contact_width` at the horizon's start
    thickening_time: float = 0.11  # s until they are whole
    contact_impedance: float = 0.95
    contact_inertia: float = 0.03  # of each pyramid edge at half impedance, over the robot's mass
    limit_width: float = 0.036  # rad
    limit_impedance: float = 0.99
    time_constant: float = 0.025  # s; never less than two steps
    far_armature: float = 0.0011  # m²; times the robot's mass, it is added to each joint's inertia far ahead
    stiffness: float = 0.88  # 1 is critically damped
    grip: float = 1.0  # the share of the model's friction that the plan counts on


SOFTNESS = layout(*((field.name, np.float64) for field in fields(Softness)))


@inline
def _law(depth: float, width: float, hardest: float, inertia: float, stiffness: float) -> Vec:
    x = min(depth / width, 1.0)
    rise, rise_slope = (2.0 * x * x, 4.0 * x) if x < 0.5 else (1.0 - 2.0 * (1.0 - x) ** 2, 4.0 * (1.0 - x))
    impedance, slope = hardest * rise, hardest * rise_slope / width
    inverse = 1.0 / (1.0 - impedance)
    weight, target = inertia * impedance * inverse, stiffness * impedance * depth
    return vector((weight, target, inertia * slope * inverse**2, stiffness * (impedance + slope * depth)))


@inline
def _limit_sum(tree: Record, limit: int, values: np.ndarray, shift: int) -> float:
    first, second = tree.limit_link[limit, 0] + shift, tree.limit_link[limit, 1] + shift
    return tree.limit_gain[limit, 0] * values[first] + tree.limit_gain[limit, 1] * values[second]


@inline
def find_constraints(tree: Record, softness: Record, knot: Record) -> None:
    rate = 1.0 / (softness.contact_impedance * max(softness.time_constant, 2.0 * knot.duration))
    knot.damping, stiffness = 2.0 * rate, softness.stiffness * rate * rate
    inertia = softness.contact_inertia * tree.subtree_mass[0]
    thickness = 1.0 - (1.0 - softness.first_thickness) * max(1.0 - knot.time / softness.thickening_time, 0.0)
    # Over long steps, gains made for a planted foot would throw a light one about, and the rollout would diverge.
    knot.armature = softness.far_armature * tree.subtree_mass[0] * min(knot.time / FAR, 1.0)
    for contact in range(tree.contact_count):
        point = contact_centre(tree, knot, contact) - vector((0.0, 0.0, tree.contact_radius[contact]))
        store(knot.contact_point, contact, point)
        knot.contact_height[contact] = point[2] - knot.floor[contact]
        depth = max(thickness * softness.margin - knot.contact_height[contact], 0.0)
        store(
            knot.contact_law,
            contact,
            _law(depth, thickness * softness.contact_width, softness.contact_impedance, inertia, stiffness),
        )
        knot.contact_friction[contact] = softness.grip * tree.contact_friction[contact]
    knot.limit_count = 0
    for limit in range(tree.limit_count):
        depth = tree.limit_bound[limit] - _limit_sum(tree, limit, knot.qpos, 1)
        if depth > 0.0:
            law = _law(depth, softness.limit_width, softness.limit_impedance, tree.limit_inertia[limit], stiffness)
            store(knot.limit_law, knot.limit_count, law)
            knot.limit[knot.limit_count] = limit
            knot.limit_count += 1


@inline
def edge_direction(knot: Record, contact: int, edge: int) -> Vec:
    friction = knot.contact_friction[contact] * (1 - 2 * (edge & 1))
    return vector((friction * (edge < 2), friction * (edge >= 2), 1.0))


@inline
def edge_pushes(knot: Record, contact: int, edge: int) -> bool:
    return (knot.contact_edges[contact] >> edge) & 1 == 1


@inline
def patch_motion(tree: Record, knot: Record, patch: int) -> Vec:
    """J (a + damping × v) for a patch's link, as a twist."""
    link = tree.patch_link[patch]
    motion = knot.damping * load6(knot.twist, link)
    for k in range(tree.depth[link] + 1):
        motion += knot.acceleration[tree.chain[link, k]] * load6(knot.screw, tree.chain[link, k])
    return motion


@inline
def limit_shortfall(tree: Record, knot: Record, row: int) -> float:
    limit = knot.limit[row]
    motion = _limit_sum(tree, limit, knot.acceleration, 0) + knot.damping * _limit_sum(tree, limit, knot.qvel, 0)
    return knot.limit_law[row, 1] - motion


@inline
def classify(tree: Record, knot: Record) -> bool:
    """Find the rows that push at the knot's acceleration, and their forces. True if the set is unchanged."""
    same, ground = True, zero6()
    for patch in range(PATCHES):
        motion = patch_motion(tree, knot, patch)
        knot.patch_loaded[patch] = 0
        for contact in range(tree.patch_start[patch], tree.patch_start[patch + 1]):
            law, point = load4(knot.contact_law, contact), load3(knot.contact_point, contact)
            edges, force = 0, vector((0.0, 0.0, 0.0))
            if law[0] > 0.0:
                point_motion = velocity_at(motion, point)
                for edge in range(4):
                    direction = edge_direction(knot, contact, edge)
                    shortfall = law[1] - dot(direction, point_motion)
                    edges |= int(shortfall > 0.0) << edge
                    force += (law[0] * max(shortfall, 0.0)) * direction
                ground += wrench_of(force, point)
            same &= edges == knot.contact_edges[contact]
            knot.contact_edges[contact] = edges
            knot.patch_loaded[patch] |= edges
            store(knot.contact_force, contact, force)
    store(knot.ground_wrench, 0, ground)
    for row in range(knot.limit_count):
        pushes = int(limit_shortfall(tree, knot, row) > 0.0)
        same &= pushes == knot.limit_pushes[row]
        knot.limit_pushes[row] = pushes
    return same
