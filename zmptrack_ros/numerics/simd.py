"""Short vectors that live in registers: a Numba type with + − * and indexing, and its loads and stores.

An index into an array names the vector's first element; axes left out start at zero.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from zmptrack_ros.numerics.jit import FAST_MATH, inline, intrinsic

Vec: TypeAlias = Any
LANES = 8


class Vector(types.Type):
    def __init__(self, dtype: Any, size: int) -> None:
        self.dtype, self.size = dtype, size
        super().__init__(f"Vector({dtype}, {size})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.size))


def _pack(context: Any, builder: Any, kind: Vector, values: Any, kinds: Any) -> Any:
    vector = ir.Constant(context.get_value_type(kind), ir.Undefined)
    for lane, (value, source) in enumerate(zip(values, kinds, strict=True)):
        number = context.cast(builder, value, source, kind.dtype)
        vector = builder.insert_element(vector, number, ir.IntType(32)(lane))
    return vector


def _define_arithmetic(operation: Callable, instruction: str) -> None:
    def typer(left, right):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202  (Numba compares signatures)
        if isinstance(right, Vector) and (left == right or isinstance(left, types.Number)):
            return right
        return None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (left, right), (source, kind) = values, signature.args
        if source != kind:
            left = _pack(context, builder, kind, [left] * kind.size, [source] * kind.size)
        return getattr(builder, instruction)(left, right, flags=FAST_MATH)

    type_callable(operation)(lambda _: typer)
    lower_builtin(operation, Vector, Vector)(emit)
    lower_builtin(operation, types.Number, Vector)(emit)


for _instruction, _operations in {
    "fadd": (operator.add, operator.iadd),
    "fsub": (operator.sub, operator.isub),
    "fmul": (operator.mul,),
}.items():
    for _operation in _operations:
        _define_arithmetic(_operation, _instruction)

type_callable(operator.getitem)(lambda _: lambda vector, lane: vector.dtype if isinstance(vector, Vector) else None)
lower_builtin(operator.getitem, Vector, types.Integer)(lambda _, builder, __, values: builder.extract_element(*values))


@intrinsic
def vector(_: Any, numbers: Any) -> Any:
    """A float64 vector from a tuple."""
    kind = Vector(types.float64, len(numbers))

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _pack(context, builder, kind, cgutils.unpack_tuple(builder, values[0]), numbers)

    return kind(numbers), emit


def _address(context: Any, builder: Any, signature: Any, values: Any, kind: Vector) -> Any:
    array_kind, index_kind = signature.args[:2]
    if isinstance(index_kind, types.BaseTuple):
        given = list(zip(cgutils.unpack_tuple(builder, values[1]), signature.args[1], strict=True))
    else:
        given = [(values[1], index_kind)]
    index = [context.cast(builder, value, source, types.intp) for value, source in given]
    index += [context.get_constant(types.intp, 0)] * (array_kind.ndim - len(index))
    array = context.make_array(array_kind)(context, builder, values[0])
    first = cgutils.get_item_pointer(context, builder, array_kind, array, index)
    return builder.bitcast(first, context.get_value_type(kind).as_pointer())


def _loader(size: int) -> Any:
    @intrinsic
    def load(_: Any, array: Any, index: Any) -> Any:
        kind = Vector(array.dtype, size)

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.load(_address(context, builder, signature, values, kind), align=4)

        return (kind(array, index), emit) if array.layout == "C" else None

    return load


load3, load4, load6, lanes = _loader(3), _loader(4), _loader(6), _loader(LANES)


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _address(context, builder, signature, values, value), align=4)
        return context.get_dummy_value()

    return (types.void(array, index, value), emit) if array.layout == "C" and array.dtype == value.dtype else None


@intrinsic
def lane_sum(_: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        total, *rest = (builder.extract_element(values[0], ir.IntType(32)(lane)) for lane in range(value.size))
        for number in rest:
            total = builder.fadd(total, number, flags=FAST_MATH)
        return total

    return value.dtype(value), emit


@inline
def dot(left: Vec, right: Vec) -> float:
    return lane_sum(left * right)
