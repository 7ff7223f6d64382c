"""Choose the number of clusters and of random starts, when the user leaves them out."""

from collections.abc import Callable

import numpy as np

from strclust.arrays.labels import number_clusters
from strclust.clustering.copies import Copies
from strclust.errors import StrclustError
from strclust.evaluation.checks import check_count
from strclust.evaluation.internal import silhouette_widths
from strclust.evaluation.items import Floats, Indices, Items, Points
from strclust.runtime import memory, progress

JUDGED_CELLS, LEAST_JURY = 4_000_000, 64  # distances and items in a jury: a steadier choice against time
JURY_COPIES = 3  # of its distances, while they are read
SAMPLE = 3_000  # items clustered for each k that is tried: more can show more clusters, and take longer
START_WORK, MOST_STARTS = 40_000_000, 20  # distances read, over all starts: a better optimum against time
MOST_CLOUDS = 100  # of points, or a tenth of the sample: trying more would take most of the time
LONE, LONE_REPEATED = 0.25, 0.5  # the silhouettes at which structure is commonly called weak, and fair
SPARSE = 0.1  # If this share of a sample is alone, the whole list has more clusters than the sample.
MOST_WORK = 400_000_000  # items x clusters, past which a k of our own choosing would run for many minutes
FINEST = 0.02  # The search ends when its neighbours are within this share of the best k.
ALL_UP_TO, GROWTH = 8, 1.5  # The first search tries every small k, then steps up by this factor.


def best_k(score: Callable[[int], float], least: int, most: int, patience: float = np.inf) -> int:
    """Return the k with the highest score on a rising ladder, then closing in between the best rungs.

    The climb ends `patience` rungs after the best.

    >>> best_k(lambda k: -abs(k - 37), 2, 1000)
    37
    """
    scores: dict[int, float] = {}
    with progress.task("Choosing k"):
        k = least
        while k not in scores and (not scores or len(scores) - np.argmax([*scores.values()]) <= patience):
            scores[k] = score(k)
            k = min(most, k + 1 if k < ALL_UP_TO else round(k * GROWTH))
        while True:
            ks = sorted(scores)
            at = int(np.argmax([scores[k] for k in ks]))
            beside = [k for k in ks[max(at - 1, 0) : at + 2] if abs(k - ks[at]) > max(1, FINEST * k)]
            if not beside:
                return ks[at]
            scores |= {(ks[at] + k) // 2: score((ks[at] + k) // 2) for k in beside}


class Jury:
    """A sample of the items, with their distances to all, by which many partitions are judged.

    `lone` is what each item scores in a cluster by itself; by default 0, as in the plain silhouette.
    """

    def __init__(self, items: Items, seed: int = 0, lone: Floats | None = None) -> None:
        count = min(len(items), max(LEAST_JURY, JUDGED_CELLS // len(items)))
        what = f"Choosing a setting for {len(items):,} items"
        memory.require(
            8 * JURY_COPIES * count * len(items), what, "Give the k, radius or cell_size yourself."
        )
        self.rows = np.sort(np.random.default_rng(seed).choice(len(items), count, replace=False))
        self.distances = np.concatenate(items.scan(lambda _, block: block, columns=self.rows))
        self._lone = 0.0 if lone is None else lone[self.rows]

    def silhouette(self, labels: Indices) -> float:
        """Return the sample's mean silhouette."""
        alone = np.bincount(labels)[labels[self.rows]] == 1
        return float(np.mean(silhouette_widths(labels, self.rows, self.distances) + alone * self._lone))


def lone_widths(copies: Copies) -> Floats:
    """Return what each item should score by itself.

    Many strings have no kin in a list. At the plain silhouette's 0, any pairing of them would be a gain.
    """
    if isinstance(copies.items, Points):
        return np.zeros(len(copies.items))
    return np.where(copies.weights > 1, LONE_REPEATED, LONE)


def k_by_silhouette(
    copies: Copies, seed: int, fitter: Callable[[Indices, Items], Callable[[int], Indices]]
) -> int:
    """Return the best k for a sample. `fitter(rows, those items)` gives their labels for each k."""
    items = copies.items
    if len(items) < 3:
        return len(items)
    rows = sample_rows(len(items), seed)
    sample = (items if len(rows) == len(items) else items.take(rows)).held()
    labels_for, jury = fitter(rows, sample), Jury(sample, seed, lone_widths(copies)[rows])
    most = len(rows) if not isinstance(items, Points) else min(len(rows), max(MOST_CLOUDS, len(rows) // 10))
    k = best_k(lambda k: jury.silhouette(number_clusters(labels_for(k))), 2, most)
    if (
        len(rows) == len(items)
        or (alone := np.mean(np.bincount(labels_for(k)) == 1) * k / len(rows)) < SPARSE
    ):
        return k
    # As often as a sampled item is alone, one outside the sample starts a new cluster (Good and Turing).
    k += round(float(alone) * (len(items) - len(rows)))
    if k * len(items) > MOST_WORK:
        raise StrclustError(
            f"These {len(items):,} items seem to form about {k:,} tiny clusters, too many for this method. "
            "Give a smaller k, or use the threshold method, or dedupe."
        )
    return k


def sample_rows(size: int, seed: int) -> Indices:
    """Return the items on which k is chosen."""
    return np.sort(np.random.default_rng(seed).choice(size, min(size, SAMPLE), replace=False))


def affordable_starts(starts: int | None, work: float) -> int:
    """Return the user's number of random starts, or as many as are cheap if each is so much `work`."""
    return (
        check_count("starts", starts)
        if starts is not None
        else int(np.clip(START_WORK // work, 1, MOST_STARTS))
    )
