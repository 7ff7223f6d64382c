"""The two decorators through which all code reaches Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast, overload

import numba
import numpy as np
from numba.extending import register_jitable

from strclust.runtime.cache import KernelCache
from strclust.runtime.threads import both

Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])


@overload
def kernel[Function: Callable[..., Any]](function: Function, /) -> Function: ...
@overload
def kernel(**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, *, allocates: bool = False, **options: Any) -> Any:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk.

    Unless it `allocates` arrays, it keeps no reference counts, which threads would fight over.
    """

    def compile_lazily(function: Any) -> Any:
        compiled = numba.njit(
            nogil=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=allocates, **options
        )(function)
        compiled._cache = KernelCache(function)
        return compiled

    return compile_lazily(function) if function else compile_lazily


@overload
def subkernel[Function: Callable[..., Any]](function: Function, /) -> Function: ...
@overload
def subkernel(**options: Any) -> Callable[[Function], Function]: ...
def subkernel(function: Any = None, /, *, allocates: bool = False, **options: Any) -> Any:
    """Let kernels call a function. It compiles faster than a kernel, and from Python runs as Python."""
    register = register_jitable(error_model="numpy", no_cfunc_wrapper=True, _nrt=allocates, **options)
    return cast(Any, register(function) if function else register)


@kernel
def _nothing(_array: Any) -> None:
    return


def while_numba_starts[Result](work: Callable[[], Result]) -> Result:
    """Return the result of work that needs no kernel. Numba's slow first call would hold up all threads."""
    return both(work, lambda: _nothing(np.empty(0)))[0]
