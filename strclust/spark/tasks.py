"""Run Python on the executors, and bring back what it makes or raises."""

import gc
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

lazy import pyarrow as pa
lazy from pyspark import StorageLevel

from strclust.errors import StrclustError
from strclust.runtime.threads import limited_to

# Spark hands a task's exception over as text alone, so ours travels in an envelope.
_ENVELOPE = "strclust-error-"
_ARROW_TYPES = {"int": "int32", "long": "int64", "binary": "binary"}


def _as_batch(rows: Sequence[tuple[Any, ...]], schema: str) -> Any:
    columns = [column.split() for column in schema.split(",")]
    return pa.record_batch(
        {
            name: pa.array([row[at] for row in rows], _ARROW_TYPES[kind])
            for at, (name, kind) in enumerate(columns)
        }
    )


def from_rows(session: Any, rows: Sequence[tuple[Any, ...]], schema: str) -> Any:
    """Return a Spark frame of a few rows that the driver holds."""
    return session.createDataFrame(pa.Table.from_batches([_as_batch(rows, schema)]))


def in_tasks(
    frame: Any, work: Callable[[Iterator[Any]], Iterable[Any]], schema: Any, rows: bool = True
) -> Any:
    """Apply `work` to each partition's `rows`, or else Arrow batches. It may yield either too."""

    def task(batches: Iterator[Any]) -> Iterator[Any]:
        _settle_in()
        tuples = (row for batch in batches for row in zip(*batch.to_pydict().values(), strict=True))
        try:
            with limited_to(1):
                for made in work(tuples if rows else batches):
                    yield _as_batch([made], schema) if isinstance(made, tuple) else made
        except StrclustError as error:
            raise RuntimeError(_ENVELOPE + str(error).encode(errors="replace").hex()) from None

    return frame.mapInArrow(task, schema)


def stored(frame: Any) -> Any:
    """Work a frame out now and forget how, so that the plan of a long job stays short."""
    with _our_errors():
        if frame.sparkSession.conf.get("spark.checkpoint.dir", None):
            return frame.checkpoint()
        return frame.localCheckpoint(storageLevel=StorageLevel.DISK_ONLY)


def collected(frame: Any) -> list[tuple[Any, ...]]:
    with _our_errors():
        return [tuple(row) for row in frame.collect()]


@contextmanager
def _our_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if sealed := re.search(_ENVELOPE + "([0-9a-f]+)", str(error)):
            raise StrclustError(bytes.fromhex(sealed[1]).decode()) from None
        if lacking := re.search(r"ModuleNotFoundError: No module named '(\w+)", str(error)):
            raise StrclustError(
                f"The executors' Python lacks {lacking[1]}. Install strclust with its spark extra there, or "
                "set PYSPARK_PYTHON to a Python that has it before Spark starts."
            ) from None
        raise


@cache
def _settle_in() -> None:
    """Spark collects garbage after each task, and sifting the libraries takes longer than a small one."""
    gc.freeze()
