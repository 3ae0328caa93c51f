"""The few curve shapes that generated motions are drawn with."""

from collections.abc import Sequence

import numpy as np
from scipy.interpolate import PchipInterpolator

from zmptrack_ros.arrays import Floats

Keys = Sequence[tuple[float, float]]  # (time, value), in order of time


def ease(fraction: Floats) -> Floats:
    """From 0 to 1 over [0, 1], level at both ends and constant outside."""
    s = np.clip(fraction, 0.0, 1.0)
    return s * s * (3 - 2 * s)


def coast(times: Floats, duration: float) -> Floats:
    """Leaves zero at unit speed and is back at rest there after `duration`."""
    return times * (1 - np.clip(times / duration, 0.0, 1.0)) ** 2


def through(times: Floats, keys: Keys) -> Floats:
    """A smooth curve through the keys that never overshoots them and is level outside them."""
    (first, start), (last, end) = keys[0], keys[-1]
    knots, values = np.array([(first - 1, start), *keys, (last + 1, end)]).T
    return PchipInterpolator(knots, values)(np.clip(times, first, last))


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
