"""C3D files of skin markers or joint centres."""

import warnings
from pathlib import Path

import c3d
import numpy as np

from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.capture import Capture
from zmptrack_ros.motion.limits import MAX_FRAMES, MAX_JOINTS, require_at_most
from zmptrack_ros.motion.mapping import Mapping
from zmptrack_ros.motion.readers.points import capture_from_points

_FEWEST_POINTS = 15  # a subject with fewer is a prop


class _PointReader(c3d.Reader):
    def get_analog_transform(self) -> tuple[float, float]:
        """Analog channels are not used, and the library fails on the empty scales that ezc3d writes."""
        return 1.0, 0.0


def read_c3d(path: Path, mapping: Mapping) -> Capture:
    # The library warns of every optional parameter that a file lacks.
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            reader = _PointReader(file)
            count, fps = int(reader.frame_count), float(reader.point_rate)
            require_at_most(count, MAX_FRAMES, "frames")
            require_at_most(reader.point_used, MAX_JOINTS, "points")
            labels = [str(label).strip() for label in reader.point_labels][: reader.point_used]
            frames = [points[: len(labels), :4] for _, points, _ in reader.read_frames(analog_transform=False)]
        except InputError:
            raise
        except Exception as error:  # the library has no error type of its own
            raise InputError(f"truncated or not a C3D file: {' '.join(str(error).split())}") from None
    if len(frames) < max(count, 1):
        raise InputError(f"truncated: {len(frames)} of {count} frames")
    samples = np.array(frames)
    points = samples[..., :3].astype(float)
    points[(samples[..., 3] < 0) | ~points.any(axis=2)] = np.nan
    chosen = _one_subject(labels, mapping.subject)
    return capture_from_points(list(chosen), points[:, list(chosen.values())], fps, "C3D", mapping)


def _one_subject(labels: list[str], wanted: str | None) -> dict[str, int]:
    """One performer's labels, without their "Name:" prefix, and their columns."""
    subjects: dict[str, dict[str, int]] = {}
    for column, label in enumerate(labels):
        subject, _, name = label.rpartition(":")
        subjects.setdefault(subject, {}).setdefault(name, column)
    people = [subject for subject, names in subjects.items() if len(names) >= _FEWEST_POINTS]
    # Beside a named subject, points with no prefix are unlabelled leftovers.
    people = [subject for subject in people if subject] or people
    if not people:
        raise InputError(f"not a humanoid: no subject has {_FEWEST_POINTS} points")
    if wanted in people or (wanted is None and len(people) == 1):
        return subjects[wanted or people[0]]
    raise InputError(f"it holds {' and '.join(people)}: put a mapping.yaml beside it with 'subject: {people[0]}'")
