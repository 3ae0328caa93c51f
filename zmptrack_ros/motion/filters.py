"""Operations along time, which is the first axis."""

import numpy as np
from scipy import ndimage, signal
from scipy.interpolate import PchipInterpolator

from zmptrack_ros.arrays import Bools, Floats


def low_pass(values: Floats, fps: float, cutoff: float) -> Floats:
    """Forward and backward, so with no lag."""
    if cutoff >= 0.45 * fps:
        return values
    sections = signal.butter(2, cutoff, fs=fps, output="sos")
    padding = min(len(values) - 1, round(3 * fps / cutoff))
    return signal.sosfiltfilt(sections, values, axis=0, padlen=padding)


def speeds(points: Floats, fps: float) -> Floats:
    return np.linalg.norm(np.gradient(points, axis=0), axis=-1) * fps


def runs(mask: Bools) -> list[slice]:
    """The stretches in which a mask is true."""
    return [found[0] for found in ndimage.find_objects(ndimage.label(mask)[0])]


def odd_window(seconds: float, fps: float) -> int:
    return max(3, 2 * round(seconds * fps / 2) + 1)


def bridge(mask: Bools, frames: int) -> Bools:
    """Fill the gaps of up to so many frames that lie between true stretches."""
    bridged = mask.copy()
    for gap in runs(~mask):
        if gap.start > 0 and gap.stop < len(mask) and gap.stop - gap.start <= frames:
            bridged[gap] = True
    return bridged


def fade_out(values: Floats, known: Bools, frames: float) -> Floats:
    """Keep the known values, and ease from them to zero over so many frames."""
    if not known.any():
        return np.zeros_like(values)
    knots = np.flatnonzero(known | (ndimage.distance_transform_edt(~known) > frames))
    kept = (values.T * known).T[knots]
    # The end values are held.
    curve = PchipInterpolator(np.r_[-1, knots, len(known)], np.concatenate([kept[:1], kept, kept[-1:]]))
    return curve(np.arange(len(known)))
