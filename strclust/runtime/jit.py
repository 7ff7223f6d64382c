"""The decorators through which all code reaches Numba."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, overload

import numpy as np

from strclust.runtime.kernels.call_graph import INTRINSICS, OPTIONS
from strclust.runtime.kernels.tiers import CACHE_FAULTS, Kernel
from strclust.runtime.threads import both

MANY_ROWS = 5_000  # that no job gets through without Numba


@overload
def subkernel[Function: Callable[..., Any]](function: Function, /) -> Function: ...
@overload
def subkernel[Function: Callable[..., Any]](**options: Any) -> Callable[[Function], Function]: ...
def subkernel(function: Any = None, /, *, allocates: bool = False, **options: Any) -> Any:
    """Let kernels call a function. From Python it runs as Python.

    Unless it `allocates` arrays, it keeps no reference counts, which threads would fight over.
    """
    if function is None:
        return partial(subkernel, allocates=allocates, **options)
    OPTIONS[function] = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": allocates, **options}
    return function


@overload
def kernel[Function: Callable[..., Any]](function: Function, /) -> Function: ...
@overload
def kernel[Function: Callable[..., Any]](**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, *, interpretable: bool = True, **options: Any) -> Any:
    """Make a loop over arrays fast. Python calls it, with positional arguments.

    It is interpreted while its work is small, and then compiled: it releases the GIL, and is cached on disk.
    It is not `interpretable` if its result needs int64 to overflow, or two float32s to give a float32.
    """
    if function is None:
        return partial(kernel, interpretable=interpretable, **options)
    state = Kernel(subkernel(**options)(function), interpretable)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        try:
            return state.run(*arguments)
        except CACHE_FAULTS as fault:
            return state.recover(fault, arguments)

    vars(call)["kernel"] = state
    return call


def intrinsic[Function: Callable[..., Any]](builder: str) -> Callable[[Function], Function]:
    """Mark a function whose machine code the module `builder`, in `kernels/`, writes by hand."""

    def mark(function: Function) -> Function:
        INTRINSICS[function] = builder
        return function

    return mark


@kernel(interpretable=False)
def _nothing(_array: Any) -> None:
    return


def while_numba_starts[Result](work: Callable[[], Result], rows: int = 0) -> Result:
    """Return the result of work that needs no kernel. For a job of many rows, start Numba meanwhile."""
    return work() if rows < MANY_ROWS else both(work, lambda: _nothing(np.empty(0)))[0]
