"""Reading NumPy archives. Nothing is ever unpickled."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.limits import MAX_BYTES, require_at_most


class Arrays:
    """Reads only the arrays asked for, so pickles and meshes elsewhere in the archive do no harm."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.members = {member.filename.removesuffix(".npy"): member for member in archive.infolist()}

    def has(self, *keys: str) -> bool:
        return any(key in self.members for key in keys)

    def get(self, *keys: str, dtype: type = float) -> np.ndarray:
        """The first of these that exists."""
        if not self.has(*keys):
            raise InputError(f"it has no array named {' or '.join(keys)}")
        key = next(key for key in keys if key in self.members)
        require_at_most(self.members[key].file_size, MAX_BYTES, f"bytes in {key}")
        try:
            with self.archive.open(self.members[key]) as file:
                array = np.lib.format.read_array(file, allow_pickle=False)
            require_at_most(array.size, MAX_BYTES // 8, f"values in {key}")
            return array.astype(dtype, copy=False)
        except InputError:
            raise
        except (ValueError, TypeError, MemoryError, RuntimeError) as error:
            raise InputError(f"{key} should be a plain array of numbers or text: {error}") from None

    def shaped(self, key: str, *shape: int | None) -> Floats:
        """Finite numbers in this shape, where None is any length."""
        array = self.get(key)
        fits = array.ndim == len(shape) and all(size in (None, n) for size, n in zip(shape, array.shape, strict=True))
        if not fits or not np.isfinite(array).all():
            raise InputError(f"{key} should hold finite numbers in the shape {str(shape).replace('None', 'n')}")
        return array

    def rows(self, *keys: str) -> Floats:
        """An array with one flat row per frame."""
        array = np.atleast_2d(self.get(*keys))
        return array.reshape(len(array), int(np.prod(array.shape[1:])))


@contextmanager
def open_arrays(path: Path) -> Iterator[Arrays]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield Arrays(archive)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"truncated or not an .npz archive: {error}") from None
    except OSError as error:
        raise InputError(error.strerror or str(error)) from None
