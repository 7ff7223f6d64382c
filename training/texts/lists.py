"""Lists of texts whose entities are known, and other lists that can be drawn from them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from benchmarks.labelled import LabelledSet
from strclust.arrays.components import components
from strclust.arrays.pairs import Pairs, unpack
from strclust.fields.kinds.text.field import Text
from strclust.matching.blocking.neighbours import row_products
from strclust.matching.context.text_list import TextList, longer_side
from strclust.matching.records.collapsing import Records, collapse, encode

SMALL_LISTS = 6  # drawn from each set


@dataclass(frozen=True, eq=False)
class KnownList:
    """One list to deduplicate, or two to link if some rows are on the `right`."""

    name: str
    source: str  # lists of one source are held aside together
    texts: pl.Series
    entities: np.ndarray
    right: np.ndarray | None = None
    weight: float = 1.0

    @property
    def has_pairs(self) -> bool:
        return len(self.texts) > 1 if self.right is None else 0 < self.right.sum() < len(self.right)

    def only(self, rows: np.ndarray, name: str) -> KnownList:
        right = None if self.right is None else self.right[rows]
        texts, entities = self.texts.filter(rows), self.entities[rows]
        return replace(self, name=f"{self.name}, {name}", texts=texts, entities=entities, right=right)

    @cached_property
    def records(self) -> Records:
        field = Text.naming(self.texts)
        encoded, digests = encode([field], self.texts.to_frame())
        records = collapse(encoded, digests if self.right is None else digests + self.right)
        field.weigh(records.fields[0].vocabulary.words, *records.fields[0].tally())
        return records

    @cached_property
    def listed(self) -> TextList:
        texts, copies = self.records.fields[0], self.records.copies
        longer = None if self.right is None else longer_side(texts, self.right[self.records.rows])
        return TextList(texts, copies, np.zeros((0, len(copies)), np.int64), longer)

    @cached_property
    def neighbours(self) -> Pairs:
        return self.listed.neighbours()

    def truth(self, pairs: Pairs) -> np.ndarray:
        """Return the share of each pair's pairs of rows that are one entity."""
        of_row = self.records.of_row
        return row_products(
            csr_array((1 / self.records.copies[of_row], (of_row, self.entities))), *unpack(pairs)
        )


def known_list(labelled: LabelledSet, column: str | None) -> KnownList:
    texts = pl.concat(
        [table[column or table.columns[0]].alias("text") for table in labelled.tables]
    ).fill_null("")
    source, weight = labelled.name.removesuffix("_half"), 1.0 if labelled.tables[0].width == 1 else 0.5
    if not labelled.linking:
        entities = np.unique(labelled.truth["entity"], return_inverse=True)[1]
        return KnownList(labelled.name, source, texts, entities, None, weight)
    left, right = labelled.truth["left_row", "right_row"].to_numpy().T - 1
    lefts = len(labelled.tables[0])
    entities = components(len(texts), left, right + lefts)
    return KnownList(labelled.name, source, texts, entities, np.arange(len(texts)) >= lefts, weight)


def _some_entities(known: KnownList, share: float, rng: np.random.Generator) -> np.ndarray:
    return (rng.random(known.entities.max() + 1) < share)[known.entities]


def _one_of_each(known: KnownList, rng: np.random.Generator) -> np.ndarray:
    order, chosen = rng.permutation(len(known.entities)), np.zeros(len(known.entities), bool)
    chosen[order[np.unique(known.entities[order], return_index=True)[1]]] = True
    return chosen


def as_two_lists(known: KnownList, rng: np.random.Generator) -> Iterator[KnownList]:
    """Yield a list's variants against a register that has each entity once, and its rows dealt at random."""
    register, weight = _one_of_each(known, rng), known.weight / 3
    some = np.where(
        register, _some_entities(known, 0.75, rng), rng.random(len(register)) < rng.uniform(0.2, 1)
    )
    yield replace(known, right=register, weight=weight).only(some, "with a register")
    dealt = replace(known, right=rng.random(len(register)) < 0.5, weight=weight / 2)
    yield dealt.only(rng.random(len(register)) < 0.5, "dealt")


def drawn_from(known: KnownList, rng: np.random.Generator, topic: bool) -> Iterator[KnownList]:
    """Yield the list, and the same rows in the other shapes that users bring."""
    yield known
    size = len(known.texts)
    if known.right is None:
        yield from as_two_lists(known, rng)
        lone = _one_of_each(known, rng) | (_some_entities(known, 0.4, rng) & (rng.random(size) < 0.6))
        yield replace(known, weight=known.weight / 2).only(lone, "few duplicates")
    else:
        # With many of the rows that have no partner left out, the two lists are of like size.
        paired = np.bincount(known.entities)[known.entities] > 1
        kept = paired | (rng.random(size) < min(1, 2 * paired.mean()))
        yield replace(known, right=None, weight=known.weight / (5 if topic else 2)).only(kept, "as one list")
        few = kept & (known.right | _some_entities(known, rng.uniform(0.1, 0.8), rng))
        yield replace(known, weight=known.weight / 3).only(few, "few partners")
    for _ in range(1 if topic else SMALL_LISTS):
        rows = _some_entities(known, np.exp(rng.uniform(np.log(20), np.log(400))) / size, rng)
        yield replace(known, weight=known.weight / 20).only(rows, "small")
