"""A reference as a versioned NumPy archive. It keeps its clip too, so that another robot or window can use it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.clip import Clip
from zmptrack_ros.motion.limits import FPS_RANGE, MIN_FRAMES
from zmptrack_ros.motion.readers.archive import Arrays, open_arrays
from zmptrack_ros.numerics.jit import records
from zmptrack_ros.reference.reference import RATE, TARGET, Reference
from zmptrack_ros.robot.keypoints import KEYPOINTS
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.robot.survey import survey

FORMAT_VERSION = 1
_MARK = "target_pelvis"


@dataclass(frozen=True)
class Stored:
    robot: str  # the one that it was built for
    reference: Reference | None  # None where that is not the robot in use
    clip: Clip | None


def _rest_keypoints(robot: Robot) -> Floats:
    return survey(robot, robot.model.qpos0).keypoints[0]


def save_reference(path: str | Path, reference: Reference, robot: Robot, clip: Clip | None = None) -> None:
    arrays = {
        "format_version": FORMAT_VERSION,
        "name": reference.name,
        "notes": np.array(reference.notes, dtype=str),
        "robot": robot.name,
        "joint_names": robot.joint_names,
        "keypoint_names": KEYPOINTS,
        "rest_keypoints": _rest_keypoints(robot),
        "rate": RATE,
        "span": (reference.start, reference.end),
        "qpos": reference.qpos,
    }
    arrays |= {f"target_{field}": reference.frames[field] for field in TARGET.names or ()}
    if clip:
        arrays |= {"clip_fps": clip.fps, "clip_positions": clip.positions}
        arrays |= {"clip_joints": np.array([*clip.angles], dtype=str), "clip_angles": [*clip.angles.values()]}
    with Path(path).open("wb") as file:
        np.savez(file, **arrays)  # type: ignore[arg-type]


def is_stored_reference(path: Path) -> bool:
    if path.suffix.lower() != ".npz" or not path.is_file():
        return False
    with open_arrays(path) as arrays:
        return arrays.has(_MARK)


def read_stored(path: Path, robot: Robot) -> Stored:
    with open_arrays(path) as arrays:
        require_version(arrays, FORMAT_VERSION)
        name, notes = str(arrays.get("name", dtype=str)), tuple(arrays.get("notes", dtype=str).ravel().tolist())
        same_robot = arrays.get("joint_names", dtype=str).tolist() == robot.joint_names and np.allclose(
            arrays.shaped("rest_keypoints", len(KEYPOINTS), 3), _rest_keypoints(robot), atol=1e-4
        )
        reference = _reference(arrays, robot, name, notes) if same_robot else None
        clip = _clip(arrays, name, notes) if arrays.has("clip_positions") else None
        return Stored(str(arrays.get("robot", dtype=str)), reference, clip)


def require_version(arrays: Arrays, known: int) -> None:
    if (version := float(arrays.shaped("format_version"))) != known:
        raise InputError(f"its format is version {version:g}, and this zmptrack reads version {known}")


def _reference(arrays: Arrays, robot: Robot, name: str, notes: tuple[str, ...]) -> Reference:
    qpos, (start, end) = arrays.shaped("qpos", None, robot.model.nq), arrays.shaped("span", 2)
    if len(qpos) < MIN_FRAMES or not 0 <= start < end <= len(qpos) / RATE:
        raise InputError(f"its span, {start:g} to {end:g} s, does not lie within its {len(qpos)} frames")
    frames = records(TARGET, len(qpos))
    for field in TARGET.names or ():
        frames[field] = arrays.shaped(f"target_{field}", *frames[field].shape)
    return Reference(name, frames, qpos, float(start), float(end), notes)


def _clip(arrays: Arrays, name: str, notes: tuple[str, ...]) -> Clip:
    fps, positions = float(arrays.shaped("clip_fps")), arrays.shaped("clip_positions", None, len(KEYPOINTS), 3)
    if len(positions) < MIN_FRAMES or not FPS_RANGE[0] <= fps <= FPS_RANGE[1]:
        raise InputError(f"its clip of {len(positions)} frame(s) at {fps:g} fps is not a motion")
    joints = arrays.get("clip_joints", dtype=str).ravel().tolist()
    angles = arrays.shaped("clip_angles", len(joints), len(positions)) if joints else ()
    return Clip(name, fps, positions, notes, dict(zip(joints, angles, strict=True)))
