"""Tell rows apart by their cells within one run. `recognition` knows them from one run to the next."""

from collections.abc import Iterable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.fields.inference.schema import RecognisedColumn

Hashes = NDArray[np.uint64]
Ints = NDArray[np.int64]


def exact_hashes(text: pl.DataFrame, names: Iterable[str]) -> Hashes:
    """Return a hash of the named cells just as they are. It is quick, but holds only within one run."""
    columns = pl.DataFrame([text[name] for name in sorted(names)])
    return columns.hash_rows().to_numpy() if columns.width else np.zeros(len(text), np.uint64)


def compared_names(columns: Iterable[RecognisedColumn]) -> list[str]:
    """Return the names of the columns that the matcher compares."""
    return [column.name for column in columns if column.field]
