"""Joining stretches of targets into one motion. Targets are rows here, as `as_rows` gives them."""

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.motion.synthetic.curves import ease
from zmptrack_ros.reference.reference import FIRST_RATE, RATE, as_rows, as_targets, sample, turned, yaw_between

FADE_TIME = 0.3  # s in which a difference at a seam dies away


def placed(rows: Floats, pelvis: Floats, rotation: Floats) -> Floats:
    """Targets turned about z and moved along the floor, so that the first has this place and heading."""
    frames = as_targets(rows.copy())
    yaw = float(yaw_between(rotation, frames.rotation[0]))
    for name in ("pelvis", "keypoints", "spin", "intent", "com_velocity"):
        frames[name] = turned(frames[name], yaw)
    frames.pelvis[:, :2] += pelvis[:2] - frames.pelvis[0, :2]
    w, x, y, z = frames.rotation.T
    spun = np.cos(yaw / 2) * frames.rotation + np.sin(yaw / 2) * np.stack([-z, -y, x, w], axis=1)
    frames.rotation = np.copysign(1.0, spun[0] @ rotation) * spun
    return as_rows(frames)


def following(last: Floats, rows: Floats) -> Floats:
    """`rows` changed so that their first is the row `last`."""
    seam = as_targets(last[None])
    rows = placed(rows, seam.pelvis[0], seam.rotation[0])
    offset = last[None] - rows[0]
    as_targets(offset).hands = 0
    fade = 1 - ease(np.linspace(0, 1, min(round(FADE_TIME * RATE), len(rows))))
    rows[: len(fade)] += fade[:, None] * offset
    rotation = as_targets(rows).rotation
    rotation /= np.linalg.norm(rotation, axis=1, keepdims=True)
    return rows


def retimed(rows: Floats, start: float, speed: float) -> tuple[Floats, Floats]:
    """The targets from the time `start` on, played at `speed`, and the time in `rows` of each."""
    end = (len(rows) - 1) / RATE
    times = np.minimum(start + np.arange(np.ceil((end - start) * RATE / speed) + 1) * speed / RATE, end)
    played = as_rows(sample(rows, times))
    played[:, FIRST_RATE:] *= speed
    return played, times
