"""A generated gait as a reference."""

from zmptrack_ros.arrays import Floats
from zmptrack_ros.numerics.jit import Records
from zmptrack_ros.reference.build import targets_for
from zmptrack_ros.reference.reference import Reference
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.robot.survey import survey
from zmptrack_ros.walking.whole_body import Gait


def gait_targets(robot: Robot, qpos: Floats) -> Records:
    frames = targets_for(robot, survey(robot, qpos).keypoints, qpos, hands=False)
    frames.intent = frames.com_velocity  # known here, where a clip has only the pelvis's
    return frames


def gait_reference(gait: Gait, robot: Robot, name: str = "gait") -> Reference:
    timeline = gait.pattern.timeline
    frames = gait_targets(robot, gait.qpos)
    return Reference(name, frames, gait.qpos, timeline.knots[0], timeline.knots[-1])
