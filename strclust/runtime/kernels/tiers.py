"""Interpret a kernel until that has cost as much as compiling it would, and compile it then.

A short list is done before Numba could have started. A long one compiles all its kernels at once.
"""

import atexit
import os
import pickle
import time
from collections.abc import Callable
from contextlib import suppress
from types import FunctionType
from typing import Any

import numpy as np

from strclust.runtime import progress
from strclust.runtime.kernels.cache import Folder
from strclust.runtime.kernels.call_graph import CallGraph, call_graph
from strclust.runtime.kernels.interpreter import NotInterpretedError, interpret
lazy from strclust.runtime.kernels.compiler import dispatcher

COMPILING = "Compiling the fast code for this machine. This happens once, and takes some seconds."

# Rough costs, in seconds. They only decide when to compile, never a result.
TO_START_NUMBA = 1.3
TO_COMPILE_ANY, TO_COMPILE_A_BYTECODE = 0.1, 0.0006
ONE_CALL = 1 / 3  # of the cost of compiling: a call that takes longer will hardly be the last
BEFORE_LOADING = 0.25  # that a process may interpret code that is on disk, in the hope of needing no Numba
LARGE = 1_000_000  # elements in a call's arrays, that show a job to be worth compiling for

# A file may be unreadable or cut off, or name a class that an upgrade has removed. A disk may be full.
DAMAGE = (EOFError, pickle.UnpicklingError, AttributeError, ImportError)
CACHE_FAULTS = (OSError, *DAMAGE)


class Process:
    """What all kernels know of this process."""

    compiles_all = os.environ.get("STRCLUST_COMPILE") == "always"
    numba_started = False
    seconds_interpreted = 0.0


def elements(argument: Any) -> int:
    if isinstance(argument, tuple):
        return sum(map(elements, argument))
    return argument.size if isinstance(argument, np.ndarray) else 0


class Kernel:
    """`run` is the way in which the function is run just now."""

    graph: CallGraph
    folder: Folder | None

    def __init__(self, function: FunctionType, interpretable: bool) -> None:
        self.function, self.interpretable = function, interpretable
        self.run: Callable[..., Any] = self._run_first
        self._seconds_before = self._seconds = 0.0
        self._on_disk = False

    def _run_first(self, *arguments: Any) -> Any:
        self.graph = call_graph(self.function, arguments)
        name = f"{self.function.__module__}.{self.function.__name__}".removeprefix("strclust.")
        self.folder = Folder.find(name, self.graph.fingerprint)
        if self.folder:
            self._on_disk, self._seconds_before = self.folder.has_code(), self.folder.seconds_interpreted()
            atexit.register(self._note_interpreted)
        self.run = self._run_interpreted
        return self.run(*arguments)

    def _note_interpreted(self) -> None:
        if self.folder and self._seconds and not self._on_disk:
            self.folder.note_interpreted(self._seconds)
            self._seconds = 0.0

    def _allowance(self) -> float:
        """Return the seconds for which the next call may be interpreted."""
        if Process.compiles_all or not self.interpretable:
            return 0.0
        if self._on_disk:
            return 0.0 if Process.numba_started else BEFORE_LOADING - Process.seconds_interpreted
        compiling = TO_COMPILE_ANY + TO_COMPILE_A_BYTECODE * self.graph.bytecodes
        starting = 0.0 if Process.numba_started else TO_START_NUMBA
        return min(ONE_CALL * compiling, compiling + starting - self._seconds_before - self._seconds)

    def _run_interpreted(self, *arguments: Any) -> Any:
        Process.compiles_all |= elements(arguments) > LARGE
        if (allowance := self._allowance()) > 0:
            start = time.thread_time()
            try:
                with suppress(NotInterpretedError):
                    return interpret(self.function, arguments, allowance)
            finally:
                seconds = time.thread_time() - start
                self._seconds += seconds
                Process.seconds_interpreted += seconds
        return self.compiled()(*arguments)

    def compiled(self) -> Callable[..., Any]:
        """Run as machine code from now on."""
        if not self._on_disk:
            progress.note(COMPILING)
            if self.folder:
                self.folder.clear_old_versions()
        self.run = dispatcher(self.function, self.folder)
        Process.numba_started = True
        return self.run

    def recover(self, fault: Exception, arguments: tuple[Any, ...]) -> Any:
        """Make a call that the cache has stopped. Numba reads and writes it before the kernel begins."""
        if self.folder and isinstance(fault, DAMAGE):
            self.folder.clear()
        with suppress(*CACHE_FAULTS):
            return self.run(*arguments)  # Code that could not be saved is still in memory.
        self.run = dispatcher(self.function, None)
        return self.run(*arguments)
