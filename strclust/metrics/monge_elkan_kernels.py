"""The loops of Monge-Elkan in bulk. A loss is one minus a token similarity raised to the power."""

from typing import NamedTuple

import numpy as np

from strclust.metrics.alignment import NO_NAN
from strclust.metrics.base import Floats, Indices
from strclust.metrics.best_match import monge_elkan_means
from strclust.runtime.jit import kernel, subkernel


class Side(NamedTuple):
    """The tokens of a block's rows or of its columns, text by text."""

    places: Indices  # each token's row or column among the distinct tokens
    owners: Indices
    shares: Floats  # of its text's weight
    offsets: Indices


@subkernel
def _fill(values: Floats, value: float) -> None:
    for at in range(len(values)):
        values[at] = value


@kernel(fastmath=NO_NAN)
def add_forward(
    losses: Floats, left: Side, holders: Indices, right: Side, least: Floats, distances: Floats
) -> None:
    """Add, for each row token, its least loss within each column to the rows that hold it."""
    current = -1
    for token in holders:
        if left.places[token] != current:
            current = left.places[token]
            loss = losses[current]
            _fill(least, 1.0)
            for other in range(len(right.places)):
                owner = np.uint64(right.owners[other])  # Unsigned, it needs no check for a negative index.
                least[owner] = min(least[owner], loss[np.uint64(right.places[other])])
        row, share = distances[left.owners[token]], left.shares[token]
        for column in range(len(least)):
            row[column] += share * least[column]


@kernel(fastmath=NO_NAN)
def add_backward(losses: Floats, left: Side, right: Side, least: Floats, distances: Floats) -> None:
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


@kernel
def list_token_pairs(
    left: Indices, left_offsets: Indices, right: Indices, right_offsets: Indices, token_pairs: Indices
) -> None:
    """For each pair of texts in turn, list every left token with every right token."""
    at = 0
    for pair in range(len(left_offsets) - 1):
        for i in range(left_offsets[pair], left_offsets[pair + 1]):
            for j in range(right_offsets[pair], right_offsets[pair + 1]):
                token_pairs[0, at], token_pairs[1, at] = left[i], right[j]
                at += 1


@kernel(allocates=True)
def reduce_pairs(
    similarities: Floats,
    left_weights: Floats,
    left_offsets: Indices,
    right_weights: Floats,
    right_offsets: Indices,
    power: float,
    symmetric: bool,
    distances: Floats,
) -> None:
    """Turn the similarities of the listed token pairs into the distances of the texts."""
    at = 0
    for pair in range(len(distances)):
        left = left_weights[left_offsets[pair] : left_offsets[pair + 1]]
        right = right_weights[right_offsets[pair] : right_offsets[pair + 1]]
        block = similarities[at : at + len(left) * len(right)].reshape(len(left), len(right))
        forward, backward = monge_elkan_means(block, left, right, power)
        similarity = (forward + backward) / 2 if symmetric else forward
        distances[pair] = 1 - similarity if len(left) + len(right) else 0.0
        at += block.size
