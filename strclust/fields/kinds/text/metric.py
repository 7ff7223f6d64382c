"""The matcher's similarity of texts, as a metric for the toolkit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from strclust.fields.kinds.text.field import Text
from strclust.fields.kinds.text.similarity import PAIRS_AT_ONCE, as_similarity, pair_log_odds
from strclust.metrics.base import Floats, Indices, Metric, Scorer


class _WeighedTexts(Scorer):
    def __init__(self, texts: Sequence[str]) -> None:
        column = pl.Series("text", texts, pl.String)
        field = Text.naming(column)
        self._texts = field.encode(column.to_frame())
        field.weigh(self._texts.vocabulary.words, *self._texts.tally())

    def block(self, rows: Indices, columns: Indices) -> Floats:
        return self.pairs(rows.repeat(len(columns)), np.tile(columns, len(rows))).reshape(
            len(rows), len(columns)
        )

    def pairs(self, left: Indices, right: Indices) -> Floats:
        distances = np.empty(len(left))
        for start in range(0, len(left), PAIRS_AT_ONCE):
            batch = slice(start, start + PAIRS_AT_ONCE)
            a, b = self._texts.slots[left[batch]], self._texts.slots[right[batch]]
            similarity = as_similarity(pair_log_odds(a, b, self._texts.vocabulary))
            filled, equal = (a[:, -1] > 0) & (b[:, -1] > 0), (a == b).all(axis=1)
            distances[batch] = 1 - np.where(equal, 1, similarity * filled)
        return distances


@dataclass(frozen=True)
class LearnedSimilarity(Metric):
    """How `dedupe` and `link` compare two names: above a half, they more likely name one thing than two.

    A word counts by its rarity among the texts that are compared together, as in one matrix.

    >>> learned = LearnedSimilarity()
    >>> learned.matches("Corvath Intl Mfg", "CORVATH International Manufacturing Ltd", 0.5)
    True
    >>> learned.matches("Corvath Fund II", "Corvath Fund III", 0.5)
    False
    """

    def scorer(self, texts: Sequence[str]) -> Scorer:
        return _WeighedTexts(texts)

    def _similarity(self, left: str, right: str) -> float:
        return 1 - float(self.scorer([left, right]).pairs(np.array([0]), np.array([1]))[0])
