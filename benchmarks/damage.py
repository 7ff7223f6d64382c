"""Seeded ways to spoil a labelled set, which show whether a score depends on its exact shape.

Each returns None where it does not apply. Of two tables, only the right one has its columns dropped, merged
or reordered, so that the two are no longer laid out alike.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

from benchmarks.labelled import LabelledSet

SEED = 0


def nameless(labelled: LabelledSet) -> LabelledSet:
    tables = (
        table.rename({name: f"c{number}" for number, name in enumerate(table.columns, 1)})
        for table in labelled.tables
    )
    return replace(labelled, tables=tuple(tables))


def _reshaped(
    labelled: LabelledSet, change: Callable[[pl.DataFrame], pl.DataFrame], fewest_columns: int
) -> LabelledSet | None:
    *kept, last = labelled.tables
    if last.width < fewest_columns:
        return None
    # Households would need the address, which may be gone.
    return replace(
        labelled, tables=(*kept, change(last)), truth=labelled.truth.drop("household", strict=False)
    )


def column_dropped(labelled: LabelledSet) -> LabelledSet | None:
    """Drop any column but the first, which mostly names the row."""
    rng = np.random.default_rng(SEED)
    return _reshaped(labelled, lambda table: table.drop(table.columns[rng.integers(1, table.width)]), 3)


def columns_merged(labelled: LabelledSet) -> LabelledSet | None:
    """Join the first two columns in one cell."""

    def merge(table: pl.DataFrame) -> pl.DataFrame:
        pair = table.columns[:2]
        merged = pl.concat_str(pair, separator=" ", ignore_nulls=True).alias(" ".join(pair))
        return table.select(merged, pl.exclude(pair))

    return _reshaped(labelled, merge, 2)


def columns_reversed(labelled: LabelledSet) -> LabelledSet | None:
    return _reshaped(labelled, lambda table: table.select(table.columns[::-1]), 2)


def _only(labelled: LabelledSet, *kept: np.ndarray) -> LabelledSet:
    """Keep the rows that each table's mask marks."""
    tables = tuple(table.filter(mask) for table, mask in zip(labelled.tables, kept, strict=True))
    if not labelled.linking:
        return replace(labelled, tables=tables, truth=labelled.truth.filter(kept[0]))
    left, right = labelled.truth["left_row", "right_row"].to_numpy().T - 1
    renumbered = pl.DataFrame({"left_row": kept[0].cumsum()[left], "right_row": kept[1].cumsum()[right]})
    return replace(labelled, tables=tables, truth=renumbered.filter(kept[0][left] & kept[1][right]))


def subsampled(labelled: LabelledSet) -> LabelledSet:
    """Keep a random half of each table."""
    rng = np.random.default_rng(SEED)
    return _only(labelled, *(rng.random(len(table)) < 0.5 for table in labelled.tables))


def partners_removed(labelled: LabelledSet) -> LabelledSet:
    """Leave half of the entities with one row, or half of the left rows with no partner."""
    rng = np.random.default_rng(SEED)
    if not labelled.linking:
        _, firsts, entities = np.unique(labelled.truth["entity"], return_index=True, return_inverse=True)
        kept = (rng.random(len(firsts)) < 0.5)[entities]
        kept[firsts] = True
        return _only(labelled, kept)
    left, right = labelled.truth["left_row", "right_row"].to_numpy().T - 1
    lefts, rights = (np.ones(len(table), bool) for table in labelled.tables)
    rights[right[(rng.random(len(lefts)) < 0.5)[left]]] = False
    return _only(labelled, lefts, rights)


DAMAGES = {
    "Nameless": nameless,
    "Column dropped": column_dropped,
    "Columns merged": columns_merged,
    "Columns reversed": columns_reversed,
    "Half the rows": subsampled,
    "Half the partners": partners_removed,
}
