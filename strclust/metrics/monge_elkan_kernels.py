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


@subkernel
def _take_root(losses: Floats, power: float) -> None:
    if power != 1:
        for at in range(len(losses)):
            losses[at] = 1 - max(1 - losses[at], 0.0) ** (1 / power)


@kernel(fastmath=NO_NAN)
def fill_means(
    losses: Floats,
    left: Side,
    holders: Indices,  # the row tokens, in order of their places
    right: Side,
    power: float,
    symmetric: bool,
    by_column: Floats,  # this and the next are spare
    by_token: Floats,
    distances: Floats,
) -> None:
    """Turn the losses of the distinct tokens into the distances of the texts."""
    for text in range(len(distances)):
        _fill(distances[text], 0.0)
    # Forward: a row token's least loss within each column goes to all the rows that hold it.
    current = -1
    for token in holders:
        if left.places[token] != current:
            current = left.places[token]
            loss = losses[current]
            _fill(by_column, 1.0)
            for other in range(len(right.places)):
                owner = np.uint64(right.owners[other])  # Unsigned, it needs no check for a negative index.
                by_column[owner] = min(by_column[owner], loss[np.uint64(right.places[other])])
        row, share = distances[left.owners[token]], left.shares[token]
        for column in range(len(row)):
            row[column] += share * by_column[column]
    # Backward: a column token's least loss within a row goes to all the columns that hold it.
    for text in range(len(distances)):
        row = distances[text]
        _take_root(row, power)
        if symmetric:
            _fill(by_token, 1.0)
            for token in range(left.offsets[text], left.offsets[text + 1]):
                loss = losses[left.places[token]]
                for other in range(len(by_token)):
                    by_token[other] = min(by_token[other], loss[other])
            _fill(by_column, 0.0)
            for other in range(len(right.places)):
                least = by_token[np.uint64(right.places[other])]
                by_column[np.uint64(right.owners[other])] += right.shares[other] * least
            _take_root(by_column, power)
        for column in range(len(row)):
            row[column] = min((row[column] + by_column[column]) / 2 if symmetric else row[column], 1.0)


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
