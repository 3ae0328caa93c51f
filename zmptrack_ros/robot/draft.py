"""Drafting a description from the shape of a model that stands upright, facing +x, in its default pose."""

import re

import mujoco
import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.robot.description import Description, Place
from zmptrack_ros.robot.keypoints import KEYPOINTS, SIDES
from zmptrack_ros.robot.shapes import sole_corners, spheres_of

_FEWEST_LEG_JOINTS, _FEWEST_ARM_JOINTS = 4, 2


class _Figure:
    """A model in its default pose. Joints are MuJoCo's, and joint 0 is the free one."""

    def __init__(self, model: mujoco.MjModel) -> None:
        self.model, self.data = model, mujoco.MjData(model)
        mujoco.mj_kinematics(model, self.data)
        self.anchors, self.axes = self.data.xanchor, self.data.xaxis
        self.lines = [[0]]  # the joints from the root down to each
        for joint in range(1, model.njnt):
            parent = model.dof_parentid[model.jnt_dofadr[joint]]
            self.lines.append([*(self.lines[model.dof_jntid[parent]] if parent >= 0 else []), joint])
        self.tips = [j for j in range(1, model.njnt) if not any(j in line[:-1] for line in self.lines)]

    def limbs(self, left: int, right: int) -> list[list[int]]:
        """The joints from where two lines part to where each forks into fingers or toes."""
        limbs = []
        for own, other in ((left, right), (right, left)):
            chain = [joint for joint in self.lines[own] if joint not in self.lines[other]]
            forks = [i for i, joint in enumerate(chain) if sum(line[-2:-1] == [joint] for line in self.lines) > 1]
            limbs.append(chain[: forks[0] + 1] if forks else chain)
        return limbs

    def bodies(self, joint: int) -> list[int]:
        """Those that move as one with a joint."""
        return np.flatnonzero(self.model.body_weldid == self.model.jnt_bodyid[joint]).tolist()

    def spheres(self, bodies: list[int]) -> tuple[Floats, Floats]:
        """The centres and radii of their colliding geoms, or of any geoms if none collides."""
        model = self.model
        geoms = np.flatnonzero(np.isin(model.geom_bodyid, bodies))
        paired = np.isin(geoms, [model.pair_geom1, model.pair_geom2])
        colliding = geoms[paired | (model.geom_contype[geoms] + model.geom_conaffinity[geoms] > 0)]
        return spheres_of(model, self.data, list(colliding if len(colliding) else geoms))[1:]

    def at_joint(self, joint: int) -> Place:
        name = self.model.joint(joint).name
        return Place(joint=name) if name else self.at_point(self.model.jnt_bodyid[joint], self.anchors[joint])

    def at_point(self, body: int, point: Floats) -> Place:
        frame = self.data.body(body)
        x, y, z = (((point - frame.xpos) @ frame.xmat.reshape(3, 3)).round(3) + 0.0).tolist()
        return Place(body=self.name(body), offset=(x, y, z))

    def name(self, body: int) -> str:
        if not self.model.body(body).name:
            raise InputError(f"body {body} needs a name")
        return self.model.body(body).name


def draft_description(model: mujoco.MjModel) -> Description:
    if model.njnt == 0 or model.jnt_type[0] != mujoco.mjtJoint.mjJNT_FREE:
        raise InputError("not supported: a base without a free joint")
    figure = _Figure(model)
    legs, arms = _limbs(figure)
    places, supports = {"head": _head(figure, arms)}, {}
    for side, leg, arm in zip(SIDES, legs, arms, strict=True):
        places |= {f"{side}_{part}": at for part, at in (_leg(figure, leg) | _arm(figure, arm)).items()}
        for part, end in (("foot", leg[-1]), ("hand", arm[-1])):
            bodies = figure.bodies(end)
            supports[f"{side}_{part}"] = [figure.name(b) for b in bodies if b == bodies[0] or model.body_geomnum[b]]
    return Description(
        figure.name(model.jnt_bodyid[figure.lines[legs[0][0]][-2]]),
        {name: places[name] for name in KEYPOINTS[1:]},
        dict(sorted(supports.items(), key=lambda item: "hand" in item[0])),
    )


def spare_joints(model: mujoco.MjModel) -> list[str]:
    """Those that move no keypoint, such as a neck's and fingers'."""
    figure = _Figure(model)
    used = {joint for pair in _limbs(figure) for limb in pair for joint in figure.lines[limb[-1]]}
    return [model.joint(joint).name for joint in range(model.njnt) if joint not in used]


