"""Loading a clip from any supported source."""

from dataclasses import replace
from pathlib import Path

from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.capture import Capture
from zmptrack_ros.motion.clean import clean
from zmptrack_ros.motion.clip import Clip
from zmptrack_ros.motion.landmarks import capture_from_skeleton
from zmptrack_ros.motion.limits import MIN_FRAMES
from zmptrack_ros.motion.readers.amc import read_amc
from zmptrack_ros.motion.readers.bvh import read_bvh
from zmptrack_ros.motion.readers.keyframes import read_keyframes

_WINDOW_SLACK = 0.1  # s; durations get quoted rounded


def load_clip(source: str | Path, window: tuple[float, float] | None = None) -> Clip:
    """Read and clean a clip, and cut it to a window in its own seconds."""
    path = Path(source)
    try:
        clip = clean(_read(path), path.stem)
        return clip if window is None else cut(clip, window)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    except OSError as error:
        raise InputError(f"{error.filename or source}: {error.strerror}") from None


def _read(path: Path) -> Capture:
    match path.suffix.lower():
        case ".bvh":
            return capture_from_skeleton(read_bvh(path), "BVH")
        case ".amc":
            return capture_from_skeleton(read_amc(path), "ASF/AMC")
        case ".xml":
            return read_keyframes(path)
    raise InputError("unknown format: expected .bvh, .amc or .xml")


def cut(clip: Clip, window: tuple[float, float]) -> Clip:
    start, end = window
    if not 0 <= start < end <= clip.duration + _WINDOW_SLACK:
        raise InputError(
            f"the window {start:g}:{end:g} is outside the clip, which runs 0:{clip.duration:.2f}"
        )
    positions = clip.positions[round(start * clip.fps) : round(end * clip.fps) + 1]
    if len(positions) < MIN_FRAMES:
        raise InputError(f"the window {start:g}:{end:g} holds fewer than {MIN_FRAMES} frames")
    return replace(clip, positions=positions)
