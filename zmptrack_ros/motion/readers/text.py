"""Reading text files and blocks of numbers."""

from pathlib import Path

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.limits import MAX_BYTES, MAX_LINE, require_at_most


def read_text(path: Path) -> str:
    require_at_most(path.stat().st_size, MAX_BYTES, "bytes")
    return path.read_text(encoding="utf-8-sig", errors="replace")


def split_lines(text: str, limit: int) -> list[str]:
    """Counted and measured first: millions of lines or words take far more memory than their text."""
    require_at_most(text.count("\n"), limit, "lines")
    lines = text.split("\n")
    require_at_most(max(map(len, lines)), MAX_LINE, "characters in a line")
    return lines


def numbers(words: list[str], count: int, what: str) -> Floats:
    """Exactly `count` finite numbers."""
    try:
        values = np.array(words, dtype=float)
    except ValueError:
        values = np.array([np.nan])
    if len(values) != count or not np.isfinite(values).all():
        raise InputError(f"{what} should be {count} number(s), not {' '.join(words)[:40]!r}")
    return values
