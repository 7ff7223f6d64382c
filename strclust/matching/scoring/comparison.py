"""Compare pairs of records in every field."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.pairs import Pairs, unpack
from strclust.fields.field import Comparisons, Encoded, Field
from strclust.fields.kinds.text.field import Text
from strclust.matching.records.whole_record import WholeRecord
from strclust.matching.scoring.own_words import compare_own_words
from strclust.runtime.threads import each_span

BATCH = 1 << 14  # pairs whose slots stay in the processor's cache together
MOST_AHEAD = 32  # batches that are held until there is a model to judge them


def compare(
    fields: Sequence[Field],
    encoded: Sequence[Encoded],
    left: NDArray[np.integer],
    right: NDArray[np.integer],
    known: Mapping[int, Comparisons] | None = None,
) -> Comparisons:
    """Return how the records `left[i]` and `right[i]` compare, for a batch of pairs.

    `known` holds the comparisons already made, by the number of their field.
    """
    shape = (sum(len(field.attributes) for field in fields), len(left))
    out = Comparisons(np.zeros(shape, np.uint8), np.zeros(shape, np.float32), np.zeros(shape, np.float32))
    start = 0
    for at, (field, records) in enumerate(zip(fields, encoded, strict=True)):
        rows = slice(start, start := start + len(field.attributes))
        own = Comparisons(out.levels[rows], out.chances[rows], out.similarity[rows])
        if known and at in known:
            own.levels[:], own.chances[:], own.similarity[:] = known[at]
        else:
            field.compare(records.take(left).slots, records.take(right).slots, records.vocabulary, own)
    if fields and isinstance(fields[0], Text) and fields[0].head and isinstance(fields[-1], WholeRecord):
        compare_own_words(fields[0], encoded[0], encoded[-1], left, right, out)
    return out


def first_batches(fields: Sequence[Field], encoded: Sequence[Encoded], pairs: Pairs) -> Iterator[Comparisons]:
    """Compare the leading batches of pairs, as they are asked for. That needs no model yet."""
    for start in range(0, len(pairs), BATCH)[:MOST_AHEAD]:
        yield compare(fields, encoded, *unpack(pairs[start : start + BATCH]))


def compare_many(
    fields: Sequence[Field], encoded: Sequence[Encoded], left: NDArray[np.integer], right: NDArray[np.integer]
) -> Comparisons:
    """Compare any number of pairs, on all cores."""
    parts = each_span(
        lambda a, b: compare(fields, encoded, left[a:b], right[a:b]), max(len(left), 1), BATCH // 4
    )
    return Comparisons(*(np.concatenate(arrays, axis=1) for arrays in zip(*parts, strict=True)))
