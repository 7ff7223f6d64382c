"""Read what the user gives as a table: a Spark frame, or files and folders that the executors can see."""

import pickle
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from strclust.engine.listing import Layout, by_place
from strclust.errors import StrclustError
from strclust.spark.frames import read_frame
from strclust.spark.pieces import PIECES, RawTable
from strclust.spark.tasks import collected, from_rows, in_tasks, stored
from strclust.tables import Column, Reading, Table, load, stack
from strclust.tables.frames import is_spark_frame
from strclust.tables.loading import check_exists, paths_of
from strclust.tables.spans import File, Span, Survey


def read(session: Any, data: Any, reading: Reading, name: str) -> RawTable:
    """Read a table onto the executors."""
    if is_spark_frame(data):
        return read_frame(data, name)
    if (names := paths_of(data)) and (isinstance(data, str | PathLike) or len(names) == len(data)):
        return _read_files(session, names, reading)
    table = load(data, reading, name).unpacked()  # It is in the driver's memory already.
    table = Table(tuple(Column(c.header, c.cells) for c in table.columns), replace(table.source, native=None))
    piece = from_rows(session, [(0, len(table), pickle.dumps(by_place(table)))], PIECES)
    return RawTable(Layout(table.emptied(), tuple(table.source.paths)), piece, {0: len(table)})


def _each(session: Any, work: Callable[[Any], tuple[Any, ...]], items: Sequence[Any], schema: str) -> Any:
    """Return a Spark frame with a row for each item: its `number`, and what a task of its own makes of it."""

    def task(rows: Iterator[tuple[int, bytes]]) -> Iterator[tuple[Any, ...]]:
        return ((number, *work(pickle.loads(item))) for number, item in rows)

    numbered = from_rows(session, list(enumerate(map(pickle.dumps, items))), "number int, item binary")
    return in_tasks(numbered.repartitionById(len(items), "number"), task, schema)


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


def _surveyed(run: tuple[File, int, int]) -> tuple[bytes]:
    return (pickle.dumps(File.survey(*run)),)


def _read_span(span: Span) -> tuple[int, bytes, bytes]:
    part = span.read().unpacked()
    return len(part), pickle.dumps(part), pickle.dumps(part.emptied())


def _read_files(session: Any, names: Sequence[str], reading: Reading) -> RawTable:
    files = [(at, file) for at, name in enumerate(names) for file in _files(name, reading)]
    ranges = [(file, *bounds) for _, file in files for bounds in file.ranges()]
    surveys: dict[File, list[Survey]] = defaultdict(list)
    if ranges:
        for number, survey in sorted(
            collected(_each(session, _surveyed, ranges, "number int, found binary"))
        ):
            surveys[ranges[number][0]].append(pickle.loads(survey))
    spans = [(at, span) for at, file in files for span in file.spans(surveys[file])]
    inputs = [at for at, _ in spans]
    parts = stored(_each(session, _read_span, [span for _, span in spans], f"{PIECES}, shape binary"))
    shapes = sorted(collected(parts.select("number", "size", "shape")))
    heads = [
        _head(name, [pickle.loads(shape) for number, _, shape in shapes if inputs[number] == at])
        for at, name in enumerate(names)
    ]

    paths = tuple(str(Path(name).expanduser().absolute()) for name in names)

    def aligned(number: int, piece: bytes) -> pl.DataFrame:
        own = _like(heads[inputs[number]], pickle.loads(piece))
        return by_place(stack([own if at == inputs[number] else head for at, head in enumerate(heads)]))

    return RawTable(Layout(stack(heads), paths), parts, {at: size for at, size, _ in shapes}, aligned)


def _types(table: Table) -> set[tuple[str, pl.DataType]]:
    return {(name, column.cells.dtype) for name, column in zip(table.names, table.columns, strict=True)}


def _head(name: str, parts: Sequence[Table]) -> Table:
    """Return the columns and the source that an input's parts share."""
    widest = max(parts, key=lambda table: len(table.columns))
    for table in parts:
        if not _types(table) <= _types(widest):
            raise StrclustError(
                f"{table.source.name} and {widest.source.name} have different columns. "
                "The parts in a folder must be of one table."
            )
    notes = tuple(dict.fromkeys(note for part in parts for note in part.source.notes))
    left_out = sum((part.source.left_out for part in parts), Counter[str]())
    return replace(widest, source=replace(widest.source, name=name, notes=notes, left_out=left_out))


def _like(head: Table, table: Table) -> Table:
    """Return a part with all the columns of its input: it may have dropped a last one that was blank."""
    own = dict(zip(table.names, table.columns, strict=True))
    columns = (
        own.get(name) or replace(column, cells=column.cells.clear(len(table)))
        for name, column in zip(head.names, head.columns, strict=True)
    )
    return replace(head, columns=tuple(columns))
