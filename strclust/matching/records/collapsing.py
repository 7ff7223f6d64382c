"""Cleaned rows, with exact copies collapsed and in an order fixed by their content."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.hashing import SPREAD, Hashes, Ids, mix
from strclust.arrays.runs import crossed, grouped
from strclust.arrays.sorting import in_order
from strclust.fields.field import Encoded, Field
from strclust.fields.joining import joined
from strclust.runtime import memory
from strclust.runtime.jit import kernel
from strclust.runtime.threads import both, each, each_by_cost, each_span, spans_for_share

Rows = NDArray[np.int64]
MIXED_AT_ONCE = 1 << 15  # digests, which stay in the processor's cache
BYTES_PER_LINK = 100  # at the peak of listing them


@dataclass(frozen=True)
class Records:
    fields: tuple[Encoded, ...]
    of_row: Rows  # the record of each row
    rows: Rows  # a row of each record
    copies: Rows  # how many rows each record stands for

    def __len__(self) -> int:
        return len(self.rows)

    def row_pairs(self, left: Rows, right: Rows) -> tuple[Rows, Rows]:
        """Return every pair of rows that pairs of records stand for, and the index of each one's pair."""
        members, starts, sizes = grouped(self.of_row, len(self))
        count = int(sizes[left] @ sizes[right])
        advice = "Rows that repeat in both tables all match one another: run dedupe --merge on each first."
        memory.require(BYTES_PER_LINK * count, f"Listing {count:,} links", advice)
        a, b, edges = crossed(sizes[left], sizes[right])
        return np.column_stack([members[starts[left][edges] + a], members[starts[right][edges] + b]]), edges


@kernel
def _digest(slots: Ids, hashes: Hashes, digests: Hashes) -> None:
    for row in range(len(slots)):
        digest = np.uint64(0)
        for slot in range(slots.shape[1]):
            digest = (digest ^ (digest >> np.uint64(29))) * SPREAD + hashes[slots[row, slot]]
        digests[row] = digest


def encode(fields: Sequence[Field], cells: pl.DataFrame) -> tuple[list[Encoded], Hashes]:
    """Clean a batch of rows. Each row's digest is the same in any batch, and equal only for equal content."""
    sizes = [1 + sum(cells[source.column].estimated_size() for source in field.sources) for field in fields]
    own_digests = [np.empty(len(cells), np.uint64) for _ in fields]

    def clean(index: int) -> Encoded:
        def clean_batch(rows: slice) -> Encoded:
            batch = fields[index].encode(cells[rows])
            _digest(batch.slots, batch.vocabulary.hashes, own_digests[index][rows])
            return batch

        return joined(each(clean_batch, spans_for_share(len(cells), sizes[index] / sum(sizes))))

    encoded = each_by_cost(clean, sizes, "Cleaning")
    digests = np.zeros(len(cells), np.uint64)

    def combine(start: int, stop: int) -> None:
        for own in own_digests:
            digests[start:stop] = mix(digests[start:stop], own[start:stop])

    each_span(combine, len(cells), MIXED_AT_ONCE)
    return encoded, digests


def collapse(encoded: list[Encoded], digests: Hashes) -> Records:
    """Keep one record for each digest, in the digests' order. It reuses the list, to free the rows early."""
    order, ordered = in_order(digests)
    fresh = np.ones(len(order), np.bool_)
    fresh[1:] = ordered[1:] != ordered[:-1]
    starts = np.flatnonzero(fresh)
    rows = order[starts]

    of_row = np.empty(len(order), np.int64)
    widths = [field.slots.shape[1] for field in encoded]

    def number_and_count() -> Rows:
        of_row[order] = np.cumsum(fresh) - 1
        return np.diff(starts, append=len(order))

    def keep(at: int) -> None:
        encoded[at] = encoded[at].take(rows)

    _, copies = both(lambda: each_by_cost(keep, widths), number_and_count)
    return Records(tuple(encoded), of_row, rows, copies)
