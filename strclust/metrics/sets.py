"""Dice and Jaccard: on any two sets, and as metrics on the sets of two texts' tokens."""

from collections.abc import Callable, Hashable, Sequence, Set
from dataclasses import dataclass
from operator import add
from typing import Any

import numpy as np
lazy from scipy.sparse import csr_array

from strclust.errors import check_type
from strclust.metrics.base import Floats, Indices, Metric, Scorer
from strclust.metrics.tokens import TokenIds, Tokenizer


def _dice(shared: Any, total: Any) -> Any:
    return 2 * shared / total


def _jaccard(shared: Any, total: Any) -> Any:
    return shared / (total - shared)


def _of_sets(measure: Callable[[int, int], float], left: Set[Hashable], right: Set[Hashable]) -> float:
    if not (type(left) is type(right) is set):
        check_type("left", left, Set, "a set")
        check_type("right", right, Set, "a set")
    return measure(len(left & right), len(left) + len(right)) if left or right else 1.0


def dice(left: Set[Hashable], right: Set[Hashable]) -> float:
    """Return twice the members in common over the sum of the sizes; 1 for two empty sets.

    >>> dice({"a", "b"}, {"b", "c"})
    0.5
    """
    return _of_sets(_dice, left, right)


def jaccard(left: Set[Hashable], right: Set[Hashable]) -> float:
    """Return the members in both over the members in either; 1 for two empty sets.

    >>> jaccard({"a", "b", "c"}, {"b", "c", "d"})
    0.5
    """
    return _of_sets(_jaccard, left, right)


def bigrams(text: str) -> list[str]:
    """Return each two adjacent characters. A single character stands for itself.

    >>> bigrams("anna")
    ['an', 'nn', 'na']
    """
    check_type("text", text, str, "a string")
    return list(map(add, text, text[1:], strict=False)) or list(text)


@dataclass(frozen=True)
class Dice(Metric):
    """`dice` of two texts' tokens: their bigrams, or their words with `tokenizer=str.split`.

    >>> Dice().similarity("night", "nacht")
    0.25
    """

    tokenizer: Tokenizer = bigrams

    def __post_init__(self) -> None:
        super().__post_init__()
        check_type("tokenizer", self.tokenizer, Callable, "a function of a string")

    def _similarity(self, left: str, right: str) -> float:
        return dice(set(self.tokenizer(left)), set(self.tokenizer(right)))

    def scorer(self, texts: Sequence[str]) -> Scorer:
        return _Overlap(TokenIds.of(texts, self.tokenizer), _dice)


@dataclass(frozen=True)
class Jaccard(Metric):
    """`jaccard` of two texts' tokens: their bigrams, or their words with `tokenizer=str.split`.

    >>> Jaccard(str.split).similarity("ann lee", "lee ann mary jo")
    0.5
    """

    tokenizer: Tokenizer = bigrams

    def __post_init__(self) -> None:
        super().__post_init__()
        check_type("tokenizer", self.tokenizer, Callable, "a function of a string")

    def _similarity(self, left: str, right: str) -> float:
        return jaccard(set(self.tokenizer(left)), set(self.tokenizer(right)))

    def scorer(self, texts: Sequence[str]) -> Scorer:
        return _Overlap(TokenIds.of(texts, self.tokenizer), _jaccard)


class _Overlap(Scorer):
    def __init__(self, tokens: TokenIds, measure: Callable[[Any, Any], Any]) -> None:
        # An empty text gets a token of its own, which makes it equal to the other empty ones only.
        empty = np.diff(tokens.offsets) == 0
        ids = np.insert(tokens.ids, tokens.offsets[:-1][empty], len(tokens.vocabulary))
        offsets = tokens.offsets + np.concatenate(([0], empty.cumsum()))
        shape = (len(empty), len(tokens.vocabulary) + 1)
        self._members = csr_array((np.ones(len(ids)), ids, offsets), shape=shape)
        self._members.sum_duplicates()
        self._members.data[:] = 1
        self._sizes, self._measure = np.diff(self._members.indptr).astype(np.float64), measure

    def block(self, rows: Indices, columns: Indices) -> Floats:
        shared = (self._members[rows] @ self._members[columns].T).toarray()
        return np.asarray(1 - self._measure(shared, self._sizes[rows, None] + self._sizes[columns]))

    def pairs(self, left: Indices, right: Indices) -> Floats:
        shared: Floats = self._members[left].multiply(self._members[right]).sum(axis=1)
        return np.asarray(1 - self._measure(shared, self._sizes[left] + self._sizes[right]))
