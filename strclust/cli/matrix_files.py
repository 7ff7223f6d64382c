"""Write a symmetric square matrix: as a table with its labels, or bare as `.npy`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.errors import StrclustError
from strclust.matrix.checks import TOO_LONG
from strclust.runtime import memory
from strclust.tables import Column, Source, Table, atomic_write, check_format, write

DECIMALS = 6
TABLE_BYTES_A_CELL = 32  # a rounded copy of the number, and its text while that is written


def is_npy(path: str | None) -> bool:
    return path is not None and path.lower().endswith(".npy")


def check_matrix_format(path: str | None) -> None:
    """Refuse, before any work, a name that asks for what cannot be written."""
    if path and not is_npy(path):
        try:
            check_format(path)
        except StrclustError:
            raise StrclustError(
                f"Cannot write a matrix as {path}. End the name in .csv, .tsv, .xlsx, .parquet or .npy."
            ) from None


def require_square(count: int, path: str | None, bytes_a_cell: float = 0) -> None:
    """Raise unless a square matrix can be written, when making it takes `bytes_a_cell`."""
    size = count**2 * (bytes_a_cell + (0 if is_npy(path) else TABLE_BYTES_A_CELL))
    memory.require(size, f"A matrix of {count:,} by {count:,}", TOO_LONG)


def write_matrix(
    matrix: NDArray[Any], labels: Sequence[str], path: str | None, source: Source, corner: str = ""
) -> None:
    """Write `matrix`. A table has the labels as its header and its first column, which `corner` heads."""
    if path and is_npy(path):
        with atomic_write(path) as file:
            np.save(file, matrix)
        return
    require_square(len(labels), path)
    numbers = (pl.Series(row.round(DECIMALS)) for row in matrix)  # By symmetry, each row is a column.
    columns = Column(corner, pl.Series(labels, dtype=pl.String)), *map(Column, labels, numbers, strict=False)
    write(Table(columns, source), path)
