"""Passing a record from Python to a kernel in a microsecond.

Numba asks NumPy for the record's buffer with its format, and ignores the format. Spelling that out for our
largest record takes 35 µs a call, a tenth of a tick in all.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import boxing, cgutils, pythonapi  # noqa: F401  (boxing registers the function that ours replaces)

WITHOUT_FORMAT = 0  # PyBUF_SIMPLE


def _unbox_record(kind: Any, record: Any, c: Any) -> Any:
    builder, integer, view = c.builder, ir.IntType(32), c.pyapi.alloca_buffer()
    signature = ir.FunctionType(integer, [record.type, view.type, integer])
    get_buffer = cgutils.get_or_insert_function(builder.module, signature, "PyObject_GetBuffer")
    failed = cgutils.is_not_null(builder, builder.call(get_buffer, [record, view, integer(WITHOUT_FORMAT)]))
    data = builder.load(builder.bitcast(view, c.context.get_value_type(kind).as_pointer()))  # the view's first field
    return pythonapi.NativeValue(data, is_error=failed, cleanup=lambda: c.pyapi.release_buffer(view))


def unbox_records_quickly() -> None:
    pythonapi._unboxers.functions[types.Record] = _unbox_record
