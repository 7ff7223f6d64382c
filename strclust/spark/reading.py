"""Read what the user gives as a table: a Spark frame, or files and folders that the executors can see."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from strclust.errors import StrclustError
from strclust.spark.frames import read_frame
from strclust.spark.listing import Layout, Pieces, by_place
from strclust.spark.splitting import File, Part, Survey
from strclust.tables import Column, Reading, Table, load, stack
from strclust.tables.frames import is_spark_frame
from strclust.tables.loading import check_exists, paths_of
from strclust.tables.source import counted

NO_ROWS = np.zeros(0, np.int64)


def read(session: Any, data: Any, reading: Reading, name: str = "the table") -> Pieces:
    """Read a table onto the executors."""
    if is_spark_frame(data):
        return read_frame(data, name)
    if names := paths_of(data):
        return _read_files(session.sparkContext, names, reading)
    table = load(data, reading, name)  # It is in the driver's memory already.
    table = Table(tuple(Column(c.header, c.cells) for c in table.columns), replace(table.source, native=None))
    return Pieces.read(
        Layout(table.take(NO_ROWS)), session.sparkContext.parallelize([(0, by_place(table))], 1)
    )


def _files(name: str, reading: Reading) -> list[File]:
    if name == "-":
        raise StrclustError("--spark cannot read standard input. Name a file that the executors can see.")
    if re.match(r"\w\w+:/", name):
        raise StrclustError(f"--spark reads paths, not {name}. In Python, pass spark.read's frame instead.")
    path = Path(name).expanduser().absolute()
    check_exists(name)
    if path.is_file():
        return [File(name, path, reading)]
    parts = sorted(path.glob("[!_.]*"))
    filled = [part for part in parts if part.stat().st_size]
    if not filled or not all(part.is_file() for part in parts):
        raise StrclustError(f"--spark needs {name} to be a file, or a folder with only the parts of a table.")
    return [File(str(Path(name, part.name)), part, reading) for part in filled]


def _read_files(context: Any, names: Sequence[str], reading: Reading) -> Pieces:
    from pyspark import StorageLevel

    files = [(at, file) for at, name in enumerate(names) for file in _files(name, reading)]
    ranges = [(file, *bounds) for _, file in files for bounds in file.ranges()]
    surveys: dict[File, list[Survey]] = defaultdict(list)
    if ranges:
        found = context.parallelize(ranges, len(ranges)).map(lambda run: File.survey(*run)).collect()
        for (file, *_), survey in zip(ranges, found, strict=True):
            surveys[file].append(survey)
    spans = [(at, span) for at, file in files for span in file.spans(surveys[file])]
    inputs = [at for at, _ in spans]
    parts = context.parallelize([(number, span) for number, (_, span) in enumerate(spans)], len(spans))
    parts = parts.mapValues(lambda span: span.read()).persist(StorageLevel.DISK_ONLY)
    shapes = (
        parts.values()
        .map(lambda part: (len(part.table), part._replace(table=_emptied(part.table))))
        .collect()
    )
    heads = [
        _head(name, [part for owner, (_, part) in zip(inputs, shapes, strict=True) if owner == at])
        for at, name in enumerate(names)
    ]

    def aligned(item: tuple[int, Part]) -> tuple[int, pl.DataFrame]:
        number, part = item
        tables = [_like(head, part.table) if at == inputs[number] else head for at, head in enumerate(heads)]
        return number, by_place(stack(tables))

    sizes = {number: size for number, (size, _) in enumerate(shapes)}
    return Pieces(Layout(stack(heads), paths=tuple(names)), parts.map(aligned), sizes, parts)


def _emptied(table: Table) -> Table:
    return replace(
        table, columns=tuple(Column(column.header, column.cells.clear()) for column in table.columns)
    )


def _types(table: Table) -> set[tuple[str, pl.DataType]]:
    return {(name, column.cells.dtype) for name, column in zip(table.names, table.columns, strict=True)}


def _head(name: str, parts: Sequence[Part]) -> Table:
    """Return the columns and the source that an input's parts share."""
    widest = max((part.table for part in parts), key=lambda table: len(table.columns))
    for table, _ in parts:
        if not _types(table) <= _types(widest):
            raise StrclustError(
                f"{table.source.name} and {widest.source.name} have different columns. "
                "The parts in a folder must be of one table."
            )
    empty = sum(part.empty_rows for part in parts)
    notes = (*widest.source.notes, *[f"Left out {counted(empty, 'empty row')}."] * bool(empty))
    return replace(widest, source=replace(widest.source, name=name, notes=notes))


def _like(head: Table, table: Table) -> Table:
    """Return a part with all the columns of its input: it may have dropped a last one that was blank."""
    own = dict(zip(table.names, table.columns, strict=True))
    columns = (
        own.get(name) or replace(column, cells=column.cells.clear(len(table)))
        for name, column in zip(head.names, head.columns, strict=True)
    )
    return replace(head, columns=tuple(columns))
