"""k-medoids, straight on the distances."""

from collections.abc import Callable
from functools import partial

import numpy as np

from strclust.clustering.choice import affordable_starts, k_by_silhouette
from strclust.clustering.copies import Copies
from strclust.clustering.partitional.centres.faster_pam import SquareDistances, faster_pam
from strclust.clustering.partitional.result import Partition
from strclust.clustering.partitional.voronoi import NearestItem, by_first_appearance
from strclust.evaluation.checks import check_count
from strclust.evaluation.items import Floats, Indices, Items, Strings
from strclust.runtime import memory
from strclust.runtime.threads import both, each

SAMPLE = 8_000  # items among which medoids are sought, or four a cluster: its square is the time and memory
PASSES_A_START = 3  # about how often one start reads the table


def kmedoids(
    copies: Copies, seed: int, *, k: int | None = None, starts: int | None = None, sample: int | None = None
) -> Partition:
    """Find medoids that no single swap improves, among all the items or a `sample` of a long list."""
    items, weights = copies.items, copies.weights

    def fitter(rows: Indices, some: Items) -> Callable[[int], Indices]:
        table = _table(some)
        return lambda k: table[_search(table, weights[rows], k, seed, 1)].argmin(axis=0)

    k = min(k or k_by_silhouette(copies, seed, fitter), len(items))
    size = max(SAMPLE, 4 * k) if sample is None else check_count("sample", sample, k)
    if size < len(items):
        rows, shares = _sample(weights, size, seed)
        # The swaps of one start take one core, so another gets ready to assign the whole list.
        chosen, _ = both(partial(_search, _table(items.take(rows)), shares, k, seed, starts), items.prepare)
        medoids = rows[chosen]
    else:
        medoids = _search(_table(items), weights, k, seed, starts)

    found = items.scan(
        lambda _, block: (block.argmin(axis=1), block.min(axis=1)), columns=medoids, label="Assigning"
    )
    labels, distances = map(np.concatenate, zip(*found, strict=True))
    order, ranks = by_first_appearance(labels, k)
    used = np.unique(labels)  # A medoid at no distance from an earlier one has no members.
    return Partition(
        ranks[labels],
        NearestItem(items, medoids[used], ranks[used]),
        medoids=medoids[order[: len(used)]],
        cost=float(weights @ distances),
    )


def _search(table: SquareDistances, weights: Floats, k: int, seed: int, starts: int | None) -> Indices:
    """Return the best medoids of several starts, in ascending order."""
    randoms = np.random.default_rng(seed).spawn(affordable_starts(starts, PASSES_A_START * table.size))
    runs = each(lambda random: faster_pam(table, weights, k, random), randoms, "Swapping medoids")
    return np.sort(min(runs, key=lambda run: run[0])[1])


def _table(items: Items) -> SquareDistances:
    """Return all distances as a square, since a swap reads a row; single precision halves the reading."""
    size, halves = len(items), isinstance(items, Strings)  # A metric is too dear to run both ways round.
    needed = (8 if halves else 4) * size**2
    memory.require(
        needed, f"k-medoids on {size:,} items at once", "Give a smaller k or sample, or use dedupe."
    )
    source, table = items.held() if halves else items, np.empty((size, size), np.float32)
    # Distances in any unit must fit single precision. A power of two changes none of their digits.
    scale = 0.5 ** int(np.frexp(source.between(np.array([0]), np.arange(size)).max())[1])

    def fill(rows: Indices, block: Floats) -> None:
        block *= scale
        np.minimum(block, np.finfo(np.float32).max, out=table[rows[0] : rows[-1] + 1])

    source.scan(fill)
    return table


def _sample(weights: Floats, size: int, seed: int) -> tuple[Indices, Floats]:
    """Priority sampling: an item with many copies is always in, and the others stand for those left out."""
    priorities = weights / (1 - np.random.default_rng(seed).random(len(weights)))
    ranked = np.argpartition(-priorities, size)
    rows = np.sort(ranked[:size])
    return rows, np.maximum(weights[rows], priorities[ranked[size]])
