"""The support polygon, the zero-moment point and its margin, for the cost, the topics and the metrics.

Each supporting point grows to an octagon, and the polygon is their convex hull. So its edges are the
octagon's own, and those of the points' hull moved out by an octagon's corner.
"""

import math

import numpy as np
from scipy.spatial import ConvexHull

from zmptrack_ros.arrays import Floats
from zmptrack_ros.numerics.jit import Record, inline, kernel, layout
from zmptrack_ros.robot.tree import CONTACTS

GATE_ON, GATE_OFF = 0.002, 0.008  # m above the floor
RADIUS = 0.02  # m
MIN_LOAD = 0.02  # of the robot's weight; below it there is no ZMP

_ANGLES = np.arange(8) * np.pi / 4
_CORNERS = RADIUS * np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)
_NORMALS = np.stack([np.cos(_ANGLES + np.pi / 8), np.sin(_ANGLES + np.pi / 8)], axis=1)
_APOTHEM = RADIUS * math.cos(math.pi / 8)

SUPPORT = layout(
    ("count", np.int64),
    ("point", np.float64, (CONTACTS, 2)),
    ("contact", np.int64, CONTACTS),
    ("height", np.float64),  # of the level plane on which the ZMP is taken
    ("zmp", np.float64, 2),
    ("margin", np.float64),  # positive inside
    # The nearest edge: δmargin = normal · (Σ share × δpoint[end] − δzmp).
    ("normal", np.float64, 2),
    ("end", np.int64, 2),
    ("share", np.float64, 2),
)


@inline
def _offer(support: Record, margin: float, x: float, y: float, first: int, second: int, along: float) -> None:
    if margin < support.margin:
        support.margin, support.normal[0], support.normal[1] = margin, x, y
        support.end[0], support.end[1], support.share[0], support.share[1] = first, second, 1.0 - along, along


@inline
def _offer_hull_edge(support: Record, first: int, second: int) -> None:
    start_x, start_y = support.point[first, 0], support.point[first, 1]
    run_x, run_y = support.point[second, 0] - start_x, support.point[second, 1] - start_y
    for other in range(support.count):
        if run_y * (support.point[other, 0] - start_x) - run_x * (support.point[other, 1] - start_y) > 1e-12:
            return
    length = math.sqrt(run_x * run_x + run_y * run_y)
    if length < 1e-6:
        return
    x, y, corner = run_y / length, -run_x / length, 0
    for other in range(8):
        if x * _CORNERS[other, 0] + y * _CORNERS[other, 1] > x * _CORNERS[corner, 0] + y * _CORNERS[corner, 1]:
            corner = other
    gap_x, gap_y = start_x + _CORNERS[corner, 0] - support.zmp[0], start_y + _CORNERS[corner, 1] - support.zmp[1]
    _offer(support, x * gap_x + y * gap_y, x, y, first, second, -(gap_x * run_x + gap_y * run_y) / length**2)


@kernel
def find_margin(support: Record, wrench: Floats) -> None:
    """Fill in `support` from its points and the ground's wrench: torque about the origin, then force."""
    support.zmp[0] = (support.height * wrench[3] - wrench[1]) / wrench[5]
    support.zmp[1] = (support.height * wrench[4] + wrench[0]) / wrench[5]
    support.margin = np.inf
    for side in range(8):
        x, y, farthest, reach = _NORMALS[side, 0], _NORMALS[side, 1], 0, -np.inf
        for point in range(support.count):
            distance = x * (support.point[point, 0] - support.zmp[0]) + y * (support.point[point, 1] - support.zmp[1])
            if distance > reach:
                farthest, reach = point, distance
        _offer(support, reach + _APOTHEM, x, y, farthest, farthest, 0.0)
    for first in range(support.count):
        for second in range(support.count):
            if first != second:
                _offer_hull_edge(support, first, second)


def polygon(points: Floats) -> Floats:
    """The support polygon's corners, anticlockwise, for supporting points in x and y."""
    grown = (points[:, None, :2] + _CORNERS).reshape(-1, 2)
    return grown[ConvexHull(grown).vertices] if len(grown) else grown
