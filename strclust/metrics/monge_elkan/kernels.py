"""The loops of Monge-Elkan in bulk. A loss is one minus a token similarity raised to the power."""

from typing import NamedTuple

import numpy as np

from strclust.metrics.base import Floats, Indices
from strclust.metrics.gotoh.alignment import NO_NAN
from strclust.metrics.monge_elkan.best_match import monge_elkan_means
from strclust.runtime.jit import kernel, subkernel

LONG = 12  # tokens to a text, from which a loop for each text repays its mispredicted end
_HALF = 32  # bits of a key: a token, then where it stands


class TokenSide(NamedTuple):
    """The tokens of a block's rows or of its columns, text by text."""

    places: Indices  # each token's row or column among the distinct tokens
    owners: Indices
    shares: Floats  # of its text's weight
    offsets: Indices
    holders: Indices  # the tokens, in order of their places


@kernel(allocates=True)
def list_tokens(
    ids: Indices, starts: Indices, stops: Indices, weights: Floats
) -> tuple[Indices, Indices, Floats, Indices]:
    """Return keys that sort these runs of tokens, and the tokens' owners, shares and offsets."""
    ends = np.empty(len(starts) + 1, np.int64)
    ends[0] = 0
    for owner in range(len(starts)):
        ends[owner + 1] = ends[owner] + stops[owner] - starts[owner]
    keys, owners, shares = np.empty(ends[-1], np.int64), np.empty(ends[-1], np.int64), np.empty(ends[-1])
    for owner in range(len(starts)):
        own, total = ids[starts[owner] : stops[owner]], 0.0
        for token in own:
            total += weights[token]
        for at, token in enumerate(own, ends[owner]):
            keys[at], owners[at], shares[at] = token << _HALF | at, owner, weights[token] / total
    return keys, owners, shares, ends


@kernel
def place_tokens(keys: Indices, places: Indices, holders: Indices) -> int:
    """Number the tokens of the sorted keys. The distinct ones replace the first keys; return how many."""
    count = 0
    for rank, key in enumerate(keys):
        count += rank == 0 or key >> _HALF != keys[count - 1]
        keys[count - 1], holders[rank] = key >> _HALF, key & (1 << _HALF) - 1
        places[holders[rank]] = count - 1
    return count


@subkernel
def _fill(values: Floats, value: float) -> None:
    for at in range(len(values)):
        values[at] = value


@subkernel
def _take_root(losses: Floats, power: float) -> None:
    if power != 1:
        for at in range(len(losses)):
            losses[at] = 1 - max(1 - losses[at], 0.0) ** (1 / power)


@subkernel(fastmath=NO_NAN)
def _least_by_text(loss: Floats, side: TokenSide, least: Floats) -> None:
    """Fill in each text's least loss. In one loop over all the tokens, each of a text waits for the last."""
    if len(side.places) > LONG * len(least):
        for text in range(len(least)):
            best = 1.0
            for place in side.places[side.offsets[text] : side.offsets[text + 1]]:
                best = min(best, loss[np.uint64(place)])
            least[text] = best
        return
    _fill(least, 1.0)
    for token in range(len(side.places)):
        owner = np.uint64(side.owners[token])  # Unsigned, it needs no check for a negative index.
        least[owner] = min(least[owner], loss[np.uint64(side.places[token])])


@kernel(fastmath=NO_NAN)
def fill_means(
    losses: Floats,
    left: TokenSide,
    right: TokenSide,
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
    for token in left.holders:
        if left.places[token] != current:
            current = left.places[token]
            _least_by_text(losses[current], right, by_column)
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
