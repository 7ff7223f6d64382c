"""Write a file whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from strclust.errors import StrclustError

AnyPath = str | os.PathLike[str]


@contextmanager
def atomic_write(path: AnyPath) -> Iterator[BinaryIO]:
    """Yield a binary file that takes the place of `path` only when the block ends well."""
    target = Path(path).expanduser()
    draft = None
    try:
        if not _is_stream(target):
            target = target.resolve()
            draft = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.tmp")
        with draft.open("xb") if draft else target.open("wb") as file:
            if draft and target.exists():
                shutil.copymode(target, draft)
            yield file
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
    """Refuse, before any work, outputs that cannot be written or that would replace an input."""
    taken = [(Path(path).expanduser(), "an input") for path in inputs if path and path != "-"]
    for output in outputs:
        if not output or output == "-" or _is_stream(path := Path(output).expanduser()):
            continue
        for other, role in taken:
            if path.resolve() == other.resolve() or (
                path.exists() and other.exists() and path.samefile(other)
            ):
                raise StrclustError(
                    f"{output} is also {role}, and would be overwritten. Choose another name."
                )
        folder = path.resolve().parent
        if path.is_dir():
            raise StrclustError(f"{output} is a folder. Name a file in it, such as {path / 'result.csv'}.")
        if not folder.is_dir():
            raise StrclustError(f"Cannot write {output}: there is no folder {path.parent}. Create it first.")
        if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
            raise StrclustError(
                f"Cannot write {output}: it or its folder is read-only. Choose another place."
            )
        taken.append((path, "another output"))


def _is_stream(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo() or str(path).startswith(("/dev/std", "/dev/fd/"))


def _unwritable(path: AnyPath, error: OSError) -> StrclustError:
    advice = "Close it if it is open in another program." if isinstance(error, PermissionError) else ""
    return StrclustError(
        f"Cannot write {path}: {error.strerror or error}. {advice or 'It is left as it was.'}"
    )
