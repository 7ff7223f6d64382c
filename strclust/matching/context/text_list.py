"""A column of texts that is held whole, and the pairs of it that are worth scoring."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.hashing import Ids
from strclust.arrays.pairs import Pairs, pack, united, unpack
from strclust.fields.field import Encoded
from strclust.fields.kinds.text.alignment import WordAlignment, align
from strclust.fields.kinds.text.slots import TRAILING
from strclust.matching.blocking.neighbours import Indices, Vectors, nearest, vectors_of
from strclust.matching.resolution.competition import oriented

# Neighbours by each of the three vectors. More raise the recall of the candidates, and the time.
NEIGHBOURS, FEW_NEIGHBOURS = (12, 8, 3), (2, 1, 0)
ALL_PAIRS = 40  # with this many texts or fewer, every two are neighbours


@dataclass(frozen=True)
class TextList:
    """One list of distinct texts, or two."""

    texts: Encoded
    copies: Indices  # the rows that each stands for
    codes: Indices  # of the rules that keep texts apart
    longer: NDArray[np.bool_] | None = None  # of two lists, whether each text is in the longer

    def __len__(self) -> int:
        return len(self.copies)

    @cached_property
    def vectors(self) -> Vectors:
        return vectors_of(self.texts)

    @property
    def words(self) -> Ids:
        return self.texts.slots[:, :-TRAILING]

    def count_words(self, weights: NDArray[Any]) -> NDArray[Any]:
        """Return, for each word, the sum of the `weights` of the texts that hold it."""
        weights = np.repeat(weights, self.words.shape[1])
        return np.bincount(self.words.ravel(), weights, len(self.texts.vocabulary.words))

    def aligned(self, pairs: Pairs) -> WordAlignment:
        left, right = unpack(pairs)
        return align(self.texts.slots[left], self.texts.slots[right], self.texts.vocabulary)

    def short_and_long(self, pairs: Pairs) -> tuple[Indices, Indices]:
        """Return each pair's text in the shorter list, and that in the longer."""
        assert self.longer is not None
        return oriented(pairs, self.longer.view(np.uint8))

    def rivals(self, pairs: Pairs) -> NDArray[np.bool_]:
        """Say which pairs may be a match: all of one list's, and of two lists' those that run across."""
        left, right = unpack(pairs)
        return np.asarray(left != right if self.longer is None else self.longer[left] != self.longer[right])

    def neighbours(self) -> Pairs:
        """Return the pairs worth scoring. Those within one of two lists show what tells its rows apart."""
        filled = self.texts.slots[:, -1] > 0
        if len(self) <= ALL_PAIRS:
            rows = np.flatnonzero(filled)
            return pack(*(rows[side] for side in np.triu_indices(len(rows), 1)))

        # Ties go by the words' hashes, for the records' order depends on which list came first.
        order = np.argsort(self.texts.vocabulary.hashes[self.texts.slots[:, -1]], kind="stable")
        views, codes = [view[order] for view in self.vectors], self.codes[:, order]

        def search(queries: NDArray[np.bool_], among: NDArray[np.bool_], counts: tuple[int, ...]) -> Pairs:
            rows, wanted = np.flatnonzero(queries[order]), zip(views, counts, strict=True)
            found = united([nearest(view, rows, among[order], k, codes) for view, k in wanted if k])
            return np.sort(pack(*(order[side] for side in unpack(found))))

        if self.longer is None:
            return search(filled, filled, NEIGHBOURS)
        long, short = self.longer, ~self.longer
        own = [
            search(long, short, FEW_NEIGHBOURS),
            *(search(side, side, FEW_NEIGHBOURS) for side in (long, short)),
        ]
        return united([search(short, long, NEIGHBOURS), *own])


def longer_side(texts: Encoded, sides: NDArray[Any]) -> NDArray[np.bool_]:
    """Say which texts are in the longer of two lists. Their content breaks a tie, not which came first."""
    keys, second = texts.vocabulary.hashes[texts.slots[:, -1]], sides > 0
    sizes = [(np.count_nonzero(side), int(keys[side].sum())) for side in (~second, second)]
    return np.asarray(second if sizes[1] > sizes[0] else ~second)
