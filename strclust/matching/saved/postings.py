"""What finds a new record's candidates in a saved list: its words' counts and its blocking keys."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.hashing import Hashes, mix
from strclust.arrays.pairs import Pairs, distinct
from strclust.arrays.runs import positions
from strclust.arrays.sorting import sort
from strclust.fields.field import Encoded, Field
from strclust.matching.blocking.candidates import (
    ALL_PAIRS,
    BlockingTerms,
    Plan,
    pass_keys,
    plan,
    weighed_terms,
)
from strclust.matching.records.collapsing import Records, Rows
from strclust.runtime.threads import each

LARGEST_BLOCK = 48  # saved rows that one key brings up; more finds a little more, and is slower
HALF = np.uint64(32)
LOW_HALF = np.uint64(2**32 - 1)


class WordCounts(NamedTuple):
    """How many saved records hold each word of a field."""

    hashes: Hashes  # sorted
    counts: NDArray[np.uint32]
    filled: int  # the records that hold any

    def of(self, hashes: Hashes) -> NDArray[np.int64]:
        """Return each word's count, as it would be with one more record that holds it."""
        order, counts = np.argsort(hashes), np.ones(len(hashes), np.int64)
        if len(self.hashes):  # Sorted look-ups stay in the processor's cache.
            places = np.minimum(np.searchsorted(self.hashes, hashes[order]), len(self.hashes) - 1)
            counts[order] += self.counts[places] * (self.hashes[places] == hashes[order])
        counts[hashes == 0] = 0
        return counts

    def plus(self, encoded: Encoded) -> WordCounts:
        counts, filled = encoded.tally()
        held = counts > 0
        hashes = np.concatenate([self.hashes, encoded.vocabulary.hashes[held]])
        hashes, places = np.unique(hashes, return_inverse=True)
        totals = np.bincount(places, np.concatenate([self.counts, counts[held]]), len(hashes))
        return WordCounts(hashes, totals.astype(np.uint32), self.filled + filled)


NO_WORDS = WordCounts(np.zeros(0, np.uint64), np.zeros(0, np.uint32), 0)


@dataclass(frozen=True, eq=False)
class Postings:
    """A saved record is posted under its rare words and under pairs of its common ones.

    A new record asks under all its words and pairs, since what was rare at the time is not known.
    """

    words: tuple[WordCounts, ...]
    plan: Plan
    keys: Hashes  # sorted: half of a blocking key, above the row that it posts

    @classmethod
    def of(cls, fields: Sequence[Field], records: Records) -> Postings:
        words = tuple(each(NO_WORDS.plus, records.fields))
        _weighed(words, fields, records.fields)
        empty = cls(words, plan(fields, records.fields, len(records)), np.zeros(0, np.uint64))
        return empty._posting(fields, records, records.rows)

    def plus(self, fields: Sequence[Field], records: Records, first_row: int) -> Postings:
        """Return the postings with more records, whose rows count from `first_row`."""
        words = tuple(own.plus(more) for own, more in zip(self.words, records.fields, strict=True))
        return replace(self, words=words)._posting(fields, records, records.rows + first_row)

    def weigh(self, fields: Sequence[Field], encoded: Sequence[Encoded]) -> list[BlockingTerms]:
        """Weigh any records' words by the saved list alone, and return their terms."""
        return _weighed(self.words, fields, encoded)

    def candidates(self, terms: Sequence[BlockingTerms], saved_rows: int) -> Pairs:
        """Return each of some new records, by its place, above each saved row that it may match."""
        if saved_rows <= ALL_PAIRS:
            return (np.arange(len(terms[0].ids))[:, None] << 32 | np.arange(saved_rows)).ravel()
        as_rare, as_common = ([_counted(own, count) for own in terms] for count in (2, self.plan.rare + 1))
        asked = _keys(as_rare, as_common, self.plan)
        starts = np.searchsorted(self.keys, asked & ~LOW_HALF)
        sizes = np.minimum(np.searchsorted(self.keys, asked | LOW_HALF) - starts, LARGEST_BLOCK)
        rows = self.keys[np.repeat(starts, sizes) + positions(sizes)] & LOW_HALF
        return distinct((np.repeat(asked << HALF, sizes) | rows).view(np.int64))

    def _posting(self, fields: Sequence[Field], records: Records, rows: Rows) -> Postings:
        terms = self.weigh(fields, records.fields)
        keys = _keys(terms, terms, self.plan)
        # A large block keeps its first records. They are in the order of their content, not of their rows.
        keys = np.delete(
            keys, LARGEST_BLOCK + np.flatnonzero(keys[LARGEST_BLOCK:] ^ keys[:-LARGEST_BLOCK] <= LOW_HALF)
        )
        keys = np.concatenate([self.keys, keys & ~LOW_HALF | rows.astype(np.uint64)[keys & LOW_HALF]])
        sort(keys)
        return replace(self, keys=keys)


def _weighed(
    words: Sequence[WordCounts], fields: Sequence[Field], encoded: Sequence[Encoded]
) -> list[BlockingTerms]:
    return [
        weighed_terms(field, own, known.of(own.vocabulary.hashes), known.filled + 1)
        for field, own, known in zip(fields, encoded, words, strict=True)
    ]


def _counted(terms: BlockingTerms, count: int) -> BlockingTerms:
    return terms._replace(counts=(terms.counts > 0) * np.float32(count))


def _keys(alone: Sequence[BlockingTerms], paired: Sequence[BlockingTerms], plan: Plan) -> Hashes:
    """Return the sorted keys of all passes, each above its record's place."""
    parts = [np.zeros(0, np.uint64)]
    for number, (first, second) in enumerate(plan.passes):
        keys = pass_keys(alone if second is None else paired, plan, first, second, int(HALF))
        parts.append(keys ^ mix(np.ones(1, np.uint64), number) << HALF)
    keys = np.concatenate(parts)
    sort(keys)
    return keys
