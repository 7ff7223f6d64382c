"""Take the user's frame or list in, and give a result of the same type back."""

import os
from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from itertools import chain, compress, repeat
from operator import is_
from typing import Any

import numpy as np
import polars as pl

from strclust.errors import StrclustError
from strclust.tables.columnar import importing, with_known_zones
from strclust.tables.source import Source
from strclust.tables.table import Column, Table, distinct_names
from strclust.tables.text import SHEET_CELL, as_text, objects_as_text, unpacked

_ABSENT = object()  # a key that one dict of a list lacks


def is_spark_frame(data: Any) -> bool:
    """Say whether a table is a Spark frame, without importing Spark."""
    return hasattr(type(data), "mapInArrow")


def is_frame(data: Any) -> bool:
    """Say whether something is a whole table of some library's, and not one row of values."""
    return hasattr(type(data), "__arrow_c_stream__") or isinstance(data, pl.LazyFrame)


def from_frame(data: Any, name: str) -> Table:
    """Read a frame, a series, an Arrow stream, a dict of columns, or a list of dicts, rows or strings."""
    if isinstance(data, pl.DataFrame | pl.LazyFrame | pl.Series):
        with importing(f"The query of {name} failed"):
            frame = (
                data.to_frame(data.name or "value") if isinstance(data, pl.Series) else data.lazy().collect()
            )
        return Table.of(frame, Source(name, native=data))
    if isinstance(data, Mapping):
        for header, values in data.items():
            if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
                raise StrclustError(
                    f'Column "{header}" of {name} is of type {type(values).__name__}, not a list. '
                    "Give a dict of lists, or a list of dicts."
                )
        columns = [_from_objects(header, list(values)) for header, values in data.items()]
        if len({len(column.cells) for column in columns}) > 1:
            raise StrclustError(f"The columns of {name} differ in length.")
        return Table(tuple(columns), Source(name, native={}))
    if isinstance(data, list | tuple) or (isinstance(data, np.ndarray) and data.ndim):
        return Table(tuple(_from_list(list(data), name)), Source(name, native=[]))

    import narwhals as nw

    is_wrapped = nw.dependencies.is_into_dataframe(data) or nw.dependencies.is_into_series(data)
    if is_frame(data) and not is_wrapped:
        with importing(f"Cannot read {name}"):
            stream = pl.Series(data)
            frame = stream.struct.unnest() if stream.dtype == pl.Struct else stream.to_frame("value")
            return Table.of(with_known_zones(frame), Source(name, native=data))
    if nw.dependencies.is_pandas_like_series(data):
        data = data.to_frame("value" if data.name is None else data.name)
    if nw.dependencies.is_pandas_like_dataframe(data):  # Its headers may repeat, and need not be text.
        headers, frame = list(data.columns), data.set_axis(distinct_names(data.columns), axis=1)
    else:
        headers, frame = None, data
    wrapped = nw.from_native(frame, eager_only=True, allow_series=True, pass_through=True)
    if isinstance(wrapped, nw.Series):
        wrapped = wrapped.alias("value").to_frame()
    if not isinstance(wrapped, nw.DataFrame):
        raise StrclustError(
            f"A table cannot be of type {type(data).__name__}. Give a path, a frame of pandas, polars, Arrow "
            "or DuckDB, a list of dicts or a list of strings."
        )
    pairs = zip(headers or wrapped.columns, wrapped.iter_columns(), strict=True)
    columns = [Column(header, _to_polars(series), series) for header, series in pairs]
    return Table(tuple(columns), Source(name, native=wrapped))


def _to_polars(series: Any) -> pl.Series:
    import narwhals as nw

    # Through Arrow, dicts would be padded to the same keys, and a pandas month would be a number.
    if not (series.implementation.is_pandas_like() and series.dtype in (nw.Object, nw.Unknown)):
        with suppress(ImportError, TypeError, ValueError, OverflowError, NotImplementedError), importing(""):
            return with_known_zones(series.to_polars().to_frame()).to_series()
    return objects_as_text(series.to_list())


