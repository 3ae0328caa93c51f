"""The messages that RViz draws."""

import math
from collections.abc import Sequence

import numpy as np
from geometry_msgs.msg import Point, PoseStamped, TransformStamped
from nav_msgs.msg import Path
from std_msgs.msg import ColorRGBA, Header
from tf_transformations import euler_from_quaternion, quaternion_from_euler, quaternion_matrix, quaternion_multiply
from visualization_msgs.msg import Marker, MarkerArray

from zmptrack_ros.arrays import Floats
from zmptrack_ros.nodes.messages import set_wxyz, set_xyz
from zmptrack_ros.robot.keypoints import EXTREMITIES, INDEX, both
from zmptrack_ros.robot.urdf import BASE_LINK
from zmptrack_ros.task.task import Task
from zmptrack_ros.view.scene import BONES

_BONES = np.ravel([*BONES, [INDEX["pelvis"], INDEX["head"]]])
_BLUE, _WHITE = (0.2, 0.5, 1.0, 1.0), (1.0, 1.0, 1.0, 0.7)
_LIFT = 0.003  # m, clear of the grid


def point(xyz: Sequence[float]) -> Point:
    return Point(x=xyz[0], y=xyz[1], z=xyz[2])


def _marker(header: Header, name: str, kind: int, points: Floats, size: float, colour: Sequence[float]) -> Marker:
    marker = Marker(header=header, ns=name, type=kind, points=[point(row) for row in points.tolist()])
    marker.color = ColorRGBA(**dict(zip("rgba", colour, strict=True)))
    marker.scale.x = marker.scale.y = marker.scale.z = size
    return marker


def skeleton(header: Header, keypoints: Floats) -> MarkerArray:
    bones = _marker(header, "bones", Marker.LINE_LIST, keypoints[_BONES], 0.025, _BLUE)
    return MarkerArray(markers=[bones, _marker(header, "keypoints", Marker.SPHERE_LIST, keypoints, 0.06, _BLUE)])


def support(header: Header, corners: Floats, margin: float) -> MarkerArray:
    """The polygon: red with the ZMP on its edge, through yellow, to green at the default safe margin."""
    if not len(corners):
        return MarkerArray(markers=[Marker(header=header, action=Marker.DELETEALL)])
    safety = 0.0 if math.isnan(margin) else min(max(margin / Task.safe_margin, 0.0), 1.0)
    colour = (min(2 - 2 * safety, 1.0), min(2 * safety, 1.0), 0.1, 0.8)
    fan = [corner for side in range(1, len(corners) - 1) for corner in (0, side, side + 1)]
    points = np.c_[corners, np.full(len(corners), _LIFT)]
    inside = _marker(header, "inside", Marker.TRIANGLE_LIST, points[fan], 1.0, colour)
    edge = _marker(header, "edge", Marker.LINE_STRIP, np.r_[points, points[:1]], 0.015, (*colour[:3], 1.0))
    return MarkerArray(markers=[inside, edge])


def plan(header: Header, keypoints: Floats) -> MarkerArray:
    """Where the toes and hands will go, given the keypoints at each of some knots."""
    tracks = keypoints[:, [*both("toe"), *both("hand")]]
    lines = np.stack([tracks[:-1], tracks[1:]], axis=2).reshape(-1, 3)
    return MarkerArray(markers=[_marker(header, "plan", Marker.LINE_LIST, lines, 0.008, _WHITE)])


def path(header: Header, positions: Floats) -> Path:
    poses = [PoseStamped(header=header) for _ in positions]
    for pose, position in zip(poses, positions, strict=True):
        set_xyz(pose.pose.position, position)
    return Path(header=header, poses=poses)


def footprint(header: Header, qpos: Floats, keypoints: Floats) -> TransformStamped:
    """REP 120's base_footprint: level, with the base's yaw, between the feet and as low as the lower."""
    soles, rotation = keypoints[EXTREMITIES[:4]], np.roll(qpos[3:7], -1)
    place = np.r_[soles[:, :2].mean(axis=0), soles[:, 2].min()]
    level = quaternion_from_euler(0.0, 0.0, euler_from_quaternion(rotation)[2])
    message = TransformStamped(header=Header(stamp=header.stamp, frame_id=BASE_LINK), child_frame_id="base_footprint")
    set_xyz(message.transform.translation, (place - qpos[:3]) @ quaternion_matrix(rotation)[:3, :3])
    set_wxyz(message.transform.rotation, np.roll(quaternion_multiply(rotation * [-1, -1, -1, 1], level), 1))
    return message
