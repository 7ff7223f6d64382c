"""A disk cache for kernels that notices edits in other files, and needs no writable folder."""

import hashlib
import pickle
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile, NullCache
from numba.core.runtime import rtsys

from strclust.runtime import progress

# A file may be cut off by a full disk, or name a class that an upgrade has since removed.
_UNREADABLE = (EOFError, pickle.UnpicklingError, AttributeError, ImportError)
COMPILING = "Compiling the fast code for this machine. This happens once, and takes some seconds."


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)


def _named(names: tuple[str, ...], scope: dict[str, Any]) -> list[Any]:
    """Return what these names may mean, alone or after the name of one of our modules."""
    found = [scope.get(name) for name in names]
    modules = [
        value for value in found if isinstance(value, ModuleType) and value.__name__.startswith("strclust")
    ]
    return found + [vars(module).get(name) for module in modules for name in names]


def fingerprint(function: FunctionType) -> str:
    """Digest a kernel's code with that of every function and constant that is compiled into it."""
    digest, pending, seen = hashlib.sha256(), [function], {function}
    ours = ("strclust", function.__module__)
    while pending:
        current = pending.pop()
        digest.update(repr((current.__module__, current.__defaults__)).encode())
        values = []
        for code in _with_nested(current.__code__):
            # A code object's repr holds its address, which differs in every process.
            constants = [value for value in code.co_consts if not isinstance(value, CodeType)]
            digest.update(code.co_code + repr((constants, code.co_names)).encode())
            values += _named(code.co_names, current.__globals__)
        for value in values + [cell.cell_contents for cell in current.__closure__ or ()]:
            value = getattr(value, "py_func", getattr(value, "_defn", value))  # kernels and intrinsics
            if isinstance(value, FunctionType) and value.__module__.startswith(ours):
                if value not in seen:
                    seen.add(value)
                    pending.append(value)
            elif isinstance(value, np.ndarray):
                digest.update(value.tobytes())
            elif isinstance(value, int | float | str | bytes | tuple | np.generic):
                digest.update(repr(value).encode())
    return digest.hexdigest()


class KernelCache(NullCache):  # type: ignore[misc]
    """Numba's own cache watches only the kernel's file, and raises where it cannot write."""

    def __init__(self, function: FunctionType) -> None:
        self._function = function

    @cached_property
    def _disk(self) -> Any:
        try:
            disk = FunctionCache(self._function)
        except RuntimeError:  # No folder is writable: compile in each process.
            return None
        stamp = fingerprint(self._function)
        disk._cache_file = IndexDataCacheFile(disk.cache_path, disk._impl.filename_base, stamp)
        return disk

    def load_overload(self, signature: Any, context: Any) -> Any:
        # The public method first loads the whole compiler, which finished code does not need.
        rtsys.initialize(context)
        with suppress(OSError, *_UNREADABLE):
            if self._disk and (loaded := self._disk._load_overload(signature, context)):
                return loaded
        progress.note(COMPILING)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self._disk:
            with suppress(OSError):
                try:
                    self._disk.save_overload(signature, compiled)
                except _UNREADABLE:
                    self._disk.flush()
                    self._disk.save_overload(signature, compiled)
