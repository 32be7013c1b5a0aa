"""Vectors of float32, for use inside kernels only. They combine with ``+ - * /``.

Their length is a power of two, and is that of a tuple passed to `vector_of`, so one kernel serves every length. No
operation is fused or reordered, and so every processor gets the same bits.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

_INDEX = ir.IntType(32)


class FloatVector(types.Type):
    """The numba type of a vector."""

    def __init__(self, count: int) -> None:
        self.count = count
        super().__init__(name=f"FloatVector({count})")


@register_model(FloatVector)
class _FloatVectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: FloatVector) -> None:
        super().__init__(manager, vector, ir.VectorType(ir.FloatType(), vector.count))


def _row(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(builder.bitcast(data, arguments[2].type.as_pointer()), [arguments[1]])


def _shuffled(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INDEX, len(lanes)), lanes))


@intrinsic
def vector_of(_: Any, values: Any) -> Any:
    """The vector of a tuple of float32."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.Constant(context.get_value_type(signature.return_type), None)
        for lane in range(values.count):
            vector = builder.insert_element(vector, builder.extract_value(arguments[0], lane), _INDEX(lane))
        return vector

    return FloatVector(values.count)(types.UniTuple(types.float32, values.count)), generate


@intrinsic
def filled(_: Any, value: Any, like: Any) -> Any:
    """A vector as long as `like`, with `value` in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _shuffled(builder, builder.insert_element(arguments[1], arguments[0], _INDEX(0)), [0] * like.count)

    return like(types.float32, like), generate


@intrinsic
def load_row(_: Any, array: Any, row: Any, like: Any) -> Any:
    """A row of a C-contiguous array whose rows are as long as `like`. Bounds are not checked."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_row(context, builder, signature, arguments), align=4)

    return (like(array, types.intp, like), generate) if (array.layout, array.dtype) == ("C", types.float32) else None


@intrinsic
def store_row(_: Any, array: Any, row: Any, vector: Any) -> Any:
    """Write a vector where `load_row` would read it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _row(context, builder, signature, arguments), align=4)

    fits = (array.layout, array.dtype) == ("C", types.float32)
    return (types.void(array, types.intp, vector), generate) if fits else None


@intrinsic
def normalized(_: Any, vector: Any) -> Any:
    """A vector divided by the sum of its lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        total = arguments[0]
        for bit in range(vector.count.bit_length() - 1):
            total = builder.fadd(total, _shuffled(builder, total, [lane ^ 1 << bit for lane in range(vector.count)]))
        return builder.fdiv(arguments[0], total)

    return vector(vector), generate


def _define(instruction: str, *operations: Any) -> None:
    def resolve(left: Any, right: Any) -> Any:
        return left if isinstance(left, FloatVector) and left == right else None

    for operation in operations:
        type_callable(operation)(lambda _: resolve)
        lower_builtin(operation, FloatVector, FloatVector)(
            lambda context, builder, signature, arguments: getattr(builder, instruction)(*arguments)
        )


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub, operator.isub)
_define("fmul", operator.mul, operator.imul)
_define("fdiv", operator.truediv)
