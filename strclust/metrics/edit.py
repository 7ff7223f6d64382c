"""Levenshtein and Jaro-Winkler, computed by RapidFuzz."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
lazy from rapidfuzz import distance as edits
lazy from rapidfuzz.process import cdist, cpdist

from strclust.errors import StrclustError
from strclust.metrics.base import Floats, Indices, Metric, Scorer, is_number

USUAL_PREFIX_WEIGHT = 0.1


@dataclass(frozen=True)
class Levenshtein(Metric):
    """The fewest insertions, deletions and substitutions, as a share of the longer string's length.

    >>> Levenshtein().similarity("smith", "smyth"), Levenshtein().score("kitten", "sitting")
    (0.8, 3)
    """

    @cached_property
    def _similarity(self) -> Callable[[str, str], float]:
        return edits.Levenshtein.normalized_similarity

    def score(self, left: str, right: str) -> int:
        """Return the number of edits."""
        return int(edits.Levenshtein.distance(self.processed(left), self.processed(right)))

    def scorer(self, texts: Sequence[str]) -> Scorer:
        return _RapidFuzz(texts, edits.Levenshtein.normalized_distance)


@dataclass(frozen=True)
class JaroWinkler(Metric):
    """Jaro's similarity, raised by `prefix_weight` for each of up to four first letters that agree.

    >>> round(JaroWinkler().similarity("martha", "marhta"), 3)
    0.961
    """

    prefix_weight: float = USUAL_PREFIX_WEIGHT

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (is_number(self.prefix_weight) and 0 <= self.prefix_weight <= 0.25):
            raise StrclustError(f"prefix_weight must be from 0 to 0.25, not {self.prefix_weight!r}.")

    @cached_property
    def _similarity(self) -> Callable[[str, str], float]:
        usual = self.prefix_weight == USUAL_PREFIX_WEIGHT  # A keyword costs as much as the work.
        similarity = edits.JaroWinkler.similarity
        return similarity if usual else partial(similarity, prefix_weight=self.prefix_weight)

    def scorer(self, texts: Sequence[str]) -> Scorer:
        return _RapidFuzz(texts, edits.JaroWinkler.distance, prefix_weight=self.prefix_weight)


class _RapidFuzz(Scorer):
    def __init__(self, texts: Sequence[str], distance: Any, **settings: float) -> None:
        self._texts = np.array(texts, object)
        options: dict[str, Any] = {"scorer": distance, "scorer_kwargs": settings, "dtype": np.float64}
        self._block, self._pairs = partial(cdist, **options), partial(cpdist, **options)

    def block(self, rows: Indices, columns: Indices) -> Floats:
        return np.asarray(self._block(self._texts[rows].tolist(), self._texts[columns].tolist()))

    def pairs(self, left: Indices, right: Indices) -> Floats:
        return np.asarray(self._pairs(self._texts[left].tolist(), self._texts[right].tolist()))

    def triangle(self, rows: Indices, later: Indices) -> list[Floats]:
        texts = self._texts[rows].tolist()
        among, beyond = self._block(texts, texts), self.block(rows, later)  # One list twice is half the work.
        return [piece for row in range(len(rows)) for piece in (among[row, row + 1 :], beyond[row])]
