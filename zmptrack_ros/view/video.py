"""Frames to a file, by the FFmpeg that imageio-ffmpeg ships."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

from zmptrack_ros.errors import InputError

RATE = 25  # frames a second; a whole number of ticks apart, and exact in a GIF
_H264 = ("libx264", "yuv420p", "-preset veryfast -crf 20")
FORMATS = {
    ".mp4": _H264,
    ".mov": _H264,
    ".mkv": _H264,
    ".webm": ("libvpx-vp9", "yuv420p", "-deadline realtime -crf 28 -b:v 0"),
    ".gif": ("gif", "pal8", "-vf split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=none"),
}


def check_suffix(path: Path, suffixes: Iterable[str]) -> None:
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: unknown format: the name must end in {', '.join(suffixes)}")


def write_video(path: Path, frames: Iterable[Any], size: tuple[int, int]) -> None:
    import imageio_ffmpeg  # here, since --help reads FORMATS

    check_suffix(path, FORMATS)
    codec, pixels, options = FORMATS[path.suffix.lower()]
    # Absolute, or FFmpeg would take "-x.mp4" for an option and "a:b.mp4" for a protocol.
    writer = imageio_ffmpeg.write_frames(
        str(path.absolute()),
        size,
        fps=RATE,
        codec=codec,
        pix_fmt_out=pixels,
        quality=None,
        macro_block_size=2,
        ffmpeg_log_level="error",
        output_params=options.split(),
    )
    with closing(writer):
        writer.send(None)
        for frame in frames:
            writer.send(frame)
