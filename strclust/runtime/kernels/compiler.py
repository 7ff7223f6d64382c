"""Hand a kernel to Numba. Importing this module takes half a second, and its first call as much again."""

import os
from collections.abc import Callable
from functools import cache
from importlib import import_module
from threading import Lock
from types import FunctionType
from typing import Any

import numba
from numba.core import event
from numba.extending import overload

from strclust.errors import StrclustError
from strclust.runtime.forks import ADVICE
from strclust.runtime.kernels.cache import Folder
from strclust.runtime.kernels.call_graph import INTRINSICS, OPTIONS, globals_read, values_read

# Other libraries may be decorating their own functions just then, and must find what they expect.
_NUMBAS_LOCATORS = "UserProvidedCacheLocator,InTreeCacheLocator,UserWideCacheLocator,IPythonCacheLocator"

_lock = Lock()
_folders: dict[FunctionType, Folder | None] = {}


class Locator:
    """Numba asks this where to cache a function. Its own locators watch only the function's file."""

    @staticmethod
    def from_function(function: FunctionType, _file: str) -> Folder | None:
        return _folders.get(function)


def dispatcher(kernel: FunctionType, folder: Folder | None) -> Callable[..., Any]:
    """Return the kernel as Numba runs it: at its first call, it is loaded from `folder` or compiled."""
    with _lock:
        return _dispatcher(kernel, folder)


@cache
def _dispatcher(kernel: FunctionType, folder: Folder | None) -> Callable[..., Any]:
    linked, before = _linked(kernel), numba.config.CACHE_LOCATOR_CLASSES
    _folders[linked] = folder
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.Locator,{before or _NUMBAS_LOCATORS}"
    try:
        return numba.njit(nogil=True, cache=bool(folder), **OPTIONS[kernel])(linked)  # type: ignore[no-any-return]
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = before


@cache
def _register(subkernel: FunctionType) -> None:
    options, linked = dict(OPTIONS[subkernel]), _linked(subkernel)
    inline = options.pop("inline", "never")
    overload(subkernel, jit_options=options, inline=inline, strict=False)(lambda *_, **__: linked)


def _linked(function: FunctionType) -> FunctionType:
    """Return a copy of the function, all of whose calls Numba can compile."""
    scope = dict(function.__globals__)
    for name, value in globals_read(function).items():
        if isinstance(value, FunctionType) and value in INTRINSICS:
            scope[name] = getattr(import_module(f"{__package__}.{INTRINSICS[value]}"), value.__name__)
        elif callable(value) and getattr(value, "__wrapped__", None) in OPTIONS:
            scope[name] = _dispatcher(value.__wrapped__, None)
    for value in values_read(function):
        if isinstance(value, FunctionType) and value in OPTIONS:
            _register(value)
    return FunctionType(function.__code__, scope, None, function.__defaults__, function.__closure__)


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
