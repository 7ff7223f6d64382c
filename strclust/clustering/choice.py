"""Choose the number of clusters and of random starts, when the user leaves them out."""

from collections.abc import Callable
from functools import cache

import numpy as np

from strclust.evaluation.checks import check_count
from strclust.evaluation.internal import silhouette_widths
from strclust.evaluation.items import Indices, Items
from strclust.evaluation.labels import number_clusters
from strclust.runtime import progress

JUDGED_CELLS, LEAST_JURY = 4_000_000, 64  # distances and items in a jury: a steadier choice against time
SAMPLE = 3_000  # items clustered for each k that is tried: more can show more clusters, and take longer
START_WORK, MOST_STARTS = 40_000_000, 20  # distances read, over all starts: a better optimum against time
ALL_UP_TO, GROWTH = 8, 1.5  # The first search tries every small k, then steps up by this factor.


def best_k(score: Callable[[int], float], least: int, most: int) -> int:
    """Return the k with the highest score on a rising ladder, then closing in between the best rungs.

    >>> best_k(lambda k: -abs(k - 137), 2, 1000)
    137
    """
    tried = {least, most, *range(least, min(ALL_UP_TO, most))}
    rung = float(ALL_UP_TO)
    while rung < most:
        tried.add(round(rung))
        rung *= GROWTH
    score = cache(score)
    with progress.task("Choosing k"):
        while True:
            ks = sorted(tried)
            at = int(np.argmax([score(k) for k in ks]))
            between = {(ks[at] + other) // 2 for other in ks[max(at - 1, 0) : at + 2]} - tried
            if not between:
                return ks[at]
            tried |= between


class Jury:
    """A sample of the items, with their distances to all, by which many partitions are judged."""

    def __init__(self, items: Items, seed: int = 0) -> None:
        count = min(len(items), max(LEAST_JURY, JUDGED_CELLS // len(items)))
        self.rows = np.sort(np.random.default_rng(seed).choice(len(items), count, replace=False))
        self.distances = np.concatenate(items.scan(lambda _, block: block, columns=self.rows))

    def silhouette(self, labels: Indices) -> float:
        """Return the sample's mean silhouette."""
        return float(silhouette_widths(labels, self.rows, self.distances).mean())


def k_by_silhouette(
    items: Items, seed: int, fitter: Callable[[Indices, Items], Callable[[int], Indices]]
) -> int:
    """Return the best k for a sample of the items. `fitter(rows, those items)` gives their labels for each k."""
    if len(items) < 3:
        return len(items)
    rows = sample_rows(len(items), seed)
    sample = (items if len(rows) == len(items) else items.take(rows)).held()
    labels_for, jury = fitter(rows, sample), Jury(sample, seed)
    return best_k(lambda k: jury.silhouette(number_clusters(labels_for(k))), 2, len(rows) - 1)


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
