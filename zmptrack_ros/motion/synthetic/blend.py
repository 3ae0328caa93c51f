"""Steps from a stand into a clip, and out of it to a stand.

Mechanics runs backwards as well as forwards, so the lead-in is the lead-out of the reversed clip.
"""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.spatial.transform import Rotation

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.clip import Clip
from zmptrack_ros.motion.synthetic import body as b
from zmptrack_ros.motion.synthetic.curves import coast, ease, unit
from zmptrack_ros.motion.synthetic.feet import tracks_from
from zmptrack_ros.motion.synthetic.footholds import Start
from zmptrack_ros.motion.synthetic.gait import STILL, perform, standing
from zmptrack_ros.motion.synthetic.stopping import stop

UPRIGHT = 0.1  # the least upward component of the spine's direction
INSTANT = 1e-3  # s, for derivatives at the seam


def with_stands(clip: Clip) -> tuple[Clip, float, float]:
    """The clip between two stands, and the times in it at which the unchanged original starts and ends."""
    _require_upright_ends(clip)
    lead_in = _lead_out(clip.positions[::-1], clip.fps)[::-1]
    lead_out = _lead_out(clip.positions, clip.fps)
    start = len(lead_in) / clip.fps
    positions = np.concatenate([lead_in, clip.positions, lead_out])
    return replace(clip, positions=positions), start, start + clip.duration


def _require_upright_ends(clip: Clip) -> None:
    def upright(positions: Floats, least: float) -> Floats:
        return np.flatnonzero(unit(b.upper_bones(positions)[:, 1])[:, 2] > least) / clip.fps

    for verb, frame in (("starts", clip.positions[:1]), ("ends", clip.positions[-1:])):
        if not len(upright(frame, UPRIGHT)):
            times = upright(clip.positions, 0.8)
            fix = "it is never upright"
            if len(times) > 1:
                fix = f"try --window {times[0]:.2f}:{times[-1]:.2f}, counted from the present window's start"
            raise InputError(f"{clip.name} {verb} inverted or lying, out of reach of a stand; {fix}")


def _lead_out(positions: Floats, fps: float) -> Floats:
    """The frames after the last one. They are made for a body of the usual size that faces along x."""
    sample = positions[:: max(1, len(positions) // 50)]
    # The shin's estimate depends on the size, through the ankle; the ratio settles in two rounds.
    size = b.measure(sample).thigh / b.Body().thigh
    size *= b.measure(sample / size).leg / b.Body().leg
    body, pace = b.measure(sample / size), np.sqrt(size)
    pose, velocity = positions[-1] / size, _last_velocity(positions, fps) / pace
    facing = Rotation.from_rotvec(_heading(pose, velocity) * b.UP).as_matrix()
    origin = pose[b.PELVIS] * [1.0, 1.0, 0.0]
    frames = _to_stand(body, (pose - origin) @ facing, velocity @ facing, fps * pace)
    return size * (frames @ facing.T + origin)


def _last_velocity(positions: Floats, fps: float) -> Floats:
    tail = positions[-max(3, round(0.04 * fps)) :]
    if len(tail) == 1:
        return np.zeros_like(tail[0])
    times = np.arange(1 - len(tail), 1) / fps
    fit = np.polynomial.polynomial.polyfit(times, tail.reshape(len(tail), -1), min(2, len(tail) - 1))
    return fit[1].reshape(-1, 3)


def _heading(pose: Floats, velocity: Floats) -> float:
    """Where the body will face: between hips, shoulders and grounded feet, and on a little if it spins."""
    line, rate = (b.upper_bones(points)[[0, 2]].sum(axis=0) for points in (pose, velocity))
    spin = np.cross(line, rate)[2] / max(line @ line, 1e-9)
    grounded = np.maximum(pose[b.HEELS, 2], pose[b.TOES, 2]) < 0.05
    ahead = np.cross(unit(line), b.UP) + grounded @ unit(pose[b.TOES] - pose[b.HEELS])
    return float(np.arctan2(ahead[1], ahead[0]) + 0.15 * np.sign(spin) * np.clip(abs(spin) - 1.0, 0.0, 8.0))


def _to_stand(body: b.Body, pose: Floats, velocity: Floats, fps: float) -> Floats:
    pair = np.array([pose, pose + INSTANT * velocity])
    feet = tracks_from(pair[:, b.HEELS], pair[:, b.TOES])
    feet[1] = (feet[1] - feet[0]) / INSTANT
    start = Start(b.centre_of_mass(np.array([pose, velocity])), feet)
    gait = stop(start, standing(body).com[0, 2])
    times = np.arange(1, np.ceil((gait.duration + STILL) * fps) + 1) / fps
    restyle = partial(_fade_from, b.upper_bones(pose), b.upper_bones(velocity))
    first, second, *rest = perform(gait, body, start, np.concatenate([[0.0, INSTANT], times]), restyle)
    # What the gait cannot express, such as a knee turned out, dies away.
    offset, drift = pose - first, velocity - (second - first) / INSTANT
    fade, carry = 1 - ease(times / 0.25), coast(times, 0.12)
    return np.array(rest) + np.multiply.outer(fade, offset) + np.multiply.outer(carry, drift)


def _fade_from(first: Floats, rate: Floats, times: Floats, bones: Floats) -> Floats:
    """Bones that start as `first`, moving at `rate`, and turn into the given ones."""
    length = np.linalg.norm(first, axis=-1, keepdims=True)
    directions = unit(bones)
    angle = np.arccos(np.clip(np.sum(unit(first) * directions, axis=-1, keepdims=True), -1.0, 1.0))
    share = ease(times / min(0.45 + 0.3 * angle[0].max(), times[-1]))[:, None, None]
    turned = np.sinc((1 - share) * angle / np.pi) * (1 - share) * unit(first)
    turned += np.sinc(share * angle / np.pi) * share * directions
    moving = unit(turned) + coast(times, 0.3)[:, None, None] * rate / np.maximum(length, 1e-9)
    return unit(moving) * ((1 - share) * length + share * np.linalg.norm(bones, axis=-1, keepdims=True))
