"""How kernels are compiled and cached.

Kernels take NumPy records, which Numba passes as one pointer with every shape known at compile
time. They run without Numba's runtime, so they count no references and cannot allocate.
"""

import atexit
import hashlib
import os
import re
import shutil
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numba
import numpy as np
from llvmlite import ir
from platformdirs import user_cache_path

from zmptrack_ros.numerics.unboxing import unbox_records_quickly

Record: TypeAlias = Any  # one element of a structured array
Records: TypeAlias = Any  # a structured array

# Not "nnan" or "ninf": a diverged rollout is recognised by its cost.
FAST_MATH = ("contract", "reassoc", "nsz", "arcp")
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "fastmath": set(FAST_MATH)}
_PACKAGE = Path(__file__).parents[1]

# Makes a kernel's function from one that emits LLVM. Its first parameter is Numba's, not the caller's.
intrinsic: Callable[[Callable], Any] = numba.extending.intrinsic

# A record that starts with another's fields is passed in its place, on purpose.
warnings.filterwarnings("ignore", r"(?s).*has been considered a subtype of", numba.NumbaExperimentalFeatureWarning)
unbox_records_quickly()


def record(dtype: np.dtype, **values: Any) -> Record:
    """A record whose fields are attributes, in Python as in kernels. Those not given are zero."""
    made = records(dtype, 1)[0]
    for name, value in values.items():
        made[name] = value
    return made


def records(dtype: np.dtype, count: int) -> Records:
    return np.zeros(count, dtype).view(np.recarray)


def layout(*fields: tuple) -> np.dtype:
    return np.dtype(list(fields), align=True)


@cache
def fingerprint(source: Path) -> str:
    """A hash of a file and of all that it imports from this package."""
    text = source.read_text(encoding="utf-8")
    imported = re.findall(r"^from zmptrack_ros\.([\w.]+) import", text, re.MULTILINE)
    files = [_PACKAGE / f"{name.replace('.', '/')}.py" for name in imported]
    below = "".join(fingerprint(file) for file in files if file.exists())
    return hashlib.sha256((text + below).encode()).hexdigest()[:16]


@cache
def _cache_root() -> Path:
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("zmptrack") / "kernels")
    try:
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:  # Numba would then cache beside the source, where kernels go stale
        warnings.warn(f"cannot write to {root}, so every run compiles anew; set NUMBA_CACHE_DIR", stacklevel=1)
        root = Path(tempfile.mkdtemp(prefix="zmptrack-"))
        atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root


@contextmanager
def _cache_for(function: Callable) -> Iterator[None]:
    # Numba watches a kernel's own file only, and would keep stale copies of the kernels it calls.
    config: Any = numba.config
    before = config.CACHE_DIR
    config.CACHE_DIR = str(_cache_root() / fingerprint(Path(str(sys.modules[function.__module__].__file__))))
    try:
        yield
    finally:
        config.CACHE_DIR = before


def kernel(function: Callable) -> Any:
    """Compile a function that Python may call, and cache it on disk."""
    with _cache_for(function):
        options = {"cache": True, "nogil": True, "no_cfunc_wrapper": True, **_OPTIONS}
        return numba.njit(**options)(function)


def inline(function: Callable) -> Any:
    """Compile a function into the kernels that call it. Python must not call it."""
    options = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, **_OPTIONS}
    return numba.njit(**options)(function)


def callback(function: Callable, *arguments: np.dtype) -> Any:
    """Compile a function of records for kernels to call by its `address`, and cache it on disk."""
    signature = numba.void(*(numba.from_dtype(np.dtype((np.record, dtype))) for dtype in arguments))
    with _cache_for(function):
        return numba.cfunc(signature, cache=True, **_OPTIONS)(function)


@intrinsic
def call(_: Any, address: Any, arguments: Any) -> Any:
    """Call a `callback` with a tuple of records."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointers = numba.core.cgutils.unpack_tuple(builder, values[1])
        kind = ir.FunctionType(ir.VoidType(), [pointer.type for pointer in pointers])
        builder.call(builder.inttoptr(values[0], kind.as_pointer()), pointers)
        return context.get_dummy_value()

    return numba.void(address, arguments), emit
