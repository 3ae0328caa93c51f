"""A robot's motion as CSV, in the convention of Unitree's G1 data sets, or as BVH."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.capture import normalised
from zmptrack_ros.motion.convention import UP_AXES
from zmptrack_ros.motion.limits import FPS_RANGE, MAX_FRAMES, require_at_most
from zmptrack_ros.motion.readers.archive import open_arrays
from zmptrack_ros.reference.store import require_version
from zmptrack_ros.robot.keypoints import INDEX, SIDES
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.robot.survey import survey
from zmptrack_ros.robot.tree import ROOT

RUN_VERSION = 1  # of the saved trials that can be read
_TO_BVH = UP_AXES["y"].T  # facing +z with y up, as animation tools have it
# The names that retargeting tools know.
_JOINT_NAMES = {"hip": "UpLeg", "knee": "Leg", "heel": "Foot", "shoulder": "Arm", "elbow": "ForeArm"}
_TIP_NAMES = {"toe": "ToeBase", "hand": "Hand"}
_TIP_LENGTH = 0.1  # m


def read_run(path: Path, fps: float, window: tuple[float, float] | None = None) -> tuple[Floats, str]:
    """A saved trial's qpos at this rate, and its model as text."""
    if not FPS_RANGE[0] <= fps <= FPS_RANGE[1]:
        raise InputError(f"{fps:g} frames a second is outside {FPS_RANGE[0]:g} to {FPS_RANGE[1]:g}")
    try:
        with open_arrays(path) as arrays:
            if not arrays.has("mjcf"):
                raise InputError("not a run that 'zmptrack track --out' saved")
            require_version(arrays, RUN_VERSION)
            time = arrays.shaped("time", None)
            qpos, mjcf = arrays.shaped("qpos", len(time), None), str(arrays.get("mjcf", dtype=str))
            fell = arrays.has("failed") and arrays.get("failed").any()
        if len(time) < 2 or (np.diff(time) <= 0).any() or qpos.shape[1] < 8 or not qpos[:, 3:7].any(axis=1).all():
            raise InputError("its time and qpos are not a motion")
        if fell and not window:
            raise InputError(f"the robot fell at {time[-1]:.2f} s; choose the part to keep with --window")
        start, end = window or time[[0, -1]]
        if not time[0] <= start < end <= time[-1] + 0.1:
            raise InputError(f"the window {start:g}:{end:g} is outside the run, {time[0]:g}:{time[-1]:.2f}")
        count = int((min(end, time[-1]) - start) * fps + 1e-6) + 1
        require_at_most(count, MAX_FRAMES, "frames")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return _resampled(time, qpos, np.minimum(start + np.arange(max(count, 1)) / fps, time[-1])), mjcf


def _resampled(time: Floats, qpos: Floats, times: Floats) -> Floats:
    rows = np.column_stack([np.interp(times, time, column) for column in qpos.T])
    rows[:, [4, 5, 6, 3]] = Slerp(time, Rotation.from_quat(qpos[:, [4, 5, 6, 3]]))(times).as_quat()
    rows[1:, 3:7] *= np.cumprod(np.where((rows[1:, 3:7] * rows[:-1, 3:7]).sum(axis=1) < 0, -1, 1))[:, None]
    return rows


def csv_text(qpos: Floats, quaternion: str = "xyzw") -> str:
    """No header: the root's position, its quaternion, and the joints in the model's order."""
    columns = [0, 1, 2, *(3 + "wxyz".index(part) for part in quaternion), *range(7, qpos.shape[1])]
    return _lines(qpos[:, columns], ",")


def _lines(rows: Floats, separator: str) -> str:
    form = separator.join(["%.6f"] * rows.shape[1]) + "\n"
    return "".join(form % tuple(row) for row in rows)


@dataclass
class _Bone:
    name: str
    link: int  # which it turns with
    origin: Floats  # in the model's default pose
    children: list["_Bone"] = field(default_factory=list)
    end: Floats | None = None


