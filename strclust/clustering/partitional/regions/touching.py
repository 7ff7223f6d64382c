"""The cells of a grid that touch, by a side or a corner."""

import numpy as np
from scipy.spatial import KDTree

from strclust.clustering.partitional.regions.dense_regions import BYTES_A_PAIR, PROBES
from strclust.evaluation.items import Floats, Indices
from strclust.runtime import memory
from strclust.runtime.threads import each_span

TREE_DIMENSIONS = 6  # In more, a k-d tree visits most cells, and sets of bits do that much faster.
PERIOD = 64  # A set of bits serves the coordinates that are this far apart: memory against false candidates.
BLOCK_WORDS = 1 << 19  # of 64 bits at a time


def touching(corners: Floats) -> Indices:
    """Return two rows: the ends of each pair of cells whose whole coordinates all differ by 1 at most.

    >>> touching(np.array([[0.0, 0.0], [5.0, 0.0], [1.0, 1.0]])).tolist()
    [[0], [2]]
    """
    if corners.shape[1] <= TREE_DIMENSIONS:
        tree, probes = KDTree(corners), corners[:: max(1, len(corners) // PROBES)]
        _require(len(corners) * np.mean(tree.query_ball_point(probes, 1, p=np.inf, return_length=True)))
        return np.asarray(tree.query_pairs(1, p=np.inf, output_type="ndarray").T)
    corners = corners[:, np.argsort(-corners.std(axis=0), kind="stable")]
    order = np.argsort(corners[:, 0], kind="stable")
    return np.asarray(order[_by_bits(corners[order])])


def _require(count: float) -> None:
    memory.require(BYTES_A_PAIR * count, "Joining the cells that touch", "Give a smaller cell_size.")


def _by_bits(corners: Floats) -> Indices:
    """Intersect, over the axes, the sets of the cells that are near along each. The first axis is sorted."""
    size, places = len(corners), (corners.T % PERIOD).astype(np.uint8)
    words, ends = -(-size // 64), np.searchsorted(corners[:, 0], corners[:, 0] + 1, "right")
    axes, cells = np.arange(len(places))[:, None], np.arange(size, dtype=np.uint64)
    sets = np.zeros((len(places), PERIOD, words), np.uint64)
    np.add.at(sets, (axes, places, cells // 64), 1 << cells % 64)
    sets |= np.roll(sets, 1, axis=1) | np.roll(sets, -1, axis=1)
    wrapped = corners.T[np.ptp(corners, axis=0) >= PERIOD - 1]

    def pairs(start: int, stop: int) -> Indices:
        span = slice(start // 64, ends[stop - 1] // 64 + 1)
        near = np.bitwise_and.reduce(sets[axes, places[:, start:stop], span])
        rows, columns = np.nonzero(near)
        which, bits = np.nonzero(
            np.unpackbits(near[rows, columns, None].astype("<u8").view(np.uint8), 1, bitorder="little")
        )
        found = np.array([start + rows[which], 64 * (span.start + columns[which]) + bits])
        found = found[:, found[0] < found[1]]
        for along in wrapped:
            found = found[:, np.abs(along[found[0]] - along[found[1]]) <= 1]
        return np.asarray(found)

    probes = range(0, size, max(1, size // PROBES))
    _require(2 * size * np.mean([pairs(probe, probe + 1).shape[1] for probe in probes]))
    return np.hstack(each_span(pairs, size, 1 + BLOCK_WORDS // (words * len(axes))))
