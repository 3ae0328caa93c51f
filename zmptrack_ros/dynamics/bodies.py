"""Rigid-body dynamics in the world frame: velocities, inertias and the Newton-Euler recursion."""

import math

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.numerics.jit import Record, inline, kernel, layout
from zmptrack_ros.numerics.simd import Vec, dot, load3, load6, store, vector
from zmptrack_ros.numerics.spatial import combine, cross_force, cross_motion, momentum_of, zero6
from zmptrack_ros.robot.kinematics import place_links, point_on
from zmptrack_ros.robot.tree import LINKS

WORK = layout(
    ("acceleration", np.float64, (LINKS, 6)),  # of each link, gravity included
    ("force", np.float64, (LINKS, 6)),  # that each subtree needs
    ("coriolis", np.float64, (LINKS, 3, 6)),
    ("screw_rate", np.float64, (LINKS, 6)),
    ("by_position", np.float64, (LINKS, 6)),
    ("by_velocity", np.float64, (LINKS, 6)),
    ("twist", np.float64, (LINKS, 6)),
    ("patch_inertia", np.float64, (6, 6)),
    ("rest", np.float64, LINKS),
)

FRICTION_SPEED = 1.0  # rad/s over which dry joint friction sets in


@inline
def _place_inertia(tree: Record, knot: Record, link: int) -> None:
    centre = point_on(knot, link, load3(tree.centre, link))
    moment = tree.mass[link] * centre
    a = combine(knot.axes, link, load3(tree.gyration, (link, 0)))
    b = combine(knot.axes, link, load3(tree.gyration, (link, 1)))
    c = combine(knot.axes, link, load3(tree.gyration, (link, 2)))
    shift = dot(moment, centre)
    for i in range(3):
        row = a[i] * a + b[i] * b + c[i] * c - centre[i] * moment + shift * vector((i == 0, i == 1, i == 2))
        store(knot.inertia, (link, i), row)
    store(knot.inertia, (link, 3), moment)


@inline
def link_momentum(tree: Record, knot: Record, link: int, twist: Vec) -> Vec:
    return momentum_of(knot.inertia, link, tree.mass[link], twist)


@inline
def subtree_momentum(tree: Record, knot: Record, link: int, twist: Vec) -> Vec:
    return momentum_of(knot.subtree_inertia, link, tree.subtree_mass[link], twist)


@inline
def add_to_parent(tree: Record, vectors: Floats, link: int) -> None:
    store(vectors, tree.parent[link], load6(vectors, tree.parent[link]) + load6(vectors, link))


@kernel
def move_links(tree: Record, knot: Record) -> None:
    """Poses, twists, inertias and momenta, from `qpos` and `qvel`."""
    place_links(tree, knot)
    for link in range(tree.nv):
        twist = knot.qvel[link] * load6(knot.screw, link)
        if link > 0:
            twist += load6(knot.twist, tree.parent[link])
        store(knot.twist, link, twist)
        momentum = zero6()
        if tree.mass[link] > 0.0:
            _place_inertia(tree, knot, link)
            momentum = link_momentum(tree, knot, link, twist)
        store(knot.subtree_momentum, link, momentum)
        for half in range(0, 4, 2):
            store(knot.subtree_inertia, (link, half), load6(knot.inertia, (link, half)))
    for link in range(tree.nv - 1, -1, -1):
        store(knot.unit_momentum, link, subtree_momentum(tree, knot, link, load6(knot.screw, link)))
        if link > 0:
            add_to_parent(tree, knot.subtree_momentum, link)
            for half in range(0, 4, 2):
                parent = (tree.parent[link], half)
                total = load6(knot.subtree_inertia, parent) + load6(knot.subtree_inertia, (link, half))
                store(knot.subtree_inertia, parent, total)


@kernel
def newton_euler(tree: Record, knot: Record, work: Record, accelerating: float) -> None:
    """The force that each subtree needs, at `accelerating` times the knot's acceleration."""
    for link in range(tree.nv):
        screw = load6(knot.screw, link)
        rate = cross_motion(load6(knot.twist, tree.before[link]), screw)
        store(work.screw_rate, link, rate)
        inherited = load6(work.acceleration, tree.parent[link]) if link else vector((0, 0, 0, 0, 0, tree.gravity))
        acceleration = inherited + knot.qvel[link] * rate + (accelerating * knot.acceleration[link]) * screw
        store(work.acceleration, link, acceleration)
        force = zero6()
        if tree.mass[link] > 0.0:
            twist = load6(knot.twist, link)
            force = link_momentum(tree, knot, link, acceleration)
            force += cross_force(twist, link_momentum(tree, knot, link, twist))
        store(work.force, link, force)
    for link in range(tree.nv - 1, 0, -1):
        add_to_parent(tree, work.force, link)


@inline
def dry_friction(tree: Record, knot: Record, link: int) -> tuple[float, float]:
    """A joint's smoothed dry friction, and its slope by speed."""
    inverse = 1.0 / math.sqrt(knot.qvel[link] ** 2 + FRICTION_SPEED**2)
    return tree.friction[link] * knot.qvel[link] * inverse, tree.friction[link] * FRICTION_SPEED**2 * inverse**3


@inline
def sum_free_forces(tree: Record, knot: Record, work: Record) -> None:
    newton_euler(tree, knot, work, 0.0)
    for link in range(tree.nv):
        force = -dot(load6(knot.screw, link), load6(work.force, link))
        if link >= 6:
            force += tree.torque_limit[link] * knot.control[link - 6] - dry_friction(tree, knot, link)[0]
            force -= tree.stiffness[link] * (knot.qpos[link + 1] - tree.spring_angle[link])
            force -= tree.damping[link] * knot.qvel[link]
        knot.free_force[link] = force
