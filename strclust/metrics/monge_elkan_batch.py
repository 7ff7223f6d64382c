"""Monge-Elkan for a block of pairs: score its distinct tokens with the base metric, then reduce."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from strclust.metrics.alignment import NO_NAN
from strclust.metrics.base import Floats, Indices, PairByPair, Scorer
from strclust.metrics.tokens import Tokens
from strclust.runtime.jit import kernel, subkernel

if TYPE_CHECKING:
    from strclust.metrics.monge_elkan import MongeElkan

TOKEN_PAIRS = 1 << 22  # held at once by a thread: more share work, and take more memory


class _Side(NamedTuple):
    """The tokens of a block's rows or of its columns, text by text."""

    places: Indices  # each token's row or column among the distinct tokens
    owners: Indices
    shares: Floats  # of its text's weight
    offsets: Indices


class MongeElkanScorer(Scorer):
    strip = 256

    def __init__(self, metric: "MongeElkan", texts: Sequence[str]) -> None:
        self._tokens = Tokens.of(texts, metric.tokenizer)
        base, vocabulary = metric.base, self._tokens.vocabulary
        processed = list(map(base.processed, vocabulary)) if base.processor else vocabulary
        self._base = base.scorer(processed)
        self.holds_gil = self._base.holds_gil
        if self.holds_gil:  # Slow enough that it pays to remember answers from block to block.
            remembered = lru_cache(TOKEN_PAIRS)(lambda left, right: 1.0 - base._similarity(left, right))
            self._base = PairByPair(remembered, processed)
        self._weights = np.fromiter(map(metric.weight, vocabulary), np.float64, len(vocabulary))
        self._power, self._symmetric = float(metric.power), metric.symmetric

    def block(self, rows: Indices, columns: Indices) -> Floats:
        (row_tokens, left), (column_tokens, right) = self._side(rows), self._side(columns)
        if len(row_tokens) * len(column_tokens) > TOKEN_PAIRS and len(rows) * len(columns) > 1:
            if len(rows) > len(columns):
                return np.vstack([self.block(half, columns) for half in np.array_split(rows, 2)])
            return np.hstack([self.block(rows, half) for half in np.array_split(columns, 2)])
        losses = self._raised(self._base.block(row_tokens, column_tokens), self._power)
        distances = np.zeros((len(rows), len(columns)))
        holders = np.argsort(left.places, kind="stable")
        _add_forward(losses, left, holders, right, np.empty(len(columns)), distances)
        distances = self._raised(distances, 1 / self._power)
        if self._symmetric:
            backward = distances if self._power == 1 else np.zeros_like(distances)
            _add_backward(losses, left, right, np.empty(len(column_tokens)), backward)
            if self._power != 1:
                distances += self._raised(backward, 1 / self._power)
            distances *= 0.5
        no_left, no_right = np.diff(left.offsets) == 0, np.diff(right.offsets) == 0
        distances[no_left], distances[:, no_right] = ~no_right, ~no_left[:, None]
        return np.minimum(distances, 1.0, out=distances)

    def _side(self, texts: Indices) -> tuple[Indices, _Side]:
        ids, offsets = self._tokens.select(texts)
        distinct, places = np.unique(ids, return_inverse=True)
        owners, weights = np.repeat(np.arange(len(texts)), np.diff(offsets)), self._weights[ids]
        return distinct, _Side(places, owners, weights / np.bincount(owners, weights)[owners], offsets)

    @staticmethod
    def _raised(distances: Floats, power: float) -> Floats:
        """Return the distances that go with the similarities raised to `power`."""
        return distances if power == 1 else 1 - np.maximum(1 - distances, 0) ** power


@subkernel
def _fill(values: Floats, value: float) -> None:
    for at in range(len(values)):
        values[at] = value


@kernel(fastmath=NO_NAN)
def _add_forward(
    losses: Floats, left: _Side, holders: Indices, right: _Side, least: Floats, distances: Floats
) -> None:
    """Add, for each row token, its least loss within each column to the rows that hold it."""
    current = -1
    for token in holders:
        if left.places[token] != current:
            current = left.places[token]
            loss = losses[current]
            _fill(least, 1.0)
            for other in range(len(right.places)):
                column = np.uint64(right.owners[other])
                least[column] = min(least[column], loss[np.uint64(right.places[other])])
        row, share = distances[left.owners[token]], left.shares[token]
        for column in range(len(least)):
            row[column] += share * least[column]


@kernel(fastmath=NO_NAN)
def _add_backward(losses: Floats, left: _Side, right: _Side, least: Floats, distances: Floats) -> None:
    """Add, for each row, every column token's least loss within it to the columns that hold the token."""
    for text in range(len(distances)):
        _fill(least, 1.0)
        for token in range(left.offsets[text], left.offsets[text + 1]):
            loss = losses[left.places[token]]
            for other in range(len(least)):
                least[other] = min(least[other], loss[other])
        row = distances[text]
        for other in range(len(right.places)):
            row[np.uint64(right.owners[other])] += right.shares[other] * least[np.uint64(right.places[other])]
