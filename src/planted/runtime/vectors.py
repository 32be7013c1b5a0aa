"""Bit counting and 512-bit integer vectors, for use inside kernels only.

A vector holds 64 bytes of one integer type: 8 words, 16 int32, 32 int16 or 64 bytes. Vectors combine with
``& | ^ + - ~ << >>``. They are plain LLVM vectors, so a machine without AVX-512 splits them and gets the same answers.
They exist because LLVM's own vectorizer leaves loops of a few dozen words scalar, and most rows are that short.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 8
"""Words in a vector. Bit rows are padded to a multiple of it."""

BLOCK = 64 * LANES
"""Bits in a vector."""

_WORD = ir.IntType(64)
_INDEX = ir.IntType(32)


class Vector(types.Type):
    """The numba type of a vector."""

    def __init__(self, lane: Any) -> None:
        self.lane = lane
        self.count = 64 * LANES // lane.bitwidth
        super().__init__(name=f"Vector({lane})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(ir.IntType(vector.lane.bitwidth), vector.count))


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """Call the LLVM intrinsic `name`, overloaded on the type of its first argument."""
    first = arguments[0].type
    suffix = f"v{first.count}{first.element}" if isinstance(first, ir.VectorType) else str(first)
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.{suffix}"), arguments)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    vector = context.get_value_type(Vector(signature.args[0].dtype))
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), vector.as_pointer())


def _ordered(vector: Vector, name: str) -> str:
    return ("s" if vector.lane.signed else "u") + name


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    """The vector that starts `offset` elements into a C-contiguous array of any shape. Bounds are not checked."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=1)

    return (Vector(array.dtype)(array, types.intp), generate) if array.layout == "C" else None


@intrinsic
def store(_: Any, array: Any, offset: Any, vector: Any) -> Any:
    """Write a vector where `load` would read it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=1)

    return (types.void(array, types.intp, Vector(array.dtype)), generate) if array.layout == "C" else None


@intrinsic
def splat(_: Any, value: Any) -> Any:
    """A vector with `value` in every lane. The value's type sets the lanes: ``splat(np.int16(1))``."""
    vector = Vector(types.unliteral(value))

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        blank = ir.Constant(context.get_value_type(vector), None)
        first = builder.insert_element(blank, arguments[0], _INDEX(0))
        return builder.shuffle_vector(first, blank, ir.Constant(ir.VectorType(_INDEX, vector.count), None))

    return vector(vector.lane), generate


@intrinsic
def popcount(_: Any, value: Any) -> Any:
    """The number of set bits: an int64 for a word, and a vector of counts for a vector."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, "ctpop", arguments[0].type, arguments[0])

    return (value(value) if isinstance(value, Vector) else types.int64(types.uint64)), generate


@intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    """The position of a word's lowest set bit, or 64 if there is none."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, "cttz", _WORD, arguments[0], cgutils.false_bit)

    return types.int64(types.uint64), generate


def _reduction(name: Callable[[Vector], str]) -> Any:
    @intrinsic
    def reduce(_: Any, vector: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            value = _call(builder, f"vector.reduce.{name(vector)}", arguments[0].type.element, arguments[0])
            return context.cast(builder, value, vector.lane, types.int64)

        return types.int64(vector), generate

    return reduce


lane_sum = _reduction(lambda _: "add")
"""The sum of a vector's lanes as an int64. It wraps at the width of a lane."""
lane_min = _reduction(lambda vector: _ordered(vector, "min"))
"""The least of a vector's lanes as an int64."""


@intrinsic
def minimum(_: Any, left: Any, right: Any) -> Any:
    """The lesser of two vectors in each lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, _ordered(left, "min"), arguments[0].type, *arguments)

    return left(left, left), generate


def _comparison(symbol: str) -> Any:
    @intrinsic
    def compare(_: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            flags = (builder.icmp_signed if left.lane.signed else builder.icmp_unsigned)(symbol, *arguments)
            return builder.zext(builder.bitcast(flags, ir.IntType(left.count)), _WORD)

        return types.uint64(left, left), generate

    return compare


less = _comparison("<")
"""A word whose bit i says whether lane i of the first vector is below lane i of the second."""
equal = _comparison("==")
"""A word whose bit i says whether two vectors agree in lane i."""


@intrinsic
def select(_: Any, mask: Any, chosen: Any, other: Any) -> Any:
    """Lane i of `chosen` where bit i of the word `mask` is set, and of `other` elsewhere."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = builder.trunc(arguments[0], ir.IntType(chosen.count))
        return builder.select(builder.bitcast(bits, ir.VectorType(ir.IntType(1), chosen.count)), *arguments[1:])

    return chosen(types.uint64, chosen, chosen), generate


@intrinsic(prefer_literal=True)
def exchange_lanes(_: Any, upper: Any, lower: Any, span: Any) -> Any:
    """Swap the high `span` lanes of each 2·`span` of `upper` with the low ones of `lower`. `span` is a constant."""
    if not isinstance(span, types.IntegerLiteral):
        return None
    count, step = upper.count, span.literal_value
    first = [count + lane - step if lane & step else lane for lane in range(count)]
    second = [lane + step for lane in first]

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        orders = [ir.Constant(ir.VectorType(_INDEX, count), lanes) for lanes in (first, second)]
        pair = [builder.shuffle_vector(arguments[0], arguments[1], order) for order in orders]
        return context.make_tuple(builder, signature.return_type, pair)

    return types.UniTuple(upper, 2)(upper, upper, span), generate


def _define(instruction: str, arity: int, *operations: Any) -> None:
    """Give vectors the Python operators `operations`, as one LLVM instruction."""

    def resolve_one(vector: Any) -> Any:
        return vector if isinstance(vector, Vector) else None

    def resolve_two(left: Any, right: Any) -> Any:
        return resolve_one(left) if left == right else None

    for operation in operations:
        type_callable(operation)(lambda _: resolve_one if arity == 1 else resolve_two)
        lower_builtin(operation, *[Vector] * arity)(
            lambda context, builder, signature, arguments: getattr(builder, instruction)(*arguments)
        )


_define("and_", 2, operator.and_, operator.iand)
_define("or_", 2, operator.or_, operator.ior)
_define("xor", 2, operator.xor, operator.ixor)
_define("add", 2, operator.add, operator.iadd)
_define("sub", 2, operator.sub, operator.isub)
_define("shl", 2, operator.lshift)
_define("lshr", 2, operator.rshift)
_define("not_", 1, operator.invert)


@intrinsic
def halted(_: Any, flag: Any) -> Any:
    """Whether `Budget.halt` is raised. A plain read would be hoisted out of the loop that polls it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(flag)(context, builder, arguments[0]).data
        value = builder.load_atomic(data, "monotonic", 1, typ=ir.IntType(8))
        return builder.icmp_unsigned("!=", value, value.type(0))

    return types.boolean(flag), generate
