"""Run a kernel's own Python code, with the arithmetic that Numba would give it.

Numba widens each element to 64 bits, where NumPy's scalars would overflow or round. So a kernel sees its
arrays through memoryviews, whose elements are Python's numbers, and much quicker. Only uint64 stays NumPy's,
since hashes must wrap. The kernel works on copies, so that it can be given up at any point, and compiled.
"""

import math
import os
import re
import time
from collections.abc import Callable, Iterator
from functools import cache
from threading import Lock
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strclust.runtime.kernels.call_graph import INTRINSICS, OPTIONS, globals_read

LOOPS_UNTIMED = 64  # that may start between two looks at the clock


class NotInterpretedError(Exception):
    """The call took too long, or asked for what only Numba gives. Its arguments are as they were."""


class _Grid:
    """An array of several dimensions, which a memoryview can index but not slice."""

    __slots__ = ("_array", "_cells", "_plain_rows", "_rows", "shape")

    def __init__(self, array: NDArray[Any]) -> None:
        self._array, self._cells, self.shape = array, _elements(array), array.shape
        self._plain_rows = array.ndim == 2 and isinstance(self._cells, memoryview)
        self._rows: dict[Any, Any] = {}

    def __len__(self) -> int:
        return len(self._array)

    def __iter__(self) -> Iterator[Any]:
        return map(_view, self._array)

    def __getitem__(self, key: Any) -> Any:
        if key.__class__ is tuple:
            try:
                return self._cells[key]
            except TypeError, NotImplementedError:
                return _view(self._array[key])
        if key not in self._rows:
            row = self._array[key]
            self._rows[key] = memoryview(row) if self._plain_rows and key.__class__ is int else _view(row)
        return self._rows[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self._cells[key] = value

    @property
    def T(self) -> _Grid:  # noqa: N802
        return _Grid(self._array.T)


class _Record:
    """An element of a structured array, with its fields as attributes."""

    def __init__(self, row: Any) -> None:
        for name, value in zip((*row.dtype.names, "_row"), (*row.item(), row), strict=True):
            object.__setattr__(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        row = object.__getattribute__(self, "_row")
        row[name] = value
        object.__setattr__(self, name, row[name].item())


class _Records(dict[Any, Any]):
    """A structured array, whose elements are unpacked when they are first read."""

    def __init__(self, array: NDArray[Any]) -> None:
        if array.ndim > 1 or any(array.dtype[name] == np.uint64 for name in array.dtype.names or ()):
            raise NotInterpretedError
        self._array = array

    def __len__(self) -> int:
        return len(self._array)

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def __setitem__(self, key: Any, value: Any) -> None:
        raise NotInterpretedError

    def __missing__(self, index: int) -> Any:
        if index < 0:
            return self[range(len(self))[index]]
        return self.setdefault(index, _Record(self._array[index]))


def _elements(array: NDArray[Any]) -> Any:
    return array if array.dtype == np.uint64 else memoryview(array)


def _view(value: Any, of_array: Callable[[NDArray[Any]], NDArray[Any]] = lambda array: array) -> Any:
    """Return a value as a kernel is to see it."""
    match value:
        case np.ndarray():
            array = of_array(value)
            return (
                _Records(array) if array.dtype.names else _Grid(array) if array.ndim > 1 else _elements(array)
            )
        case bytearray():
            return _view(np.frombuffer(value, np.uint8), of_array)
        case np.generic():
            return value if isinstance(value, np.uint64) else value.item()
        case tuple():
            return getattr(value, "_make", tuple)([_view(part, of_array) for part in value])
        case int() | float() | str() | bytes() | None:
            return value
    raise NotInterpretedError


def _unview(value: Any) -> Any:
    match value:
        case memoryview():
            return np.asarray(value)
        case np.generic():
            return value.item()
        case tuple():
            return getattr(value, "_make", tuple)(map(_unview, value))
        case int() | float() | np.ndarray() | None:
            return value
    raise NotInterpretedError


def _cast(kind: type[np.generic]) -> Callable[[Any], Any]:
    """Return what a kernel takes for one of NumPy's types of whole numbers. It also serves as a dtype."""
    least, most = np.iinfo(kind).min, np.iinfo(kind).max  # type: ignore[type-var]

    def cast(number: Any) -> Any:
        whole = int(number)
        if not least <= whole <= most:
            whole = (whole - least) % (most - least + 1) + least
        return np.uint64(whole) if kind is np.uint64 else whole

    vars(cast)["dtype"] = np.dtype(kind)
    return cast


def _making(make: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments: _view(make(*arguments))


# What a kernel may use of NumPy and still be interpreted. Numba takes `exp` and `log` from C, as `math` does.
_NUMPY = SimpleNamespace(
    float64=float,
    **{name: getattr(math, name) for name in ("inf", "nan", "sqrt", "exp", "log", "log1p", "isnan")},
    **{
        name: _making(getattr(np, name))
        for name in ("empty", "zeros", "full", "frombuffer", "reshape", "searchsorted")
    },
    **{name: _cast(getattr(np, name)) for name in np.__all__ if re.fullmatch(r"u?int(\d+|p)", name)},
)

_turn = Lock()  # Threads would only fight over the GIL.
_deadline = 0.0
_loops = 0


def _free_the_turn() -> None:
    global _turn
    _turn = Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_free_the_turn)


def _timed_range(*bounds: int) -> range:
    global _loops
    _loops += 1
    if not _loops % LOOPS_UNTIMED and time.thread_time() > _deadline:
        raise NotInterpretedError
    return range(*bounds)


def _greater(first: Any, second: Any) -> Any:
    return np.maximum(first, second) if isinstance(first, np.ndarray) else max(first, second)


@cache
def _rebound(function: FunctionType, vectors: bool = False) -> FunctionType:
    """Return the function with its globals as a kernel is to see them, and `max` fit for any `vectors`."""
    rounds_freely = OPTIONS[function].get("fastmath", set())
    if function.__closure__ or rounds_freely is True or not rounds_freely <= {"nnan", "ninf", "nsz"}:
        raise NotInterpretedError
    scope = globals_read(function)
    vectors |= any(callable(value) and value in INTRINSICS for value in scope.values())
    for name, value in scope.items():
        if value is np:
            scope[name] = _NUMPY
        elif callable(value) and (callee := getattr(value, "__wrapped__", value)) in OPTIONS:
            scope[name] = _rebound(callee, vectors)
        elif not (value is math or isinstance(value, type) or (callable(value) and value in INTRINSICS)):
            scope[name] = _view(value)
    scope |= {"range": _timed_range, "max": _greater if vectors else max}
    return FunctionType(function.__code__, scope, argdefs=function.__defaults__)


def _changes(before: NDArray[Any], after: NDArray[Any]) -> NDArray[np.bool_]:
    bits = before.dtype if before.dtype.names else f"u{before.itemsize}"
    return np.asarray(before.view(bits) != after.view(bits))


def interpret(kernel: FunctionType, arguments: tuple[Any, ...], seconds: float) -> Any:
    """Return what the compiled kernel would, and write what it would, if that takes about so long at most."""
    global _deadline
    copies: dict[int, tuple[NDArray[Any], NDArray[Any], NDArray[Any]]] = {}

    def copy(array: NDArray[Any]) -> NDArray[Any]:
        if id(array) not in copies:
            copies[id(array)] = array, (before := array.copy()), before.copy()
        return copies[id(array)][2]

    try:
        with _turn, np.errstate(all="ignore"):
            _deadline = time.thread_time() + seconds
            result = _unview(_rebound(kernel)(*_view(arguments, copy)))
    except Exception as error:  # Such as a division by zero, which compiled code takes in its stride.
        raise NotInterpretedError from error
    changed = [(array, after, _changes(before, after)) for array, before, after in copies.values()]
    written = [change for change in changed if change[2].any()]
    for array, _, _ in written:
        if any(other is not array and np.shares_memory(array, other) for other, _, _ in changed):
            raise NotInterpretedError  # A write to one copy should have shown in the other.
    for array, after, where in written:  # Other threads may be writing to the rest.
        np.copyto(array, after, where=where)
    return result