def _from_list(rows: list[Any], name: str) -> list[Column]:
    types = set(map(type, rows))
    if any(issubclass(kind, os.PathLike) for kind in types) or any(
        map(is_frame, {type(r): r for r in rows}.values())
    ):
        raise StrclustError(f"{name} mixes tables with other values. List only frames and names of files.")
    if types and all(issubclass(kind, Mapping) for kind in types):
        headers = dict.fromkeys(chain.from_iterable(rows))
        return [_from_objects(header, [row.get(header, _ABSENT) for row in rows]) for header in headers]
    if types and all(issubclass(kind, list | tuple | np.ndarray) for kind in types):
        headers = getattr(rows[0], "_fields", None) or {}
        return [
            _from_objects(
                list(headers)[at] if at < len(headers) else f"column_{at + 1}",
                [row[at] if at < len(row) else _ABSENT for row in rows],
            )
            for at in range(max(map(len, rows)))
        ]
    if any(issubclass(kind, Mapping | list | tuple) for kind in types):
        raise StrclustError(f"{name} mixes records and single values. Make every item a dict, or a string.")
    return [_from_objects("value", rows)]


def _from_objects(header: Any, values: Sequence[Any]) -> Column:
    try:
        cells = pl.Series(values, dtype=pl.String) if set(map(type, values)) <= {str, type(None)} else None
    except UnicodeError:
        cells = None
    if cells is None:
        cells = objects_as_text(None if value is _ABSENT else value for value in values)
    return Column(header, cells, np.fromiter(values, object, len(values)))


def restore(table: Table, same_rows: bool = True) -> Any:
    """Return `table` in the type that its source had; a file gives a polars frame.

    If it still has the `same_rows` as its source, a pandas frame keeps its index.
    """
    native = table.source.native
    headers = [column.header for column in table.columns]
    keys = headers if len(set(headers)) == len(headers) else table.names
    if isinstance(native, list | dict):
        columns = [
            column.native.tolist() if isinstance(column.native, np.ndarray) else typed(column).to_list()
            for column in table.columns
        ]
        if isinstance(native, dict):
            return dict(zip(keys, columns, strict=True))
        records: list[dict[Any, Any]] = list(map(dict, map(zip, repeat(keys), zip(*columns, strict=True))))
        for key, values in zip(keys, columns, strict=True):
            for record in compress(records, map(is_, values, repeat(_ABSENT))):
                del record[key]
        return records
    if native is None or isinstance(native, pl.DataFrame | pl.LazyFrame | pl.Series):
        frame = to_polars(table)
        return frame.lazy() if isinstance(native, pl.LazyFrame) else frame

    import narwhals as nw

    if not isinstance(native, nw.DataFrame):
        return _like_stream(to_polars(table), native)
    backend, series = native.implementation, {}
    for name, column in zip(table.names, table.columns, strict=True):
        if getattr(column.native, "implementation", None) is backend:
            series[name] = nw.maybe_reset_index(column.native)
        else:
            cells = typed(column)
            if backend.is_pyarrow():
                series[name] = nw.from_native(cells.to_frame(name).to_arrow())[name]
            elif backend.is_pandas_like() and cells.dtype.is_integer() and cells.has_nulls():  # Not floats.
                gapped = backend.to_native_namespace().Series(cells.to_list(), dtype="Int64", name=name)
                series[name] = nw.from_native(gapped, series_only=True)
            else:
                values = cells.to_numpy() if cells.dtype.is_numeric() else cells.to_list()
                series[name] = nw.new_series(name, values, backend=backend)
    if not backend.is_pandas_like():
        return nw.from_dict(series, backend=backend).to_native()
    result = backend.to_native_namespace().concat([part.to_native() for part in series.values()], axis=1)
    result = result.set_axis(headers, axis=1)
    return result.set_axis(native.to_native().index) if same_rows and not table.source.parts else result


def _like_stream(strclust_result: pl.DataFrame, stream: Any) -> Any:
    """Return a relation on the user's connection for DuckDB, a table for pyarrow, or else a polars frame."""
    import narwhals as nw

    if nw.dependencies.is_duckdb_relation(stream):  # DuckDB finds the frame by its name in this function.
        return stream.query("strclust_input", "select * from strclust_result")
    return strclust_result.to_arrow() if type(stream).__module__.startswith("pyarrow") else strclust_result


def to_polars(table: Table) -> pl.DataFrame:
    """Return a polars frame under the user's headers, where polars allows them."""
    headers = [str(column.header) for column in table.columns]
    names = headers if len(set(headers)) == len(headers) else table.names
    return pl.DataFrame({name: typed(column) for name, column in zip(names, table.columns, strict=True)})


def typed(column: Column) -> pl.Series:
    """Return a column's cells in their own type; those of a workbook, as it showed them."""
    return as_text(column.cells) if column.cells.dtype == SHEET_CELL else unpacked(column.cells)
