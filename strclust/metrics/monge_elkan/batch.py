"""Monge-Elkan for many pairs: score their distinct tokens with the base metric, then reduce."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from strclust.metrics.base import Floats, Indices, Metric, PairByPair, Scorer
from strclust.metrics.monge_elkan.kernels import (
    TokenSide,
    fill_means,
    list_token_pairs,
    list_tokens,
    place_tokens,
    reduce_pairs,
)
from strclust.metrics.tokens import TokenIds, Tokenizer
from strclust.runtime import memory

TOKEN_PAIRS = 1 << 22  # held at once by a thread: more share work, and take more memory
BLOCK_WORTHY = 3000  # pairs of tokens in two texts, from which a block of their own repays its setting up


class MeanRule(NamedTuple):
    """The settings of a `MongeElkan`, once they are checked."""

    base: Metric
    tokenizer: Tokenizer
    weight: Callable[[str], float] | None
    power: float
    symmetric: bool


class MongeElkanScorer(Scorer):
    strip = 256

    def __init__(self, rule: MeanRule, texts: Sequence[str]) -> None:
        self._tokens = TokenIds.of(texts, rule.tokenizer)
        base, vocabulary = rule.base, self._tokens.vocabulary
        processed = list(map(base.processed, vocabulary)) if base.processor else vocabulary
        self._base = base.scorer(processed)
        self.holds_gil = self._base.holds_gil
        if self.holds_gil:  # Slow enough that it pays to remember answers from block to block.
            remembered = lru_cache(TOKEN_PAIRS)(lambda left, right: 1.0 - base._similarity(left, right))
            self._base = PairByPair(remembered, processed)
        self._weights = np.ones(len(vocabulary))
        if rule.weight:
            self._weights[:] = list(map(rule.weight, vocabulary))
        self._some_empty = not np.diff(self._tokens.offsets).all()
        self._power, self._symmetric = rule.power, rule.symmetric

    def block(self, rows: Indices, columns: Indices) -> Floats:
        (row_tokens, left), (column_tokens, right) = self._side(rows), self._side(columns)
        if len(row_tokens) * len(column_tokens) > TOKEN_PAIRS and len(rows) * len(columns) > 1:
            if len(rows) > len(columns):
                return np.vstack([self.block(half, columns) for half in np.array_split(rows, 2)])
            return np.hstack([self.block(rows, half) for half in np.array_split(columns, 2)])
        what = f"Comparing texts of {len(row_tokens):,} and {len(column_tokens):,} different words"
        memory.require(
            24 * len(row_tokens) * len(column_tokens), what, "Shorten them, or use Dice or Jaccard."
        )
        losses = self._raised(self._base.block(row_tokens, column_tokens), self._power)
        distances = np.empty((len(rows), len(columns)))
        spare = np.empty(len(columns)), np.empty(len(column_tokens))
        fill_means(losses, left, right, self._power, self._symmetric, *spare, distances)
        if self._some_empty:
            no_left, no_right = np.diff(left.offsets) == 0, np.diff(right.offsets) == 0
            distances[no_left], distances[:, no_right] = ~no_right, ~no_left[:, None]
        return distances

    def pairs(self, left: Indices, right: Indices) -> Floats:
        offsets = self._tokens.offsets
        count = int((offsets[left + 1] - offsets[left]) @ (offsets[right + 1] - offsets[right]))
        if count > BLOCK_WORTHY * len(left):
            starts = np.flatnonzero(np.diff(left, prepend=-1))
            runs = zip(left[starts, None], np.split(right, starts[1:]), strict=True)
            return np.concatenate([self.block(*run)[0] for run in runs])
        if count > TOKEN_PAIRS // 16:
            half = len(left) // 2
            return np.concatenate(
                (self.pairs(left[:half], right[:half]), self.pairs(left[half:], right[half:]))
            )
        (left_ids, left_offsets), (right_ids, right_offsets) = map(self._tokens.select, (left, right))
        token_pairs = np.empty((2, count), np.int64)
        list_token_pairs(left_ids, left_offsets, right_ids, right_offsets, token_pairs)
        similarities, distances = 1 - self._base.pairs(*token_pairs), np.empty(len(left))
        sides = self._weights[left_ids], left_offsets, self._weights[right_ids], right_offsets
        reduce_pairs(similarities, *sides, self._power, self._symmetric, distances)
        return distances

    def _side(self, texts: Indices) -> tuple[Indices, TokenSide]:
        starts, stops = self._tokens.offsets[:-1][texts], self._tokens.offsets[1:][texts]
        keys, owners, shares, offsets = list_tokens(self._tokens.ids, starts, stops, self._weights)
        keys.sort()
        places, holders = np.empty_like(keys), np.empty_like(keys)
        return keys[: place_tokens(keys, places, holders)], TokenSide(
            places, owners, shares, offsets, holders
        )

    @staticmethod
    def _raised(distances: Floats, power: float) -> Floats:
        """Return the distances that go with the similarities raised to `power`."""
        return distances if power == 1 else 1 - np.maximum(1 - distances, 0) ** power
