"""The planning model's step: Newton's method on the set of constraint rows that push."""

from zmptrack_ros.arrays import Floats
from zmptrack_ros.dynamics.bodies import move_links, sum_free_forces
from zmptrack_ros.dynamics.constraints import classify, edge_direction, edge_pushes, find_constraints, limit_shortfall
from zmptrack_ros.numerics.jit import Record, inline, kernel
from zmptrack_ros.numerics.simd import dot, load3, load4, load6, store
from zmptrack_ros.numerics.spatial import wrench_of, zero6
from zmptrack_ros.robot.kinematics import displace
from zmptrack_ros.robot.tree import PATCHES

MAX_NEWTON_STEPS = 10
FULL_STEPS = 4  # later steps are shortened, which breaks cycles


@inline
def _add_patch(tree: Record, knot: Record, work: Record, patch: int) -> None:
    """A patch's pushing rows act as a 6 × 6 inertia on its link, plus a wrench."""
    link = tree.patch_link[patch]
    damped, wrench = knot.damping * load6(knot.twist, link), zero6()
    for i in range(6):
        store(work.patch_inertia, i, zero6())
    for contact in range(tree.patch_start[patch], tree.patch_start[patch + 1]):
        for edge in range(4):
            if edge_pushes(knot, contact, edge):
                row = wrench_of(edge_direction(knot, contact, edge), load3(knot.contact_point, contact))
                weighted = knot.contact_law[contact, 0] * row
                wrench += (knot.contact_law[contact, 1] - dot(row, damped)) * weighted
                for i in range(6):
                    store(work.patch_inertia, i, load6(work.patch_inertia, i) + row[i] * weighted)
    for k in range(tree.depth[link] + 1):
        joint = tree.chain[link, k]
        screw, reaction = load6(knot.screw, joint), load6(knot.reaction, joint)
        for i in range(6):
            reaction += screw[i] * load6(work.patch_inertia, i)
        store(knot.reaction, joint, reaction)
        work.rest[joint] += dot(screw, wrench)


@inline
def _add_limit(tree: Record, knot: Record, work: Record, row: int) -> None:
    limit, weight = knot.limit[row], knot.limit_law[row, 0]
    deep, shallow = tree.limit_link[limit, 0], tree.limit_link[limit, 1]
    a, b = tree.limit_gain[limit, 0], tree.limit_gain[limit, 1]
    target = limit_shortfall(tree, knot, row) + a * knot.acceleration[deep] + b * knot.acceleration[shallow]
    work.rest[deep] += weight * a * target
    work.rest[shallow] += weight * b * target
    knot.factor[deep, tree.depth[deep]] += weight * a * a
    knot.factor[deep, tree.depth[shallow]] += weight * a * b
    knot.factor[shallow, tree.depth[shallow]] += weight * b * b


@inline
def _assemble(tree: Record, knot: Record, work: Record) -> None:
    """H into `knot.factor`, and the force that H a must equal into `work.rest`."""
    for link in range(tree.nv):
        store(knot.reaction, link, zero6())
        work.rest[link] = knot.free_force[link]
    for patch in range(PATCHES):
        if knot.patch_loaded[patch]:
            _add_patch(tree, knot, work, patch)
    for link in range(tree.nv):
        force, depth = load6(knot.unit_momentum, link) + load6(knot.reaction, link), tree.depth[link]
        for k in range(depth + 1):
            knot.factor[link, k] = dot(load6(knot.screw, tree.chain[link, k]), force)
        knot.factor[link, depth] += (link >= 6) * knot.armature + tree.armature[link] + knot.span * tree.damping[link]
    for row in range(knot.limit_count):
        if knot.limit_pushes[row]:
            _add_limit(tree, knot, work, row)


@inline
def _factorise_and_solve(tree: Record, knot: Record, rest: Floats) -> None:
    for link in range(tree.nv - 1, -1, -1):
        depth, force = tree.depth[link], rest[link]
        pivot = knot.pivot[link] = 1.0 / knot.factor[link, depth]
        for k in range(depth - 1, -1, -1):
            ancestor, ratio = tree.chain[link, k], pivot * knot.factor[link, k]
            rest[ancestor] -= ratio * force
            for j in range(0, k + 1, 4):  # runs past the ancestor's diagonal, where nothing is read
                store(
                    knot.factor,
                    (ancestor, j),
                    load4(knot.factor, (ancestor, j)) - ratio * load4(knot.factor, (link, j)),
                )
    for link in range(tree.nv):
        force = rest[link]
        for k in range(tree.depth[link]):
            force -= knot.factor[link, k] * rest[tree.chain[link, k]]
        rest[link] = force * knot.pivot[link]


@kernel
def accelerate(tree: Record, softness: Record, knot: Record, work: Record) -> int:
    """Fill in a knot from its state and control. Returns the number of Newton steps."""
    move_links(tree, knot)
    sum_free_forces(tree, knot, work)
    find_constraints(tree, softness, knot)
    steps, share = 0, 0.0
    while not (classify(tree, knot) and share == 1.0) and steps < MAX_NEWTON_STEPS:
        _assemble(tree, knot, work)
        _factorise_and_solve(tree, knot, work.rest)
        steps += 1
        share = 1.0 if steps <= FULL_STEPS or steps % 2 == 0 else 0.5
        for link in range(tree.nv):
            knot.acceleration[link] += share * (work.rest[link] - knot.acceleration[link])
    return steps


@kernel
def advance(tree: Record, knot: Record, following: Record) -> None:
    """Write the state after an accelerated knot into `following`, which may be the knot itself."""
    for link in range(tree.nv):
        following.qvel[link] = knot.qvel[link] + knot.span * knot.acceleration[link]
    displace(tree.nv, knot.qpos, following.qvel, knot.duration, following.qpos)
