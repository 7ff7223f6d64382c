"""A forked child has its parent's pools of threads, but not the threads, and would wait on them for ever."""

import os
import re
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from strclust.errors import StrclustError

ADVICE = 'Start it by multiprocessing\'s "spawn" or "forkserver" method, or fork before any work is done.'
_THREADS = Path("/proc/self/task")
_FORKED_WITHOUT_EXEC = 0x40  # among Linux's flags of a process
_IMPORTED_BY = os.getpid()


def is_forked() -> bool:
    """Say whether this process began as a copy of another."""
    with suppress(OSError):  # Linux also knows of a fork that came before this module's import.
        flags = Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()[6]
        if int(flags) & _FORKED_WITHOUT_EXEC:
            return True
    return os.getpid() != _IMPORTED_BY


def check_polars() -> None:
    """Raise if polars would hang in this process. Whatever a user calls to work on tables asks first."""
    if "polars" in sys.modules and not _polars_works(os.getpid()):
        raise StrclustError(
            f"This process was forked from one that had used polars, which would hang in it. {ADVICE}"
        )


@cache
def _polars_works(_process: int) -> bool:
    if not is_forked():
        return True
    if not _THREADS.exists():
        return False
    before = set(_THREADS.iterdir())
    sys.modules["polars"].thread_pool_size()  # This starts the pool, unless polars believes that it runs.
    return bool(set(_THREADS.iterdir()) - before) or any(map(_is_in_pool, before))


def _is_in_pool(thread: Path) -> bool:
    with suppress(OSError):  # It has just ended.
        return bool(re.match(rb"polars-\d", (thread / "comm").read_bytes()))
    return False
