"""A robot's motion as CSV: the root's position and quaternion, then its joint angles."""

import re
from collections.abc import Iterator

import numpy as np
from scipy.spatial.transform import Rotation

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.capture import HEAD, HEELS, PELVIS, TOES, Capture, normalised
from zmptrack_ros.motion.figures import UNITREE, Figure
from zmptrack_ros.motion.limits import MAX_FRAMES, MIN_FRAMES, require_at_most
from zmptrack_ros.motion.mapping import Mapping
from zmptrack_ros.motion.readers.cells import Cells, evenly_spaced

USUAL_FPS = 30.0
QUATERNION_ORDERS = {"xyzw": [3, 0, 1, 2], "wxyz": [0, 1, 2, 3]}  # where w, x, y and z are
# BONES-SEED's tables: centimetres and degrees at 120 fps.
_EULER_ROOT, _EULER_FPS = [f"root_{kind}{axis}" for kind in ("translate", "rotate") for axis in "xyz"], 120.0
_SAMPLES = 300


def capture_from_joint_table(cells: Cells, stem: str, mapping: Mapping) -> Capture:
    header = [re.sub("(_joint)?(_dof|_pos)?$", "", name.lower()) for name in cells.header]
    figures = [*filter(None, [mapping.robot]), *UNITREE]
    layouts = [(figure, columns) for figure in figures if (columns := _columns(header, figure))]
    if not layouts:
        widths = ", ".join(f"{7 + len(figure.joints)} for {figure.name}" for figure in figures)
        raise InputError(
            f"its {len(header)} columns are neither keypoints, under a header like head_x, head_y, head_z, "
            f"nor a root position, a quaternion and joint angles ({widths})"
        )
    euler = set(_EULER_ROOT) <= set(header)
    readings = [
        reading for figure, columns in layouts for reading in _readings(_rows(cells, columns), figure, euler, mapping)
    ]
    figure, order, qpos = min(readings, key=lambda reading: round(_implausibility(reading[0], reading[2]), 3))
    positions, notes = figure.keypoints(qpos), [f"rig: {figure.name} joint angles, {order}"]
    angles = qpos[:, 7:]
    named = re.search(r"(?<![\d.])(\d{2,4}) ?(?:hz|fps)", stem, re.I)
    fps = float(named[1]) if named else _EULER_FPS if euler else USUAL_FPS
    if cells.clock and not mapping.fps:
        times = cells.values(cells.clock)[:, 0]
        flat, fps = evenly_spaced(positions.reshape(len(qpos), -1), times)
        positions, angles = flat.reshape(len(flat), -1, 3), evenly_spaced(angles, times)[0]
    elif not (named or mapping.fps):
        notes.append(f"warning: the file has no frame rate; if it is not {fps:g} fps, name it like {stem}_60hz.csv")
    by_name = dict(zip(figure.joints, angles.T, strict=True))
    return Capture(positions, fps, None, unit=1.0, up="z", notes=tuple(notes), angles=by_name)


def _columns(header: list[str], figure: Figure) -> list[int]:
    """Those of the root and then of the figure's joints; none if the table is not this figure's."""
    joints = [name.lower().removesuffix("_joint") for name in figure.joints]
    if set(joints) <= set(header):
        columns = [header.index(joint) for joint in joints]
        if set(_EULER_ROOT) <= set(header):
            return [header.index(name) for name in _EULER_ROOT] + columns
        return [*range(min(columns) - 7, min(columns)), *columns] if min(columns) >= 7 else []
    # A first column may count frames or seconds.
    spare = len(header) - 7 - len(joints)
    named_otherwise = any(re.search("knee|hip", name) for name in header)
    return list(range(spare, len(header))) if spare in (0, 1) and not named_otherwise else []


def _rows(cells: Cells, columns: list[int]) -> Floats:
    rows = cells.values(columns)
    require_at_most(len(rows), MAX_FRAMES, "frames")
    if len(rows) < MIN_FRAMES:
        raise InputError(f"too short: {len(rows)} frame(s), and a motion needs {MIN_FRAMES}")
    if not np.isfinite(rows).all():
        frame, column = np.argwhere(~np.isfinite(rows))[0]
        raise InputError(f"frame {frame + 1} has no finite number in column {columns[column] + 1}")
    return rows


def _readings(rows: Floats, figure: Figure, euler: bool, mapping: Mapping) -> Iterator[tuple[Figure, str, Floats]]:
    """The rows as MuJoCo's qpos, in each way that they can be meant."""
    if euler:
        turns = Rotation.from_euler("xyz", rows[:, 3:6], degrees=True).as_quat()[:, QUATERNION_ORDERS["xyzw"]]
        yield figure, "in cm and degrees", np.hstack([rows[:, :3] / 100, turns, np.radians(rows[:, 6:])])
        return
    lengths = np.linalg.norm(rows[:, 3:7], axis=1)
    if np.abs(lengths - 1).max() > 0.05:
        frame = np.abs(lengths - 1).argmax() + 1
        raise InputError(f"read as {figure.name}, frame {frame} has no unit quaternion after the root's position")
    if np.abs(rows[:, 7:]).max() > 4 * np.pi:
        raise InputError(f"its joint angles reach {np.abs(rows[:, 7:]).max():.0f}: they should be in radians")
    for order in [mapping.quaternion] if mapping.quaternion else QUATERNION_ORDERS:
        turns = rows[:, 3:7][:, QUATERNION_ORDERS[order]] / lengths[:, None]
        yield figure, f"quaternion {order}", np.hstack([rows[:, :3], turns, rows[:, 7:]])


def _implausibility(figure: Figure, qpos: Floats) -> float:
    """Read rightly, a robot is mostly upright, with a foot at rest on the floor."""
    frames = np.arange(0, len(qpos) - 1, max(1, len(qpos) // _SAMPLES))
    now, then = figure.keypoints(qpos[frames]), figure.keypoints(qpos[frames + 1])
    upright = normalised(now[:, HEAD] - now[:, PELVIS])[:, 2].mean()
    hover = np.median(np.abs(now[:, HEELS + TOES, 2].min(axis=1)))
    steps = np.linalg.norm(then - now, axis=2)
    sliding = np.median(steps[:, HEELS + TOES].min(axis=1)) / (np.median(steps) + 1e-4)
    return float(0.5 * (1 - upright) + 3 * hover + sliding)
