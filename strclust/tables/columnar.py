"""Read Parquet and Arrow, with their types."""

import io
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import polars as pl

from strclust.errors import StrclustError

_LAST_NANOSECOND = 2**63 - 1  # in 2262; polars gives it for any of Spark's timestamps that it cannot hold
_ANY_ZONE = "POLARS_IGNORE_TIMEZONE_PARSE_ERROR"
_DAMAGED = "{} is a damaged {} file, or has a type that is not known"
_IMPORTING = threading.RLock()


def read_parquet(source: bytes | os.PathLike[str], name: str, rows: slice = slice(None)) -> pl.DataFrame:
    """Read these `rows` of a Parquet file."""

    def read(schema: dict[str, Any] | None = None) -> pl.DataFrame:
        file = source if isinstance(source, bytes) else os.fspath(source)
        return pl.scan_parquet(file, glob=False, schema=schema)[rows].collect()

    with importing(_DAMAGED.format(name, "Parquet")):
        frame = read()
        if wider := {cells.name: _in_microseconds(cells.dtype) for cells in frame if _overflows(cells)}:
            frame = read(dict(frame.schema) | wider)
        return with_known_zones(frame)


def parquet_rows(path: os.PathLike[str], name: str) -> int:
    """Count the rows of a Parquet file without reading them."""
    with importing(_DAMAGED.format(name, "Parquet")):
        return int(pl.scan_parquet(os.fspath(path), glob=False).select(pl.len()).collect().item())


def read_arrow(data: bytes, name: str) -> pl.DataFrame:
    """Read an Arrow file or stream."""
    with importing(_DAMAGED.format(name, "Arrow")):
        read = pl.read_ipc if data.startswith(b"ARROW1") else pl.read_ipc_stream
        return with_known_zones(read(io.BytesIO(data)))


@contextmanager
def importing(complaint: str) -> Iterator[None]:
    """Let polars take in a time zone such as `+05:30`, at which it panics, and reword its other errors."""
    with _IMPORTING:
        ours = _ANY_ZONE not in os.environ
        os.environ.setdefault(_ANY_ZONE, "1")
        try:
            yield
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            reason = str(error).partition("\n")[0].partition(". Hint")[0]
            raise StrclustError(f"{complaint} ({reason}).") from None
        finally:
            if ours:
                del os.environ[_ANY_ZONE]


def with_known_zones(frame: pl.DataFrame) -> pl.DataFrame:
    """Give the same moments in UTC where a column's time zone is a bare offset."""
    return frame.with_columns(
        cells.to_physical().cast(pl.Datetime(dtype.time_unit, "UTC"))
        for cells in frame
        if isinstance(dtype := cells.dtype, pl.Datetime) and (dtype.time_zone or "").startswith(("+", "-"))
    )


def _overflows(cells: pl.Series) -> bool:
    if isinstance(cells.dtype, pl.Struct):
        return any(map(_overflows, cells.struct.unnest()))
    if isinstance(cells.dtype, pl.List):
        return _in_microseconds(cells.dtype) != cells.dtype and _overflows(cells.explode())
    return cells.dtype == pl.Datetime("ns") and cells.to_physical().max() == _LAST_NANOSECOND


def _in_microseconds(dtype: Any) -> Any:
    if isinstance(dtype, pl.Struct):
        return pl.Struct({field.name: _in_microseconds(field.dtype) for field in dtype.fields})
    if isinstance(dtype, pl.List):
        return pl.List(_in_microseconds(dtype.inner))
    return pl.Datetime("us") if dtype == pl.Datetime("ns") else dtype