def _limbs(figure: _Figure) -> tuple[list[list[int]], list[list[int]]]:
    """The legs and the arms, left first."""
    anchors = figure.anchors - figure.anchors[0]
    aside = 0.02 * np.ptp(anchors[:, 2])
    sides = [[tip for tip in figure.tips if sign * anchors[tip, 1] > aside] for sign in (1, -1)]
    if not all(sides):
        raise InputError("not a humanoid that faces +x: it has no limbs to the left and right")
    legs = figure.limbs(*(min(tips, key=lambda tip: anchors[tip, 2]) for tips in sides))
    sides = [[tip for tip in tips if leg[0] not in figure.lines[tip]] for tips, leg in zip(sides, legs, strict=True)]
    if not all(sides) or min(map(len, legs)) < _FEWEST_LEG_JOINTS:
        raise InputError("not a humanoid: it does not have two legs and two arms")
    arms = figure.limbs(*(max(tips, key=lambda tip: len(figure.lines[tip])) for tips in sides))
    if min(map(len, arms)) < _FEWEST_ARM_JOINTS or anchors[arms[0][0], 2] <= anchors[legs[0][0], 2]:
        raise InputError("not an upright humanoid: it does not have two arms above its legs")
    return legs, arms


def _middle_and_root(figure: _Figure, limb: list[int], end: Floats, name: str) -> tuple[int, int]:
    """The knee and hip, or the elbow and shoulder."""
    start = figure.anchors[limb[len(limb) > 2]]  # a first joint may lie deep in the trunk

    def misfit(joint: int) -> float:
        upper, lower = figure.anchors[joint] - start, end - figure.anchors[joint]
        lengths = np.linalg.norm([upper, lower], axis=1).clip(1e-6)
        twist = np.abs([upper, lower] @ figure.axes[joint] / lengths).max()
        return abs(np.log(lengths[0] / lengths[1])) + 2 * twist - (name in figure.model.joint(joint).name.lower())

    middle = min(limb[1:], key=misfit)
    # The root lies near where the axes above the middle meet, and in the plane that the middle bends in.
    above = limb[: limb.index(middle)]
    gaps = np.cross(figure.anchors[above][:, None] - figure.anchors[above], figure.axes[above])
    aside = (figure.anchors[above] - figure.anchors[middle]) @ figure.axes[middle]
    later = 2e-4 * np.arange(len(above))  # settles a tie in the same way on both sides
    return middle, above[((gaps**2).sum(axis=(1, 2)) + 3 * aside**2 - later).argmin()]


def _leg(figure: _Figure, leg: list[int]) -> dict[str, Place]:
    knee, hip = _middle_and_root(figure, leg, figure.anchors[leg[-1]], "knee")
    foot = figure.model.jnt_bodyid[leg[-1]]
    centres, radii = figure.spheres(figure.bodies(leg[-1]))
    if not len(radii):
        raise InputError(f"the foot '{figure.name(foot)}' has no geom")
    sole = centres[sole_corners(centres, radii)]
    y, z = (sole[:, 1].min() + sole[:, 1].max()) / 2, (centres[:, 2] - radii).min()
    heel, toe = (figure.at_point(foot, np.array([x, y, z])) for x in (sole[:, 0].min(), sole[:, 0].max()))
    return {"hip": figure.at_joint(hip), "knee": figure.at_joint(knee), "heel": heel, "toe": toe}


def _arm(figure: _Figure, arm: list[int]) -> dict[str, Place]:
    wrist, bodies = figure.anchors[arm[-1]], figure.bodies(arm[-1])
    centres, radii = figure.spheres(bodies)
    if len(radii):
        reach = np.linalg.norm(centres - wrist, axis=1)
        palm = centres[reach >= 0.85 * reach.max()].mean(axis=0)
    else:  # a bar has its centre of mass half way along
        palm = 2 * np.average(figure.data.xipos[bodies], 0, figure.model.body_mass[bodies]) - wrist
    elbow, shoulder = _middle_and_root(figure, arm, palm, "elbow")
    hand = figure.at_point(bodies[0], palm)
    return {"shoulder": figure.at_joint(shoulder), "elbow": figure.at_joint(elbow), "hand": hand}


def _head(figure: _Figure, arms: list[list[int]]) -> Place:
    """On the chest, so that a neck need not move: in the body called so, else above the shoulders."""
    model, shoulders = figure.model, figure.anchors[[arm[0] for arm in arms]]
    chest = model.jnt_bodyid[figure.lines[arms[0][0]][-2]]
    named = [body for body in range(model.nbody) if re.search("head", model.body(body).name, re.I)]
    centres, _ = figure.spheres(named)
    middle = shoulders.mean(axis=0)
    if len(centres) and centres[:, 2].mean() > middle[2]:
        return figure.at_point(chest, (centres.min(axis=0) + centres.max(axis=0)) / 2)
    return figure.at_point(chest, middle + np.array([0, 0, 0.16 * (middle[2] - figure.anchors[:, 2].min())]))
