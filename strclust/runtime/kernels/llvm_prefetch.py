"""The machine code of `runtime/prefetch.py`."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

_READ, _KEEP, _DATA = 0, 3, 1  # the arguments of llvm.prefetch
_WORD, _POINTER = ir.IntType(32), ir.IntType(8).as_pointer()


def _build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    address = builder.bitcast(builder.gep(data, [arguments[1]]), _POINTER)
    kind = ir.FunctionType(ir.VoidType(), [_POINTER, _WORD, _WORD, _WORD])
    fetch = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
    builder.call(fetch, [address, *map(_WORD, (_READ, _KEEP, _DATA))])


def _prefetch(_typing: Any, array: Any, index: Any) -> Any:
    return types.none(array, types.intp), _build


prefetch = intrinsic(_prefetch)
