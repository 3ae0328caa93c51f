"""From named point trajectories, with gaps, to a capture."""

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.capture import HANDS, Capture, feet_from_points, palms_from_wrists, stack_keypoints
from zmptrack_ros.motion.filters import runs
from zmptrack_ros.motion.limits import MAX_FRAMES, MAX_JOINTS, require_at_most
from zmptrack_ros.motion.mapping import HOW_TO_MAP, Mapping
from zmptrack_ros.motion.naming import parse_name
from zmptrack_ros.motion.readers.markers import joints_from_markers
from zmptrack_ros.robot.keypoints import KEYPOINTS, SIDES

_LONGEST_GAP = 1.0  # s
_NEXT_TO = {"hip": "knee", "ankle": "knee", "toe": "knee", "shoulder": "elbow", "wrist": "elbow"}


def capture_from_points(names: list[str], points: Floats, fps: float, source: str, mapping: Mapping) -> Capture:
    """`points` is (frames, names, 3), and not finite where a point was not seen."""
    require_at_most(len(points), MAX_FRAMES, "frames")
    require_at_most(len(names), MAX_JOINTS, "points")
    points = np.where(np.isfinite(points).all(axis=2, keepdims=True), points, np.nan)
    seen = {name: track for name, track in zip(names, points.swapaxes(0, 1), strict=True) if _is_seen(track)}
    joints = joints_from_markers(seen) or _joints_by_name(seen)
    joints |= {role: points[:, index] for role, index in mapping.indices(names).items()}

    has_ankles = all(f"{side}_ankle" in joints for side in SIDES)
    stand_ins = {"heel": "ankle" if has_ankles else "heel", "hand": "wrist"}
    tracks = {}
    for keypoint in KEYPOINTS[1:]:
        side, _, part = keypoint.rpartition("_")
        role = f"{side}_{stand_ins[part]}" if part in stand_ins else keypoint
        if role not in joints:
            raise InputError(f"not a humanoid: no point for its {role}; {HOW_TO_MAP}, and for the toes")
        tracks[keypoint] = joints[role]

    positions, notes = _without_gaps(stack_keypoints(tracks), mapping.fps or fps)
    # Without ankles these are our own keypoints, whose "hand" is the palm already.
    if has_ankles or any("wrist" in name.lower() for name in seen):
        positions[:, HANDS] = palms_from_wrists(positions)
    feet = feet_from_points(positions) if has_ankles else None
    return Capture(positions, fps, feet, notes=(f"rig: {source}, {len(names)} points", *notes))


def _is_seen(track: Floats) -> bool:
    return 4 * np.isfinite(track[:, 0]).sum() > len(track)


def _joints_by_name(points: dict[str, Floats]) -> dict[str, Floats]:
    named: dict[tuple[str | None, str | None], list[Floats]] = {}
    for name, track in points.items():
        named.setdefault(parse_name(name), []).append(track)
    joints = {}
    ears = [named[side, "ear"][0] for side in SIDES if (side, "ear") in named]
    if heads := named.get((None, "head")) or ([np.mean(ears, axis=0)] if len(ears) == 2 else []):
        joints["head"] = heads[0]
    for (side, part), tracks in named.items():
        if side is None or part is None:
            continue
        # Of two that share a role, such as a collarbone and an upper arm, the nearer is the joint.
        if neighbours := named.get((side, _NEXT_TO.get(part, ""))):
            distances = [np.nanmean(np.linalg.norm(track - neighbours[0], axis=1)) for track in tracks]
            tracks = [tracks[index] for index in np.argsort(distances)]
        joints[f"{side}_{part}"] = tracks[0]
        if part == "ankle" and len(tracks) > 1:
            joints.setdefault(f"{side}_toe", tracks[1])
    return joints


def _without_gaps(positions: Floats, fps: float) -> tuple[Floats, list[str]]:
    """Drop the frames before and after the whole body is in view, and interpolate the rest."""
    missing = np.isnan(positions[..., 0])
    whole = np.flatnonzero(~missing.any(axis=1))
    if not len(whole):
        raise InputError("no frame shows the whole body")
    notes = []
    if dropped := len(positions) - (whole[-1] + 1 - whole[0]):
        notes.append(f"cleaned: dropped {dropped} incomplete frame(s) at the ends, {whole[0]} of them at the start")
    positions, missing = positions[whole[0] : whole[-1] + 1], missing[whole[0] : whole[-1] + 1]
    for point in np.flatnonzero(missing.any(axis=0))[::-1]:
        gap = max(runs(missing[:, point]), key=lambda run: run.stop - run.start)
        if gap.stop - gap.start > _LONGEST_GAP * fps:
            start, end = (whole[0] + gap.start) / fps, (whole[0] + gap.stop) / fps
            raise InputError(f"{KEYPOINTS[point]} is missing from {start:.2f} to {end:.2f} s: fill the gap")
        known = np.flatnonzero(~missing[:, point])
        for values in positions[:, point].T:
            values[:] = np.interp(np.arange(len(values)), known, values[known])
    if missing.any():
        notes.append(f"cleaned: filled gaps in {missing.any(axis=1).sum()} frame(s)")
    return positions, notes
