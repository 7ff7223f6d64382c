"""Keep every other strclust from changing a file between our reading and our writing."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

lazy import filelock

from strclust.errors import StrclustError
from strclust.tables.atomic import AnyPath, as_path

PATIENCE = 600  # seconds to wait for another writer, which may be adding to a large index


@contextmanager
def locked(path: AnyPath) -> Iterator[None]:
    """Hold the lock on a file. A thread that holds it may take it again."""
    target = as_path(path).resolve()
    lock = filelock.FileLock(target.with_name(f".{target.name}.lock"), timeout=PATIENCE, is_singleton=True)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise StrclustError(
            f"Another strclust is still writing {path}. Try again when it has ended."
        ) from None
    except OSError as error:
        raise StrclustError(f"Cannot write {path}: {error.strerror}. It is left as it was.") from None
    try:
        yield
    finally:
        if lock.lock_counter == 1:
            with suppress(OSError):  # Whoever waits for the lock notices, and takes a new one.
                Path(lock.lock_file).unlink()
        lock.release()
