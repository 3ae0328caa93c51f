"""One step of the planning model: its inputs, and all that is worked out on the way.

The step is a leapfrog: v' = v + span × a(q, v, u), then q' = q ⊕ duration × v'.
"""

import numpy as np

from zmptrack_ros.numerics.jit import Record, inline, layout
from zmptrack_ros.numerics.simd import LANES
from zmptrack_ros.robot.features import MAX_JOINTS
from zmptrack_ros.robot.kinematics import POSE
from zmptrack_ros.robot.tree import CONTACTS, DEPTH, LIMITS, LINKS, PATCHES

KNOT = layout(
    *POSE.descr,
    ("qvel", np.float64, LINKS),
    ("control", np.float64, MAX_JOINTS),  # torque over its limit
    ("time", np.float64),  # from the horizon's start
    ("duration", np.float64),
    ("span", np.float64),  # the mean of this knot's duration and the previous one's
    ("floor", np.float64, CONTACTS),  # the ground's height under each support sphere
    ("acceleration", np.float64, LINKS),  # a guess going in
    # Rigid bodies.
    ("twist", np.float64, (LINKS, 6)),
    ("inertia", np.float64, (LINKS, 4, 3)),
    ("subtree_inertia", np.float64, (LINKS, 4, 3)),
    ("subtree_momentum", np.float64, (LINKS, 6)),
    ("unit_momentum", np.float64, (LINKS, 6)),  # of the subtree, at a unit rate of its joint
    ("free_force", np.float64, LINKS),  # motors and springs, less gravity and Coriolis
    ("armature", np.float64),  # added to every hinge's
    # Soft constraints. A row pushes with weight × (target − J (a + damping × v)) while that is positive.
    ("damping", np.float64),
    ("contact_point", np.float64, (CONTACTS, 3)),  # the sphere's lowest point
    ("contact_height", np.float64, CONTACTS),  # of that point, above the ground
    ("contact_law", np.float64, (CONTACTS, 4)),  # weight, target, and their slopes by depth
    ("contact_friction", np.float64, CONTACTS),
    ("contact_edges", np.int64, CONTACTS),  # a bit for each edge of the friction pyramid that pushes
    ("contact_force", np.float64, (CONTACTS, 3)),
    ("patch_loaded", np.int64, PATCHES),
    ("ground_wrench", np.float64, 6),
    ("reaction", np.float64, (LINKS, 6)),  # −∂ground_wrench/∂a
    ("limit_count", np.int64),  # those that are passed
    ("limit", np.int64, LIMITS // 2),
    ("limit_law", np.float64, (LIMITS // 2, 4)),
    ("limit_pushes", np.int64, LIMITS // 2),
    # H = M + Jᵀ W J as Lᵀ D L: row i holds D_i L_i along link i's chain, and `pivot` 1 / D.
    ("factor", np.float64, (LINKS, DEPTH)),
    ("pivot", np.float64, LINKS),
)

# Derivatives are by z = (δq, δv, δu). Each of δq and δv is padded to `stride`.
STATE = 2 * LINKS
WIDTH = STATE + MAX_JOINTS

SLOPES = layout(
    ("acceleration", np.float32, (LINKS, WIDTH)),
    ("ground_wrench", np.float64, (LINKS, 6)),  # by δq, with the acceleration held
)


@inline
def stride(tree: Record) -> int:
    """Where δv starts. It leaves at least one column spare."""
    return (tree.nv + 4) & ~3


@inline
def padded(count: int) -> int:
    return (count + LANES - 1) & ~(LANES - 1)


@inline
def width(tree: Record) -> int:
    return 2 * stride(tree) + padded(tree.nv - 6)
