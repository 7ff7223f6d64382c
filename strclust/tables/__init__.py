"""Files and frames in and out. `load` gives a `Table`; `write` and `restore` hand it back."""

from strclust.tables.atomic import atomic_write, check_outputs
from strclust.tables.frames import restore
from strclust.tables.loading import load
from strclust.tables.numbers import numbers
from strclust.tables.source import Reading, Source
from strclust.tables.stacking import SOURCE_COLUMN, stack
from strclust.tables.table import Column, Table
from strclust.tables.writing import check_format, write

__all__ = [
    "SOURCE_COLUMN",
    "Column",
    "Reading",
    "Source",
    "Table",
    "atomic_write",
    "check_format",
    "check_outputs",
    "load",
    "numbers",
    "restore",
    "stack",
    "write",
]
