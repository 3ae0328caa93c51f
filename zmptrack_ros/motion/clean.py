"""From a capture to a clean clip."""

import numpy as np

from zmptrack_ros.motion.capture import Capture
from zmptrack_ros.motion.clip import Clip
from zmptrack_ros.motion.convention import to_convention
from zmptrack_ros.motion.filters import low_pass
from zmptrack_ros.motion.floor import fit_floor
from zmptrack_ros.motion.planting import plant
from zmptrack_ros.motion.pops import calibration_frames, remove_pops
from zmptrack_ros.motion.soles import place_soles
from zmptrack_ros.motion.treadmill import belt_velocity

_CUTOFF = 10.0  # Hz
_UNEVEN_FLOOR = 0.15


def clean(capture: Capture, name: str) -> Clip:
    capture = to_convention(capture)
    fps, notes = capture.fps, list(capture.notes)
    if skipped := calibration_frames(capture.positions):
        notes.append(f"cleaned: dropped {skipped} leading calibration frame(s)")
    positions = capture.positions[skipped:]
    if capture.feet is not None:
        positions = place_soles(positions, capture.feet[skipped:], fps)

    positions, popped = remove_pops(positions, fps)
    if popped:
        notes.append(f"cleaned: removed pops in {popped} frame(s)")
    positions = low_pass(positions, fps, _CUTOFF)

    if (belt := belt_velocity(positions, fps)).any():
        positions = positions - belt * np.arange(len(positions))[:, None, None] / fps
        notes.append(f"cleaned: it moves on the spot, so added its {np.linalg.norm(belt):.2f} m/s of travel")

    floor = fit_floor(positions, fps)
    positions[..., 2] -= floor[:, None]
    notes.append(f"floor: at {floor.min():+.2f} to {floor.max():+.2f} m, levelled")
    if np.ptp(floor) > _UNEVEN_FLOOR:
        notes.append(f"warning: the ground changes by {np.ptp(floor):.2f} m (stairs or drift); the robot gets it flat")

    planted = plant(positions, fps)
    moved = np.linalg.norm(planted - positions, axis=-1).max()
    notes.append(f"cleaned: moved feet and hands by up to {100 * moved:.1f} cm to plant them")
    angles = {joint: low_pass(values[skipped:], fps, _CUTOFF) for joint, values in capture.angles.items()}
    return Clip(name, fps, planted, tuple(notes), angles)
