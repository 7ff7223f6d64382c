"""Counters that kernels in several threads may share. Numba has these only for the GPU.

Each is an element of a contiguous int64 array. A thread that sees a new value also sees all that its writer
did before.
"""

from typing import Any

from numba import types
from numba.extending import intrinsic


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(data, [arguments[1]])


def _load(_typing: Any, counters: Any, index: Any) -> Any:
    """Return a counter's value."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load_atomic(_address(context, builder, signature, arguments), "acquire", align=8)

    return types.int64(counters, types.intp), build


def _swap(_typing: Any, counters: Any, index: Any, expected: Any, value: Any) -> Any:
    """Give a counter a value if it still has the expected one, and say whether it did."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        return builder.extract_value(builder.cmpxchg(address, *arguments[2:], "acq_rel", "acquire"), 1)

    return types.boolean(counters, types.intp, types.int64, types.int64), build


def _add(_typing: Any, counters: Any, index: Any, amount: Any) -> Any:
    """Add to a counter, and return what it was."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.atomic_rmw(
            "add", _address(context, builder, signature, arguments), arguments[2], "acq_rel"
        )

    return types.int64(counters, types.intp, types.int64), build


load, swap, add = intrinsic(_load), intrinsic(_swap), intrinsic(_add)
