"""The reference for whatever a user names as the motion."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.clip import Clip
from zmptrack_ros.motion.figures import Figure
from zmptrack_ros.motion.limits import MAX_SECONDS
from zmptrack_ros.motion.load import cut, load_clip
from zmptrack_ros.motion.synthetic.builtins import BUILTINS
from zmptrack_ros.reference.build import build_reference, targets_for
from zmptrack_ros.reference.dynamics_filter import filtered
from zmptrack_ros.reference.feasibility import find_warnings
from zmptrack_ros.reference.gait import footstep_reference
from zmptrack_ros.reference.reference import RATE, Reference
from zmptrack_ros.reference.store import Stored, is_stored_reference, read_stored
from zmptrack_ros.robot.keypoints import both
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.robot.survey import survey
from zmptrack_ros.walking.footstep_file import is_footstep_file

_HANDOVER = 0.5  # s in which a clip's own arm angles give way to those of the stand


def load_reference(
    motion: str | Path,
    robot: Robot,
    window: tuple[float, float] | None = None,
    hands: bool | None = None,
    keep_timing: bool = False,
    dynamics_filter: bool = False,
) -> Reference:
    """For a built-in's name, a clip, footsteps or a stored reference. `window` is in clip seconds."""
    reference = load_with_clip(motion, robot, window, hands, keep_timing)[0]
    warnings = (f"warning: {text}" for text in find_warnings(reference, robot))
    reference = replace(reference, notes=(*reference.notes, *warnings))
    return filtered(reference, robot) if dynamics_filter else reference


def load_with_clip(
    motion: str | Path,
    robot: Robot,
    window: tuple[float, float] | None = None,
    hands: bool | None = None,
    keep_timing: bool = False,
    mapping: Path | None = None,
) -> tuple[Reference, Clip | None]:
    """As `load_reference` without the robot's warnings, and the cleaned clip where there is one."""
    path = Path(motion).expanduser()
    if motion in BUILTINS:
        clip = BUILTINS[str(motion)]()
    elif stored := _stored(path, robot):
        if stored.reference and not window and not keep_timing:
            if hands is not None:
                stored.reference.frames.hands = hands
            return stored.reference, stored.clip
        if not stored.clip:
            raise InputError(f"{motion}: it holds no clip, so it serves only as it is, on {stored.robot}")
        clip = stored.clip
    elif is_footstep_file(path):
        if window:
            raise InputError(f"{motion}: footsteps take no window")
        return footstep_reference(path, robot), None
    elif path.suffix or path.exists() or str(motion).startswith("cmu:"):
        figure = Figure(robot.name, robot.joint_names, lambda qpos: survey(robot, qpos).keypoints)
        clip = load_clip(motion, mapping=mapping, robot=figure)
    else:
        raise InputError(f"{motion}: no such file, and no such motion (built in: {', '.join(BUILTINS)})")
    try:
        clip = cut(clip, window) if window else clip
        if clip.duration > MAX_SECONDS:
            raise InputError(f"too long: more than {MAX_SECONDS:g} s; choose a part with --window")
    except InputError as error:
        raise InputError(f"{motion}: {error}") from None
    return _with_own_arms(build_reference(clip, robot, hands, keep_timing), clip, robot), clip


def _stored(path: Path, robot: Robot) -> Stored | None:
    try:
        return read_stored(path, robot) if is_stored_reference(path) else None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _with_own_arms(reference: Reference, clip: Clip, robot: Robot) -> Reference:
    """Keypoints do not show wrists. Where the clip is this robot's own, its arm angles are kept."""
    own = {name.removesuffix("_joint"): values for name, values in clip.angles.items()}
    joints = [name.removesuffix("_joint") for name in robot.joint_names]
    if own.keys() != set(joints):
        return reference
    tree, qpos, frames = robot.tree, reference.qpos.copy(), reference.frames
    left, right = (set(tree.chain[link, : tree.depth[link] + 1]) for link in tree.keypoint_link[both("hand")])
    times = np.arange(len(qpos)) / RATE
    inside = times.clip(reference.start, reference.end)
    share = 0.5 + 0.5 * np.cos(np.pi * np.minimum(np.abs(times - inside) / _HANDOVER, 1))
    clip_times = np.linspace(reference.start, reference.end, len(clip.positions))
    for link in left ^ right:
        wanted = np.interp(inside, clip_times, own[joints[link - 6]]).clip(tree.low[link], tree.high[link])
        qpos[:, link + 1] += share * (wanted - np.interp(inside, times, qpos[:, link + 1]))
    points = frames.keypoints + frames.pelvis[:, None]
    arms = [*both("elbow"), *both("hand")]
    points[:, arms] = survey(robot, qpos).keypoints[:, arms]
    return replace(reference, qpos=qpos, frames=targets_for(robot, points, qpos, reference.hands))
