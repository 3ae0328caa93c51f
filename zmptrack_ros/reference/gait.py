"""A generated gait as a reference."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.numerics.jit import Records
from zmptrack_ros.reference.build import targets_for
from zmptrack_ros.reference.reference import Reference
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.robot.survey import survey
from zmptrack_ros.walking.biped import Biped
from zmptrack_ros.walking.footstep_file import read_footsteps
from zmptrack_ros.walking.poses import PITCH, Z
from zmptrack_ros.walking.whole_body import Gait, generate


def gait_targets(robot: Robot, qpos: Floats) -> Records:
    frames = targets_for(robot, survey(robot, qpos).keypoints, qpos, hands=False)
    frames.intent = frames.com_velocity  # known here, where a clip has only the pelvis's
    return frames


def gait_reference(gait: Gait, biped: Biped, name: str = "gait") -> Reference:
    timeline, frames = gait.pattern.timeline, gait_targets(biped.robot, gait.qpos)
    footholds = timeline.footholds(timeline.times)
    planes = [
        poses[:, Z, None] + np.sin(poses[:, PITCH:]) @ (corners * (-1, 1)).T
        for poses, corners in zip(footholds.swapaxes(0, 1), biped.corners, strict=True)
    ]
    under_feet = np.hstack(planes)
    frames.floor = under_feet.min(axis=1, keepdims=True)
    frames.floor[:, : under_feet.shape[1]] = under_feet
    return Reference(name, frames, gait.qpos, timeline.knots[0], timeline.knots[-1])


def footstep_reference(path: Path, robot: Robot) -> Reference:
    """The walk over the footsteps in a CSV or YAML file."""
    biped = Biped(robot)
    reference = gait_reference(generate(read_footsteps(path, biped.style.width), biped), biped, path.stem)
    raised = ("warning: some footholds are off the floor, and only 'zmptrack walk' simulates ground under them",)
    return replace(reference, notes=raised if reference.frames.floor.any() else ())
