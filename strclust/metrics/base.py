"""The contract that every metric keeps."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strclust.errors import StrclustError, check_type
from strclust.metrics.tokens import Indices as Indices
from strclust.metrics.tokens import intern
from strclust.metrics.workers import Caller

type Floats = NDArray[np.float64]
type Processor = Callable[[str], str]

ROUNDING = 1e-12  # allowed at a threshold, so that a similarity of 0.7 is within a distance of 0.3


class Scorer(ABC):
    """A metric bound to a list of texts, which it knows by index. Many threads may call it at once."""

    holds_gil = False  # if so, threads would only slow it down
    strip = 128  # rows to a block: more share the set-up, but waste more of a matrix's diagonal

    @abstractmethod
    def block(self, rows: Indices, columns: Indices) -> Floats:
        """Return the distance from each of `rows` to each of `columns`."""

    @abstractmethod
    def pairs(self, left: Indices, right: Indices) -> Floats:
        """Return the distance from each of `left` to its partner in `right`."""

    def triangle(self, rows: Indices, later: Indices) -> list[Floats]:
        """Return, in pieces, the distances from each of `rows` to the rows after it and then to `later`."""
        block = self.block(rows, np.concatenate((rows[1:], later)))
        return [distances[row:] for row, distances in enumerate(block)]


@dataclass(frozen=True)
class Metric(ABC):
    """Says how alike two strings are. Text is compared as given, or as `processor` returns it.

    A new metric is a frozen dataclass with `_similarity`, and `scorer` if it can be faster in bulk.
    """

    processor: Processor | None = field(default=None, kw_only=True, repr=False)

    def __post_init__(self) -> None:
        check_type("processor", self.processor, Callable | None, "a function of a string")

    def similarity(self, left: str, right: str) -> float:
        """Return a number from 0, for nothing in common, to 1."""
        if self.processor or type(left) is not str or type(right) is not str:
            left, right = self.processed(left), self.processed(right)
        return self._similarity(left, right)

    def distance(self, left: str, right: str) -> float:
        """Return one minus the similarity."""
        return 1.0 - self.similarity(left, right)

    def matches(self, left: str, right: str, threshold: float = 0.8) -> bool:
        """Say whether the similarity is at least `threshold`."""
        check_threshold(threshold)
        return self.similarity(left, right) >= threshold - ROUNDING

    @property
    def one_way(self) -> bool:
        """Whether the answer can change when the two strings swap places."""
        return False

    def processed(self, text: str) -> str:
        """Return `text` as the metric will compare it."""
        if isinstance(text, str) and self.processor:
            text = self.processor(text)
        if not isinstance(text, str):
            raise StrclustError(f'A metric compares strings, not {text!r}. Give "" for a missing value.')
        return text

    def distinct(self, texts: Sequence[str]) -> tuple[list[str], Indices]:
        """Process the texts; return one of each that the metric can tell apart, and which each is."""
        if not self.processor:
            return intern(texts)
        given, ids = intern(texts)
        distinct, merged = intern(list(map(self.processed, given)))
        return distinct, merged[ids]

    def scorer(self, texts: Sequence[str]) -> Scorer:
        """Bind the metric to texts that are already processed."""
        return PairByPair(lambda left, right: 1.0 - self._similarity(left, right), texts)

    @abstractmethod
    def _similarity(self, left: str, right: str) -> float:
        """Return the similarity of two processed texts."""

    def __getstate__(self) -> dict[str, Any]:
        """Pickle the settings, and not what was compiled or cached for them."""
        kept = (
            name for name in vars(self) if not isinstance(getattr(type(self), name, None), cached_property)
        )
        return {name: vars(self)[name] for name in kept}


class PairByPair(Scorer):
    """Calls a Python function for each pair."""

    holds_gil = True
    strip = 1  # so that no pair is scored in vain

    def __init__(self, distance: Callable[[str, str], float], texts: Sequence[str]) -> None:
        self._call, self._texts = Caller(distance), np.array(texts, object)

    def block(self, rows: Indices, columns: Indices) -> Floats:
        distances = self.pairs(rows.repeat(len(columns)), np.tile(columns, len(rows)))
        return distances.reshape(len(rows), len(columns))

    def pairs(self, left: Indices, right: Indices) -> Floats:
        return np.array(self._call(self._texts[left].tolist(), self._texts[right].tolist()), np.float64)


def is_number(value: object) -> bool:
    """Say whether `value` is a finite real number."""
    return isinstance(value, Real) and abs(float(value)) < np.inf


def check_threshold(threshold: float) -> None:
    """Refuse a threshold that is no similarity."""
    if not ((type(threshold) is float or is_number(threshold)) and 0 <= threshold <= 1):
        raise StrclustError(f"A threshold is a similarity from 0 to 1, not {threshold!r}.")
