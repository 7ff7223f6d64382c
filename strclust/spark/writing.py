"""Write a result whole or not at all: executors write parts in a draft folder, which then takes its place."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import polars as pl

from strclust.engine.listing import Output
from strclust.engine.shards import Frame
from strclust.errors import StrclustError
from strclust.runtime import progress
from strclust.tables import atomic_write, check_format, check_outputs, write
from strclust.tables.atomic import AnyPath
from strclust.tables.formats import WRITTEN, Format
from strclust.tables.writing import packed

DONE = "_SUCCESS"  # as Spark marks a finished folder


def is_folder(path: AnyPath | None) -> bool:
    """Say whether an output is meant to be a folder of parts."""
    if path is None or path == "-":
        return False
    target = Path(path).expanduser()
    return os.fspath(path).endswith(os.sep) or target.is_dir() or not (target.suffix or target.exists())


def check_targets(outputs: Iterable[AnyPath | None], inputs: Iterable[AnyPath | None]) -> None:
    """Refuse, before any work, what cannot be written, and folders that hold more than an earlier result."""
    named, sources = [path for path in outputs if path and path != "-"], [path for path in inputs if path]
    check_outputs([path for path in named if not is_folder(path)], sources)
    resolved = [Path(path).expanduser().resolve() for path in (*named, *sources)]
    for path, target in zip(named, resolved, strict=False):
        if check_format(path) == ".xlsx":
            raise StrclustError(
                f"--spark writes CSV or Parquet, not {path}. End the name in .csv or .parquet."
            )
        if sum(target.is_relative_to(other) or other.is_relative_to(target) for other in resolved) > 1:
            raise StrclustError(f"{path} overlaps an input or another output. Choose another name.")
        if is_folder(path):
            if not target.parent.is_dir():
                raise StrclustError(
                    f"Cannot write {path}: there is no folder {target.parent}. Create it first."
                )
            held = [part.name for part in target.iterdir()] if target.is_dir() else []
            if target.is_file() or not all(name.startswith(("part-", DONE)) for name in held):
                raise StrclustError(
                    f"{path} holds other files than the parts of a result. Name a new folder."
                )


def write_output(session: Any, output: Output, path: AnyPath | None) -> None:
    """Write one file, or a folder of parts; with no path or `-`, to standard output."""
    table_of, target = output.table_of, None if path in (None, "-") else Path(path or "").expanduser()
    with progress.task(f"Writing {path or 'the result'}"), _draft(session, target) as draft:
        empty = output.rows.first_shard(lambda frame: table_of(frame.clear()))
        suffix = check_format(target) if target else ""
        if is_folder(path) and suffix not in (".csv", ".tsv", ".parquet", ".arrow", ".jsonl"):
            suffix = ".csv" if empty.source.dialect else ".parquet"

        def write_part(shard: int, frame: Frame) -> Path:
            write(table_of(frame), part := draft / f"part-{shard:05}{suffix}")
            return part

        parts = output.rows.gather_numbered(write_part)
        if target and is_folder(path):
            _put_in_place(draft, parts, target.resolve())
            return
        with atomic_write(target) if target else nullcontext(sys.stdout.buffer) as file:
            if suffix == ".parquet":
                pl.scan_parquet(parts, glob=False).sink_parquet(file)
            elif WRITTEN.get(suffix) == Format.ARROW:
                pl.scan_ipc(parts, glob=False).sink_ipc(file, compat_level=pl.CompatLevel.oldest())
            else:
                write(empty, header := draft / f"header{suffix}")
                with packed(file, target or "") as text:
                    _join(header.read_bytes(), parts, text)


@contextmanager
def _draft(session: Any, target: Path | None) -> Iterator[Path]:
    is_file = target is not None and (target.is_file() or target.is_dir() or not target.exists())
    if not is_file and not session.conf.get("spark.master", "").startswith("local"):
        raise StrclustError("On a cluster, name with -o a file or folder that the executors can write.")
    folder = target.resolve().parent if target and is_file else Path(tempfile.gettempdir())
    (draft := folder / f".strclust.{os.urandom(4).hex()}.tmp").mkdir(0o777 if is_file else 0o700)
    try:
        yield draft
    finally:
        if draft.exists():  # Renamed first, so that a task which is still running cannot add to it.
            shutil.rmtree(draft.rename(draft.with_suffix(".gone")), ignore_errors=True)


def _join(header: bytes, parts: Sequence[Path], file: Any) -> None:
    file.write(header)
    for part in parts:
        with part.open("rb") as rows:
            if rows.read(len(header)) != header:
                raise StrclustError("The input's encoding lacks some of the result's letters. Write Parquet.")
            shutil.copyfileobj(rows, file)
        part.unlink()


def _put_in_place(draft: Path, parts: Sequence[Path], target: Path) -> None:
    finished = draft / "finished"  # The draft may also hold what a failed attempt left.
    finished.mkdir()
    for part in parts:
        part.rename(finished / part.name)
    (finished / DONE).touch()
    if target.exists():
        target.rename(draft / "earlier")
    finished.rename(target)
