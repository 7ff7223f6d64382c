"""The machine code of `runtime/simd.py`. LLVM fits its vectors to whatever registers the machine has."""

import operator
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

from strclust.runtime.simd import LANES


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Vector({dtype})")


class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(manager.lookup(vector.dtype).get_value_type(), LANES))


register_model(Vector)(_VectorModel)


def _row(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Return a pointer to a row of `LANES` numbers in a flat array."""
    array = signature.args[0]
    vector = context.get_value_type(Vector(array.dtype))
    data = context.make_array(array)(context, builder, arguments[0]).data
    return builder.gep(builder.bitcast(data, vector.as_pointer()), [arguments[1]])


def _compare(builder: Any, vector: Vector, relation: str, left: Any, right: Any) -> Any:
    compare = builder.fcmp_ordered if isinstance(vector.dtype, types.Float) else builder.icmp_signed
    return compare(relation, left, right)


def _build_load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(_row(context, builder, signature, arguments), align=1)


def _build_store(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    builder.store(arguments[2], _row(context, builder, signature, arguments), align=1)


def _build_spread(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    vector = signature.return_type
    blank = context.get_value_type(vector)(None)
    number = context.cast(builder, arguments[1], signature.args[1], vector.dtype)
    first = builder.insert_element(blank, number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(ir.IntType(32), LANES)(None))


def _build_choice(relation: str, _context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.select(_compare(builder, signature.args[0], relation, *arguments[:2]), *arguments[2:])


def _load(_typing: Any, array: Any, row: Any) -> Any:
    return Vector(array.dtype)(array, types.intp), _build_load


def _store(_typing: Any, array: Any, row: Any, vector: Any) -> Any:
    return types.none(array, types.intp, vector), _build_store


def _spread(_typing: Any, like: Any, value: Any) -> Any:
    return Vector(like.dtype)(like, value), _build_spread


def _choice(relation: str) -> Any:
    def choose(_typing: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
        return then(left, right, then, otherwise), partial(_build_choice, relation)

    return intrinsic(choose)


def _define(operation: Any, instruction: str) -> None:
    def apply(_typing: Any, left: Any, right: Any) -> Any:
        def build(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            if isinstance(left.dtype, types.Float):  # A product and a sum may become one instruction.
                return getattr(builder, "f" + instruction)(*arguments, flags=["contract"])
            return getattr(builder, instruction)(*arguments)

        return left(left, right), build

    applied = intrinsic(apply)
    overload(operation)(lambda a, b: (lambda a, b: applied(a, b)) if isinstance(a, Vector) else None)


load, store, spread = intrinsic(_load), intrinsic(_store), intrinsic(_spread)
if_equal, if_less = _choice("=="), _choice("<")
_define(operator.add, "add")
_define(operator.sub, "sub")
_define(operator.mul, "mul")
overload(max)(lambda a, b: (lambda a, b: if_less(a, b, b, a)) if isinstance(a, Vector) else None)
