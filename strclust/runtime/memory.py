"""Refuse work that cannot fit in memory before it starts, and hand back what is no longer used."""

import ctypes
import sys
from contextlib import suppress

lazy import psutil

from strclust.errors import StrclustError
from strclust.runtime import quotas

ALWAYS_FITS = 1 << 27  # bytes; asking the system would cost small jobs more than their work


def available() -> int:
    """Return the bytes that this process can still take."""
    return int(min(psutil.virtual_memory().available, quotas.free_memory()))


def require(size: float, what: str, advice: str) -> None:
    """Raise unless `size` more bytes are free, saying `what` needs them and giving `advice`."""
    if size > ALWAYS_FITS and size > (free := available()):
        raise StrclustError(
            f"{what} needs about {size / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free. {advice}"
        )


def release() -> None:
    """Hand back what finished threads have freed. glibc keeps it for them, out of polars' reach."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # Other C libraries keep nothing back.
            ctypes.CDLL(None).malloc_trim(0)
