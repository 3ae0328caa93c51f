"""A robot as kernels read it: one link per degree of freedom.

Links 0–2 slide along the world's axes and 3–5 turn about the root body's own, as MuJoCo's free joint
does; link 5 is the root body. Every later link is one hinge, with its origin on the hinge and its z
along it. Bodies without joints are merged into their link.
"""

import numpy as np

from zmptrack_ros.numerics.jit import layout
from zmptrack_ros.robot.description import SUPPORTS
from zmptrack_ros.robot.features import MAX_JOINTS
from zmptrack_ros.robot.keypoints import KEYPOINTS

ROOT = 5
LINKS = MAX_JOINTS + 8  # the free joint's six, and padding to whole lanes
DEPTH = 24
CONTACTS = 16
GUARDS = 96
LIMITS = 4 * MAX_JOINTS
PATCHES = len(SUPPORTS)

TREE = layout(
    ("nv", np.int64),  # degrees of freedom
    ("gravity", np.float64),
    ("parent", np.int64, LINKS),
    ("before", np.int64, LINKS),  # the link that carries this link's joint
    ("after", np.int64, LINKS),  # the link that its joint moves
    ("depth", np.int64, LINKS),
    ("chain", np.int64, (LINKS, DEPTH)),  # the ancestors from link 0 down, then the link itself at `depth`
    ("offset", np.float64, (LINKS, 3)),  # origin and axes in the parent's frame, at `zero_angle`
    ("axes", np.float64, (LINKS, 3, 3)),
    ("zero_angle", np.float64, LINKS),
    ("mass", np.float64, LINKS),
    ("subtree_mass", np.float64, LINKS),
    ("centre", np.float64, (LINKS, 3)),
    ("gyration", np.float64, (LINKS, 3, 3)),  # principal axes, each times the root of its moment
    ("armature", np.float64, LINKS),
    ("damping", np.float64, LINKS),
    ("friction", np.float64, LINKS),
    ("stiffness", np.float64, LINKS),
    ("spring_angle", np.float64, LINKS),
    ("torque_limit", np.float64, LINKS),
    ("strength", np.float64),  # a leg's torque limits, summed, over weight × leg length; the humanoid's is 1
    ("low", np.float64, LINKS),
    ("high", np.float64, LINKS),
    # One-sided limits on joints and tendons: Σ gain × angle ≥ bound, the deeper link first.
    ("limit_count", np.int64),
    ("limit_link", np.int64, (LIMITS, 2)),
    ("limit_gain", np.float64, (LIMITS, 2)),
    ("limit_bound", np.float64, LIMITS),
    ("limit_inertia", np.float64, LIMITS),
    ("keypoint_link", np.int64, len(KEYPOINTS)),  # the pelvis comes first
    ("keypoint_offset", np.float64, (len(KEYPOINTS), 3)),
    ("pelvis_rotation", np.float64, 4),  # in its link; the pelvis has x forward and z up
    # The spheres that bear weight, in one patch for each of SUPPORTS.
    ("patch_link", np.int64, PATCHES),
    ("patch_start", np.int64, PATCHES + 1),
    ("contact_count", np.int64),
    ("contact_link", np.int64, CONTACTS),
    ("contact_offset", np.float64, (CONTACTS, 3)),
    ("contact_radius", np.float64, CONTACTS),
    ("contact_friction", np.float64, CONTACTS),
    # The spheres that must stay off the floor.
    ("guard_count", np.int64),
    ("guard_link", np.int64, GUARDS),
    ("guard_offset", np.float64, (GUARDS, 3)),
    ("guard_radius", np.float64, GUARDS),
)
