"""Hand a kernel to Numba. Importing this module takes half a second, and its first call as much again."""

import os
from collections.abc import Callable
from threading import Lock
from types import FunctionType
from typing import Any

import numba
from numba.core import event
from numba.extending import overload

from strclust.errors import StrclustError
from strclust.runtime.forks import ADVICE
from strclust.runtime.kernels.cache import Folder
from strclust.runtime.kernels.call_graph import OPTIONS, CallGraph

# Other libraries may be decorating their own functions just then, and must find what they expect.
_NUMBAS_LOCATORS = "UserProvidedCacheLocator,InTreeCacheLocator,UserWideCacheLocator,IPythonCacheLocator"

_lock = Lock()
_registered: set[FunctionType] = set()
_folders: dict[FunctionType, Folder | None] = {}
_dispatchers: dict[tuple[FunctionType, bool], Callable[..., Any]] = {}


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
        if (key := (kernel, bool(folder))) not in _dispatchers:
            _dispatchers[key] = _decorated(kernel, folder)
    return _dispatchers[key]


def _decorated(kernel: FunctionType, folder: Folder | None) -> Any:
    _folders[kernel], before = folder, numba.config.CACHE_LOCATOR_CLASSES
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.Locator,{before or _NUMBAS_LOCATORS}"
    try:
        return numba.njit(nogil=True, cache=bool(folder), **OPTIONS[kernel])(kernel)
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = before


class _ForkGuard(event.Listener):  # type: ignore[misc]
    """Refuses to wait for Numba's lock, if a thread of the parent held it when this process was forked."""

    def __init__(self) -> None:
        self._waiting: list[int] = []  # the process of each thread that holds the lock or waits for it

    def on_start(self, _event: object) -> None:
        if set(self._waiting) - {os.getpid()}:
            raise StrclustError(f"This process was forked while its parent was compiling. {ADVICE}")
        self._waiting.append(os.getpid())

    def on_end(self, _event: object) -> None:
        del self._waiting[-1:]


event.register("numba:compiler_lock", _ForkGuard())
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)
