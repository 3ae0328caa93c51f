"""The largest input that the readers accept."""

from zmptrack_ros.errors import InputError

MAX_BYTES = 256 * 2**20
MAX_FRAMES = 250_000
MAX_SECONDS = 1200.0  # of one reference
MAX_LINE = 100_000
MAX_JOINTS = 1000
MAX_DEPTH = 64
MIN_FRAMES = 2
FPS_RANGE = (5.0, 2000.0)


def require_at_most(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"too large: more than {limit:,} {what}")
