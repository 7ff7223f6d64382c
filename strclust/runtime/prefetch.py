"""Let a kernel ask for memory before it needs it. The processor only foresees reads that come in order."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function, int32_t, voidptr_t
from numba.extending import intrinsic

_READ, _KEEP, _DATA = 0, 3, 1  # the arguments of llvm.prefetch


def _build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    address = builder.bitcast(builder.gep(data, [arguments[1]]), voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [voidptr_t, int32_t, int32_t, int32_t])
    fetch = get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(fetch, [address, *map(int32_t, (_READ, _KEEP, _DATA))])


def _prefetch(_typing: Any, array: Any, index: Any) -> Any:
    """Start to load the cache line at a flat index of a contiguous array. Any index is safe."""
    return types.none(array, types.intp), _build


prefetch = intrinsic(_prefetch)
