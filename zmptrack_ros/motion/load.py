"""Loading a clip from any supported source."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.capture import Capture
from zmptrack_ros.motion.clean import clean
from zmptrack_ros.motion.clip import Clip
from zmptrack_ros.motion.cmu import fetch_cmu
from zmptrack_ros.motion.figures import Figure
from zmptrack_ros.motion.landmarks import capture_from_skeleton
from zmptrack_ros.motion.limits import MAX_BYTES, MIN_FRAMES, require_at_most
from zmptrack_ros.motion.mapping import Mapping, mapping_for, read_mapping
from zmptrack_ros.motion.plausibility import require_human_motion
from zmptrack_ros.motion.readers.amc import read_amc
from zmptrack_ros.motion.readers.bvh import read_bvh
from zmptrack_ros.motion.readers.c3d import read_c3d
from zmptrack_ros.motion.readers.keyframes import read_keyframes
from zmptrack_ros.motion.readers.npz import read_npz
from zmptrack_ros.motion.readers.table import read_table

READERS: dict[str, Callable[[Path, Mapping], Capture]] = {
    ".bvh": lambda path, mapping: capture_from_skeleton(read_bvh(path), "BVH", mapping),
    ".amc": lambda path, mapping: capture_from_skeleton(read_amc(path), "ASF/AMC", mapping),
    ".xml": lambda path, _: read_keyframes(path),
    ".npz": read_npz,
    ".c3d": read_c3d,
    ".csv": read_table,
    ".tsv": read_table,
}
_WINDOW_SLACK = 0.1  # s; durations get quoted rounded


def load_clip(
    source: str | Path,
    window: tuple[float, float] | None = None,
    mapping: str | Path | None = None,
    robot: Figure | None = None,
) -> Clip:
    """Read and clean a file or a take such as "cmu:02_01", and cut it to a window in its own seconds.

    `mapping` is a YAML file of joint names and settings, for what the clip leaves ambiguous; by default, the
    one beside the clip. A table of joint angles may be `robot`'s.
    """
    try:
        path = fetch_cmu(str(source)[4:]) if str(source).startswith("cmu:") else Path(source).expanduser()
        choices = read_mapping(Path(mapping)) if mapping else mapping_for(path)
        clip = clean(read_capture(path, replace(choices, robot=robot)), path.stem)
        return clip if window is None else cut(clip, window)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    except OSError as error:
        raise InputError(f"{error.filename or source}: {error.strerror or error}") from None


def read_capture(path: Path, mapping: Mapping) -> Capture:
    size, suffix = path.stat().st_size, path.suffix.lower()
    if suffix == ".asf":
        raise InputError("an ASF file is only a skeleton: give the .amc file beside it")
    if suffix not in READERS:
        raise InputError(f"unknown format: expected {', '.join(READERS)}")
    if not size:
        raise InputError("truncated: the file is empty")
    require_at_most(size, MAX_BYTES, "bytes")
    capture = READERS[suffix](path, mapping)
    capture = replace(
        capture,
        fps=mapping.fps or capture.fps,
        unit=mapping.unit or capture.unit,
        up=mapping.up or capture.up,
    )
    require_human_motion(capture)
    return capture


def cut(clip: Clip, window: tuple[float, float]) -> Clip:
    start, end = window
    if not 0 <= start < end <= clip.duration + _WINDOW_SLACK:
        raise InputError(f"the window {start:g}:{end:g} is outside the clip, which runs 0:{clip.duration:.2f}")
    frames = slice(round(start * clip.fps), round(end * clip.fps) + 1)
    positions = clip.positions[frames]
    if len(positions) < MIN_FRAMES:
        raise InputError(f"the window {start:g}:{end:g} holds fewer than {MIN_FRAMES} frames")
    return replace(clip, positions=positions, angles={joint: values[frames] for joint, values in clip.angles.items()})
