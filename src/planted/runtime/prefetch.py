"""A hint to the processor, for kernels that know which memory they will soon read."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_INT = ir.IntType(32)
_BYTES = ir.IntType(8).as_pointer()


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Start loading the element `offset` places into a C-contiguous array. An offset out of bounds does no harm."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        kind = ir.FunctionType(ir.VoidType(), [_BYTES, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        to_read, into_every_cache, as_data = _INT(0), _INT(3), _INT(1)
        address = builder.bitcast(builder.gep(data, [arguments[1]]), _BYTES)
        builder.call(function, [address, to_read, into_every_cache, as_data])

    return types.void(array, types.intp), generate
