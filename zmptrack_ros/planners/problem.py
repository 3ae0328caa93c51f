"""The optimal-control problem that every planner solves, and the plans that they trade in."""

import numpy as np

from zmptrack_ros.dynamics.bodies import WORK
from zmptrack_ros.dynamics.constraints import SOFTNESS
from zmptrack_ros.dynamics.knot import KNOT, STATE
from zmptrack_ros.numerics.jit import layout
from zmptrack_ros.reference.reference import TARGET
from zmptrack_ros.robot.features import MAX_JOINTS
from zmptrack_ros.robot.tree import LINKS, TREE
from zmptrack_ros.task.cost import COST
from zmptrack_ros.task.stage import STAGE

MAX_KNOTS = 64  # the horizon's end included

# A trajectory. Velocities are a leapfrog's: each is the mean over the step that ends at its knot.
PLAN = layout(
    ("start", np.float64),  # the time of the first knot
    ("qpos", np.float64, (MAX_KNOTS, LINKS)),
    ("qvel", np.float64, (MAX_KNOTS, LINKS)),
    ("control", np.float64, (MAX_KNOTS, MAX_JOINTS)),
    ("acceleration", np.float64, (MAX_KNOTS, LINKS)),
    ("gain_index", np.int64, MAX_KNOTS),  # each knot's feedback gain, in PROBLEM's `gain`
)

PROBLEM = layout(
    ("tree", TREE),
    ("softness", SOFTNESS),
    ("cost", COST),
    ("steps", np.int64),  # knot `steps` is the horizon's end
    ("time", np.float64, MAX_KNOTS),  # of each knot, from the first
    ("velocity_time", np.float64, MAX_KNOTS),
    ("terminal_time", np.float64),  # the seconds of cost that the horizon's end stands for
    ("qpos", np.float64, LINKS),  # the state to plan from
    ("qvel", np.float64, LINKS),
    ("target", TARGET, MAX_KNOTS),
    ("held_control", np.float64, (MAX_KNOTS + 2, MAX_JOINTS)),  # the last applied, then the warm start's
    # δu = gain × (δq, δv). The last column of δv, which is padding, holds the feed-forward step.
    ("gain", np.float32, (MAX_KNOTS, MAX_JOINTS, STATE)),
    ("knot", KNOT, MAX_KNOTS),
    ("spare_knot", KNOT),
    ("work", WORK),
    ("stage", STAGE),
    ("deviation", np.float32, STATE),
)