def bvh_text(robot: Robot, qpos: Floats, fps: float) -> str:
    """In centimetres, from the pelvis, with the model's default pose at rest. Hinges that meet are one joint."""
    if qpos.shape[1] != robot.model.nq:
        raise InputError(f"the run has {qpos.shape[1] - 7} joints, and {robot.name} has {robot.model.nq - 7}")
    turns = _link_turns(robot, qpos)
    columns = [100 * survey(robot, qpos).keypoints[:, 0] @ _TO_BVH.T]

    def write(bone: _Bone, parent: _Bone | None, depth: int) -> Iterator[str]:
        def offset(vector: Floats) -> str:
            return "OFFSET " + _lines(100 * (_TO_BVH @ vector)[None], " ").strip()

        pad = "\t" * depth
        local = turns[parent.link].swapaxes(1, 2) @ turns[bone.link] if parent else turns[bone.link]
        angles = Rotation.from_matrix(_TO_BVH @ local @ _TO_BVH.T).as_euler("ZXY", degrees=True)
        columns.append(np.unwrap(angles, period=360, axis=0))
        channels = "3" if parent else "6 Xposition Yposition Zposition"
        yield f"{pad}{'JOINT' if parent else 'ROOT'} {bone.name}\n{pad}{{"
        yield f"{pad}\t{offset(bone.origin - (parent or bone).origin)}"
        yield f"{pad}\tCHANNELS {channels} Zrotation Xrotation Yrotation"
        for child in bone.children:
            yield from write(child, bone, depth + 1)
        if not bone.children:
            end = np.zeros(3) if bone.end is None else bone.end - bone.origin
            yield f"{pad}\tEnd Site\n{pad}\t{{\n{pad}\t\t{offset(end)}\n{pad}\t}}"
        yield f"{pad}}}"

    header = ["HIERARCHY", *write(_skeleton(robot), None, 0), "MOTION", f"Frames: {len(qpos)}"]
    return "\n".join([*header, f"Frame Time: {1 / fps:.8f}", _lines(np.hstack(columns), " ")])


def _link_turns(robot: Robot, qpos: Floats) -> dict[int, Floats]:
    """How each link has turned from the default pose, in the world."""
    model, data = robot.model, mujoco.MjData(robot.model)
    mujoco.mj_kinematics(model, data)
    root = Rotation.from_quat(qpos[:, [4, 5, 6, 3]]) * Rotation.from_quat(model.qpos0[[4, 5, 6, 3]]).inv()
    turns = {ROOT: root.as_matrix()}
    for link in range(ROOT + 1, model.nv):
        hinge = Rotation.from_rotvec(np.outer(qpos[:, link + 1] - model.qpos0[link + 1], data.xaxis[link - ROOT]))
        turns[link] = turns[model.dof_parentid[link]] @ hinge.as_matrix()
    return turns


def _skeleton(robot: Robot) -> _Bone:
    model, data, links = robot.model, mujoco.MjData(robot.model), robot.tree.keypoint_link
    mujoco.mj_kinematics(model, data)
    rest, parents = survey(robot, model.qpos0).keypoints[0], model.dof_parentid
    names = {link: re.sub(r"[\s{}]", "_", name) or f"Joint{link}" for link, name in enumerate(robot.joint_names, 6)}
    familiar = {links[INDEX[keypoint]]: name for keypoint, name in _sided(_JOINT_NAMES).items()}

    def grow(bone: _Bone, came_from: int) -> _Bone:
        # The pelvis need not be the model's root, so hinges are followed both ways.
        link = bone.link
        ways = [(child, child) for child in np.flatnonzero(parents == link).tolist()] + [(parents[link], link)] * (
            link > ROOT
        )
        for other, hinge in ways:
            if other != came_from:
                child = _Bone(familiar.get(hinge, names[hinge]), int(other), data.xanchor[hinge - ROOT])
                bone.children.append(grow(child, link))
        for keypoint, name in ({"head": "Head"} | _sided(_TIP_NAMES)).items():
            if links[INDEX[keypoint]] == link:
                bone.children.append(_tip(name, bone, rest[INDEX[keypoint]]))
        only, *others = bone.children or [bone]
        if others or came_from < 0 or not np.allclose(only.origin, bone.origin, atol=1e-7):
            return bone
        return replace(only, name=bone.name) if bone.name in familiar.values() else only

    return grow(_Bone("Hips", int(links[0]), rest[0]), -1)


def _sided(names: dict[str, str]) -> dict[str, str]:
    return {f"{side}_{part}": side.title() + name for side in SIDES for part, name in names.items()}


def _tip(name: str, parent: _Bone, point: Floats) -> _Bone:
    """A fixed bone through the head or a palm, or forward from a toe."""
    if "Toe" in name:
        return _Bone(name, parent.link, point, end=point + np.array([_TIP_LENGTH / 2, 0, 0]))
    half = _TIP_LENGTH / 2 * normalised(point - parent.origin)
    return _Bone(name, parent.link, point - half, end=point + half)
