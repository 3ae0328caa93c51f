"""Bringing a capture into metres and right-handed axes with z up."""

from dataclasses import replace

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.motion.capture import ADULT_LEG, HEAD, HEELS, Capture, handedness, leg_length, normalised

UNITS = {"m": 1.0, "dm": 0.1, "cm": 0.01, "mm": 0.001, "inch": 0.0254, "foot": 0.3048, "cmu": 0.0254 / 0.45}
# Each turns its axis into z.
UP_AXES = {
    "z": np.eye(3),
    "y": np.eye(3)[[2, 0, 1]],
    "x": np.eye(3)[[1, 2, 0]],
}
UP_AXES |= {f"-{axis}": np.diag([1.0, -1, -1]) @ turn for axis, turn in UP_AXES.items()}
_ADULT_LEGS = (0.65, 1.05)
_SHORT_LEG = 0.5  # a child's or a small robot's, believed in the commonest units


def to_convention(capture: Capture) -> Capture:
    unit, unit_note = _unit(capture)
    up = capture.up or _up_axis(capture.positions)
    notes = [f"rate: {capture.fps:.5g} fps", f"unit: {unit_note}", f"up: {up}"]
    turn = UP_AXES[up]
    if handedness(capture.positions) < 0:
        turn = np.diag([1.0, -1, 1]) @ turn
        notes.append("cleaned: left-handed axes, mirrored")
    return replace(
        capture,
        positions=capture.positions @ (unit * turn.T),
        feet=None if capture.feet is None else turn @ capture.feet,
        unit=1.0,
        up="z",
        notes=(*capture.notes, *notes),
    )


def _unit(capture: Capture) -> tuple[float, str]:
    if capture.unit:
        return capture.unit, f"{capture.unit:.4g} m"
    leg = leg_length(capture.positions)
    for name, unit in UNITS.items():
        shortest = _SHORT_LEG if name in ("m", "cm", "mm") else _ADULT_LEGS[0]
        if shortest <= leg * unit <= _ADULT_LEGS[1]:
            return unit, f"{unit:.4g} m ({name}), judged from the legs"
    return ADULT_LEG / leg, f"{ADULT_LEG / leg:.4g} m, which gives an adult's legs; no usual unit does"


def _up_axis(positions: Floats) -> str:
    """The axis that the body mostly stands along; for floor work, the one with the steadiest lowest point."""
    body = normalised(positions[:, HEAD] - positions[:, HEELS].mean(axis=1))
    leg = leg_length(positions)

    def score(axis: str) -> float:
        up = UP_AXES[axis][2]
        lowest = (positions @ up).min(axis=1)
        level = np.percentile(np.abs(lowest - np.median(lowest)), 75) / leg
        return float((body @ up).mean() - min(3 * level, 1.0))

    return max(UP_AXES, key=score)
