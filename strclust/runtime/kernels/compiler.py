"""Hand a kernel to Numba. Importing this module takes half a second, and its first call as much again."""

from collections.abc import Callable
from threading import Lock
from types import FunctionType
from typing import Any

import numba
from numba.extending import overload

from strclust.runtime.kernels.cache import Folder
from strclust.runtime.kernels.call_graph import OPTIONS, CallGraph

# Other libraries may be decorating their own functions just then, and must find what they expect.
_NUMBAS_LOCATORS = "UserProvidedCacheLocator,InTreeCacheLocator,UserWideCacheLocator,IPythonCacheLocator"

_lock = Lock()
_registered: set[FunctionType] = set()
_folders: dict[FunctionType, Folder] = {}


class Locator:
    """Numba asks this where to cache a function. Its own locators watch only the function's file."""

    @staticmethod
    def from_function(function: FunctionType, _file: str) -> Folder | None:
        return _folders.get(function)


def _register(function: FunctionType) -> None:
    options = dict(OPTIONS[function])
    inline = options.pop("inline", "never")
    called_as = function.__dict__.get("called_as", function)
    overload(called_as, jit_options=options, inline=inline, strict=False)(lambda *_, **__: function)


def dispatcher(graph: CallGraph, folder: Folder | None) -> Callable[..., Any]:
    """Return the kernel as Numba runs it: at its first call, it is loaded from `folder` or compiled."""
    kernel, *callees = graph.functions
    with _lock:
        for callee in set(callees) - _registered:
            _register(callee)
            _registered.add(callee)
        before = numba.config.CACHE_LOCATOR_CLASSES
        if folder:
            _folders[kernel] = folder
        numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.Locator,{before or _NUMBAS_LOCATORS}"
        try:
            compiled: Callable[..., Any] = numba.njit(nogil=True, cache=bool(folder), **OPTIONS[kernel])(
                kernel
            )
        finally:
            numba.config.CACHE_LOCATOR_CLASSES = before
    return compiled
