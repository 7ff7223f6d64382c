"""Comparators answer only "alike" (similarity 1) or "different" (0)."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from strclust.errors import StrclustError
from strclust.metrics.base import ROUNDING, Floats, Indices, Metric, Scorer, check_threshold
from strclust.metrics.lookup import as_metric
from strclust.metrics.tokens import intern
from strclust.phonetic import phonix, signatures, soundex


@dataclass(frozen=True)
class Comparator(Metric):
    """Alike where `metric` gives a similarity of at least `threshold`.

    >>> from strclust.metrics import Levenshtein
    >>> alike = Comparator(Levenshtein(), threshold=0.8)
    >>> alike.matches("smith", "smyth"), alike.distance("smith", "smart")
    (True, 1.0)
    """

    metric: Metric
    threshold: float = 0.8

    def __post_init__(self) -> None:
        super().__post_init__()
        check_threshold(self.threshold)
        metric = as_metric(self.metric)
        if self.processor and metric.processor:
            raise StrclustError("Give a processor to the comparator or to its metric, not to both.")
        object.__setattr__(self, "processor", self.processor or metric.processor)
        object.__setattr__(self, "metric", replace(metric, processor=None))

    @property
    def one_way(self) -> bool:
        return self.metric.one_way

    def _similarity(self, left: str, right: str) -> float:
        return float(self.metric.matches(left, right, self.threshold))

    def scorer(self, texts: Sequence[str]) -> Scorer:
        return _Beyond(self.metric.scorer(texts), 1 - self.threshold + ROUNDING)


class _Beyond(Scorer):
    def __init__(self, scorer: Scorer, limit: float) -> None:
        self._scorer, self._limit = scorer, limit
        self.strip, self.holds_gil = scorer.strip, scorer.holds_gil

    def block(self, rows: Indices, columns: Indices) -> Floats:
        return (self._scorer.block(rows, columns) > self._limit).astype(np.float64)

    def pairs(self, left: Indices, right: Indices) -> Floats:
        return (self._scorer.pairs(left, right) > self._limit).astype(np.float64)


class SameSignature(Metric):
    """Alike where the signatures are equal. A text without one is like nothing, not even itself."""

    @abstractmethod
    def signatures(self, texts: Sequence[str]) -> list[str]:
        """Return the signature of each processed text."""

    def groups(self, texts: Sequence[str]) -> Indices:
        """Number the processed texts from 0 by their signature; -1 for those without one."""
        numbers = {"": -1}
        found = [numbers.setdefault(code, len(numbers) - 1) for code in self.signatures(texts)]
        return np.array(found, np.int64)

    def distinct(self, texts: Sequence[str]) -> tuple[list[str], Indices]:
        spellings, ids = super().distinct(texts)
        merged = intern(self.signatures(spellings))[1]
        return [spellings[first] for first in np.unique(merged, return_index=True)[1]], merged[ids]

    def scorer(self, texts: Sequence[str]) -> Scorer:
        return _Groups(self.groups(texts))


class _Groups(Scorer):
    def __init__(self, groups: Indices) -> None:
        self._left, self._right = groups, np.where(groups < 0, -2, groups)

    def block(self, rows: Indices, columns: Indices) -> Floats:
        return self.pairs(rows[:, None], columns)

    def pairs(self, left: Indices, right: Indices) -> Floats:
        return np.not_equal(self._left[left], self._right[right]).astype(np.float64)


@dataclass(frozen=True)
class Soundex(SameSignature):
    """Alike where the Soundex codes are equal.

    >>> Soundex().matches("Robert", "Rupert"), Soundex().matches("42", "42")
    (True, False)
    """

    def _similarity(self, left: str, right: str) -> float:
        return 1.0 if (code := soundex(left)) and code == soundex(right) else 0.0

    def signatures(self, texts: Sequence[str]) -> list[str]:
        return signatures(texts, "soundex")


@dataclass(frozen=True)
class Phonix(SameSignature):
    """Alike where the Phonix codes of this `length` are equal.

    >>> Phonix().similarity("Knight", "Nite")
    1.0
    """

    length: int = 4

    def _similarity(self, left: str, right: str) -> float:
        return 1.0 if (code := phonix(left, self.length)) and code == phonix(right, self.length) else 0.0

    def signatures(self, texts: Sequence[str]) -> list[str]:
        return signatures(texts, "phonix", self.length)
