"""The parts that make up a picture of a moment, and their colours."""

from typing import NamedTuple

import mujoco
import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.robot.keypoints import INDEX, SIDES
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.view.canvas import Colour, Part
from zmptrack_ros.view.moment import Moment
from zmptrack_ros.view.shapes import ball, geom_mesh, plate, rod

ROBOT, TRIM, TERRAIN = (245, 130, 32), (70, 72, 80), (200, 205, 215)
REFERENCE, POLYGON, ZMP = (40, 110, 235), (30, 175, 105), (225, 35, 60)
FORCE_LENGTH = 0.35  # m for the robot's weight
BESIDE = np.array([0.0, 1.0, 0.0])  # m from the robot to the reference, where the user holds the camera

_LIMBS = ("hip knee", "knee heel", "heel toe", "shoulder elbow", "elbow hand")
BONES = [
    *([INDEX[f"{side}_{end}"] for end in limb.split()] for side in SIDES for limb in _LIMBS),
    *([INDEX[f"{side}_{joint}"] for side in SIDES] for joint in ("hip", "shoulder")),
]


class Stroke(NamedTuple):
    """A line with round ends. With both ends in one place, a ball."""

    start: Floats
    end: Floats
    radius: float
    colour: Colour


def skeleton_strokes(points: Floats, radius: float = 0.014) -> list[Stroke]:
    neck, head = points[BONES[-1]].mean(axis=0), points[INDEX["head"]]
    lines = [*points[BONES], (points[INDEX["pelvis"]], neck), (neck, head)]
    joints = [Stroke(point, point, 1.7 * radius, REFERENCE) for point in points]
    return [*(Stroke(a, b, radius, REFERENCE) for a, b in lines), *joints, Stroke(head, head, 4 * radius, REFERENCE)]


def balance_strokes(moment: Moment, force: bool = True) -> list[Stroke]:
    """The support polygon's outline, the ZMP, and the ground's force from it."""
    corners, zmp = moment.polygon, moment.zmp
    strokes = [Stroke(a, b, 0.005, POLYGON) for a, b in zip(corners, np.roll(corners, 1, axis=0), strict=True)]
    if np.isfinite(zmp).all():
        strokes.append(Stroke(zmp, zmp, 0.022, ZMP))
        if force:
            strokes.append(Stroke(zmp, zmp + FORCE_LENGTH * moment.force, 0.005, ZMP))
    return strokes


def stroke_parts(strokes: list[Stroke]) -> list[Part]:
    parts, turn, axes = [], np.zeros(4), np.zeros(9)
    for start, end, radius, colour in strokes:
        parts.append(Part(ball(), radius * np.eye(3), end, colour))
        if length := float(np.linalg.norm(end - start)):
            mujoco.mju_quatZ2Vec(turn, end - start)
            mujoco.mju_quat2Mat(axes, turn)
            parts.append(Part(rod(), axes.reshape(3, 3) * (radius, radius, length), start, colour))
    return parts


def polygon_parts(moment: Moment) -> list[Part]:
    return [Part(plate(moment.polygon), np.eye(3), np.zeros(3), POLYGON)] if len(moment.polygon) else []


def geom_colours(model: mujoco.MjModel) -> dict[int, Colour]:
    """The geoms to show: those of MuJoCo's visible groups or, if the robot has none, of its lowest group."""
    rgba = model.geom_rgba.copy()
    has_material = model.geom_matid >= 0
    rgba[has_material] = model.mat_rgba[model.geom_matid[has_material]]
    fixed, seen = model.body_weldid[model.geom_bodyid] == 0, rgba[:, 3] > 0
    last_group = max(2, model.geom_group[~fixed & seen].min(initial=mujoco.mjNGROUP))
    dark = (model.geom_type == mujoco.mjtGeom.mjGEOM_MESH) & (rgba[:, :3].max(axis=1) < 0.3)
    # A robot's dark meshes stay dark, as trim, unless they are most of it.
    trim = dark & (dark.sum() < 0.5 * np.sum(~fixed & (model.geom_group <= last_group)))
    shown = np.flatnonzero(seen & (model.geom_group <= last_group))
    return {int(geom): TERRAIN if fixed[geom] else TRIM if trim[geom] else ROBOT for geom in shown}


class Puppet:
    """A robot's meshes, to pose."""

    def __init__(self, robot: Robot) -> None:
        self._model, self._data = robot.model, mujoco.MjData(robot.model)
        self._colours = geom_colours(robot.model)
        self._meshes = {geom: mesh for geom in self._colours if (mesh := geom_mesh(robot.model, geom))}
        self._moving = [geom for geom in self._meshes if self._colours[geom] != TERRAIN]
        self._supports = [geom for geom in self._moving if robot.support_of_geom[geom] >= 0]
        self.terrain = self._parts([geom for geom in self._meshes if geom not in self._moving], robot.model.qpos0)

    def body(self, qpos: Floats) -> list[Part]:
        """Always the same meshes, in the same order."""
        return self._parts(self._moving, qpos)

    def supports(self, qpos: Floats) -> list[Part]:
        return self._parts(self._supports, qpos)

    def _parts(self, geoms: list[int], qpos: Floats) -> list[Part]:
        self._data.qpos[:] = qpos
        mujoco.mj_kinematics(self._model, self._data)
        axes, positions = self._data.geom_xmat.reshape(-1, 3, 3).copy(), self._data.geom_xpos.copy()
        return [Part(self._meshes[geom], axes[geom], positions[geom], self._colours[geom]) for geom in geoms]
