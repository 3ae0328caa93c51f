"""Feet that roll from heel to toe on their footholds and swing between them.

A foot's track has five channels: x and y of the middle of its footprint, its lift, its yaw and its pitch
(positive with the heel up). It pitches about its lower end, so with no lift it rolls without sliding.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.motion.synthetic.curves import Keys, coast, ease, through
from zmptrack_ros.motion.synthetic.pendulum import Stance
from zmptrack_ros.motion.synthetic.pose import Feet

X, Y, LIFT, YAW, PITCH = range(5)
CLEARANCE = 0.06
FOLD, LAG = (0.0, 0.0, 0.13), (1.0, 1.15, 1.35)  # from a slow swing to a running one
SETTLE = 0.08  # s in which a foot that is already down comes to rest


class Footprint(NamedTuple):
    stance: Stance
    place: Floats  # x, y
    yaw: float
    land_pitch: float
    lift_pitch: float


def pitch_at(ahead: float) -> float:
    """A foot ahead of the body meets the floor with its heel; one behind leaves it from the toe."""
    return float(np.interp(ahead, [-0.45, -0.08, 0.08, 0.35], [0.65, 0.0, 0.0, -0.22]))


def feet_from(tracks: Floats, length: float) -> Feet:
    """Heels and toes from (frames, 2, 5) tracks."""
    yaw, pitch, lift = tracks[..., YAW], tracks[..., PITCH, None], tracks[..., LIFT, None]
    level = np.stack([np.cos(yaw), np.sin(yaw), np.zeros_like(yaw)], axis=-1)
    along = np.cos(pitch) * level - np.sin(pitch) * np.array([0.0, 0.0, 1.0])
    # In the air the pivot slides from one end to the other, where a jump would kink the path.
    pivot = np.tanh(pitch / (1e-9 + 5 * np.abs(lift))) * length / 2
    middle = tracks[..., :3] + pivot * (level - along)
    lateral = np.stack([-np.sin(yaw), np.cos(yaw), np.zeros_like(yaw)], axis=-1)
    return Feet(middle - along * length / 2, middle + along * length / 2, lateral)


def tracks_from(heels: Floats, toes: Floats) -> Floats:
    """The inverse of `feet_from`, for feet that point roughly along x or steeply down."""
    sole = toes - heels
    length = np.linalg.norm(sole, axis=-1)
    # A foot that hangs from a bent knee has no yaw of its own.
    yaw = np.arctan2(sole[..., 1], np.abs(sole[..., 0]) + np.maximum(-sole[..., 2] - 0.7 * length, 0.0) * 5)
    pitch = np.arctan2(-sole[..., 2], sole[..., 0] * np.cos(yaw) + sole[..., 1] * np.sin(yaw))
    middle = (heels + toes) / 2
    tracks = np.concatenate([middle, yaw[..., None], pitch[..., None]], axis=-1)
    tracks[..., LIFT] = np.minimum(heels[..., 2], toes[..., 2])
    for _ in range(3):
        feet = feet_from(tracks, float(length.mean()))
        tracks[..., :3] += middle - (feet.heels + feet.toes) / 2
    return tracks


def track(times: Floats, start: Floats, rate: Floats, prints: list[Footprint]) -> Floats:
    """(frames, 5): one foot, from its first channels and their rates, over its footprints."""
    arrival = min(max(prints[0].stance.land, SETTLE), prints[0].stance.lift)
    goal = np.array([*prints[0].place, 0.0, prints[0].yaw, 0.0])
    channels = start + np.outer(ease(times / arrival), goal - start) + np.outer(coast(times, arrival), rate)
    lifts, pitches = [(0.0, start[LIFT])], [(0.0, start[PITCH])]
    if prints[0].stance.land > 2 * SETTLE:
        lifts.append((0.55 * arrival, max(CLEARANCE, 0.6 * start[LIFT])))
    lifts.append((arrival, 0.0))
    for footprint in prints:
        pitches += _roll(footprint, start[PITCH])
    for last, following in pairwise(prints):
        progress, swing_lifts, peak = _swing(times, last, following)
        move = np.array([*(following.place - last.place), following.yaw - last.yaw])
        channels[:, [X, Y, YAW]] += np.outer(progress, move)
        lifts += swing_lifts
        pitches.append(peak)
    carry = coast(times, min(arrival, 0.25))
    channels[:, LIFT] = np.maximum(through(times, _in_order(lifts)) + carry * rate[LIFT], min(start[LIFT], 0))
    channels[:, PITCH] = through(times, _in_order(pitches)) + carry * rate[PITCH]
    return channels


def _roll(footprint: Footprint, first_pitch: float) -> list[tuple[float, float]]:
    """Pitch keys over a stance: down to flat, and up again."""
    land, lift = footprint.stance.land, footprint.stance.lift
    keys = [(land, footprint.land_pitch)] if land > 0 else []
    land_pitch = footprint.land_pitch if land > 0 else first_pitch
    down, up = (0.2 if pitch > 0 else 0.1 for pitch in (land_pitch, footprint.lift_pitch))
    stay = lift - max(land, 0.0)
    # A foot caught in its push-off has no time to come down first.
    if land > 0 or stay > 0.3 or first_pitch < 0.1:
        squeeze = min(1.0, 0.8 * stay / (down + up))
        keys += [(max(land, 0.0) + squeeze * down, 0.0), (lift - squeeze * up, 0.0)]
    return [key for key in (*keys, (lift, footprint.lift_pitch)) if np.isfinite(key[0])]


def _swing(times: Floats, last: Footprint, following: Footprint) -> tuple[Floats, Keys, tuple[float, float]]:
    """A swing's progress, its lift keys and its key of greatest pitch.

    The faster it is, the higher the heel folds and the longer it lingers behind the body. Stepping backwards
    is the same swing reversed.
    """
    stride = following.place[X] - last.place[X]
    behind, ahead = (last.stance.lift, following.stance.land)[:: 1 if stride >= 0 else -1]
    span = ahead - behind
    fold, lag = (float(np.interp(abs(stride / span), [1.5, 2.8, 4.5], values)) for values in (FOLD, LAG))
    progress = ease(np.clip((times - behind) / span, 0.0, 1.0) ** lag)
    lifts = [(0.0, 0.0), (0.12, 0.028 + 0.3 * fold), (0.36, CLEARANCE + fold)]
    lifts += [(0.66, CLEARANCE + 0.6 * fold), (0.87, 0.025 + 0.35 * fold), (1.0, 0.0)]
    peak = 1.5 * max(last.lift_pitch, following.land_pitch) + 4 * fold
    keys = [(behind + span * fraction, lift) for fraction, lift in lifts]
    return progress if stride >= 0 else 1 - progress, keys, (behind + 0.25 * span, peak)


def _in_order(keys: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """Sorted, with one key to an instant."""
    return sorted({round(time, 6): value for time, value in keys}.items())
