"""Write a file whole or not at all."""

import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from strclust.errors import StrclustError

AnyPath = str | os.PathLike[str]


@contextmanager
def atomic_write(path: AnyPath) -> Iterator[BinaryIO]:
    """Yield a binary file that takes the place of `path` only when the block ends well."""
    target = as_path(path)
    draft = None
    try:
        if not _is_stream(target):
            target = target.resolve()
            draft = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.tmp")
        with draft.open("xb") if draft else target.open("wb") as file:
            if draft and target.exists():
                shutil.copymode(target, draft)
            yield file
            if draft:  # A full disk may not show until the bytes leave the cache.
                file.flush()
                os.fsync(file.fileno())
        if draft:
            draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _unwritable(path, error) from None
    finally:
        if draft:
            with suppress(OSError):
                draft.unlink()


def check_outputs(outputs: Iterable[AnyPath | None], inputs: Iterable[AnyPath | None] = ()) -> None:
    """Refuse outputs that cannot be written, or that are an input under any name. A review file is an input.

    `-` stands for the file, if any, that the shell has put on standard input or output.
    """
    taken = [(_identity(path, sys.stdin), "an input") for path in inputs if path]
    for output in outputs:
        if output is None or output == "":
            continue
        identity = _identity(output, sys.stdout)
        if identity and (role := next((role for other, role in taken if other == identity), None)):
            name = "Standard output" if output == "-" else output
            raise StrclustError(f"{name} is also {role}, and would be overwritten. Choose another name.")
        taken.append((identity, "another output"))
        if output == "-" or _is_stream(path := as_path(output)):
            continue
        folder = path.resolve().parent
        if path.is_dir():
            raise StrclustError(f"{output} is a folder. Name a file in it, such as {path / 'result.csv'}.")
        if not folder.is_dir():
            raise StrclustError(f"Cannot write {output}: there is no folder {path.parent}. Create it first.")
        if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
            raise StrclustError(
                f"Cannot write {output}: it or its folder is read-only. Choose another place."
            )


def as_path(path: Any) -> Path:
    """Return the path that the user names."""
    if not isinstance(path, str | os.PathLike) or "\0" in os.fsdecode(path):
        raise StrclustError(f"A file is named by a string or a Path, not by {path!r:.60}.")
    return Path(os.path.expanduser(os.fsdecode(path)))  # noqa: PTH111 (Path raises on "~list.csv")


def _identity(path: AnyPath, standard: Any) -> object:
    """Return what all the names of one file share, or None for a pipe or a terminal, which holds no data."""
    try:
        found = os.fstat(standard.fileno()) if path == "-" else as_path(path).stat()
    except StrclustError:
        raise
    except OSError, ValueError, AttributeError:
        return None if path == "-" else os.path.normcase(as_path(path).resolve())
    return (found.st_dev, found.st_ino or path) if stat.S_ISREG(found.st_mode) else None


def _is_stream(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo() or str(path).startswith(("/dev/std", "/dev/fd/"))


def _unwritable(path: AnyPath, error: OSError) -> StrclustError:
    advice = "Close it if it is open in another program." if isinstance(error, PermissionError) else ""
    return StrclustError(
        f"Cannot write {path}: {error.strerror or error}. {advice or 'It is left as it was.'}"
    )
