"""From rows of text to the records that are compared, and the rules that bind them."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.hashing import Hashes, mix
from strclust.fields.field import Encoded
from strclust.fields.inference.schema import Schema
from strclust.matching.records.collapsing import Records, collapse, encode
from strclust.matching.records.rules import distinguished, record_rules
from strclust.matching.resolution.clusters import Rules
from strclust.matching.settings import Marks
from strclust.runtime import memory

BYTES_PER_ROW, BYTES_PER_BYTE = 300, 4  # what matching takes at its peak, beyond the table itself


def identify(
    schema: Schema, cells: pl.DataFrame, codes: NDArray[np.int64], marks: Marks, sides: Hashes | None = None
) -> tuple[list[Encoded], Hashes]:
    """Clean a batch of rows, and give equal digests to those that one record can stand for."""
    encoded, digests = encode(schema.fields, cells)
    return encoded, distinguished(digests if sides is None else mix(digests, sides), codes, marks)


def prepare(
    schema: Schema,
    cells: pl.DataFrame,
    codes: NDArray[np.int64],
    marks: Marks,
    sides: Hashes | None = None,
    known: bool = False,
) -> tuple[Records, Rules]:
    """Clean and collapse the rows, and state the rules on the records. `sides` tells two tables apart."""
    needed = BYTES_PER_ROW * len(cells) + BYTES_PER_BYTE * cells.estimated_size()
    memory.require(
        needed, f"Matching {len(cells):,} rows", "Compare fewer columns (--columns), or use --spark."
    )
    records = collapse(*identify(schema, cells, codes, marks, sides))
    return records, record_rules(records, codes, marks, known)
