"""Greedy k-means++ (Arthur and Vassilvitskii, 2007), with the candidates for many seeds measured at once.

A pool of candidates is drawn by the squared distances of the moment. As seeds are added, each is kept with
the share of its squared distance that remains, so the draws are as if made afresh for every seed.
"""

from math import log

import numpy as np

from strclust.evaluation.items import Floats
from strclust.runtime.threads import each_span

SEEDING_POINTS = 20_000  # or four a cluster: k-means++ on more would cost more than the iterations
MANY = 1_000  # clusters, past which only two candidates are tried for each seed
POOL = 256  # candidates: more make a faster product, and more of them go stale
PRODUCTS_AT_ONCE = 1 << 26  # multiplications that are worth a thread


def seeds(points: Floats, weights: Floats, k: int, random: np.random.Generator) -> Floats:
    """Return `k` points that are well spread. The first few of them are so too."""
    rows = random.choice(len(points), min(len(points), max(SEEDING_POINTS, 4 * k)), replace=False)
    points, weights = points[rows], weights[rows]
    norms = np.einsum("ij,ij->i", points, points)
    trials = 2 + int(log(k)) if k <= MANY else 2
    chosen = [int(random.choice(len(points), p=weights / weights.sum()))]
    gaps = _squares(points, norms, chosen)[0]
    while len(chosen) < k and (total := weights @ gaps) > 0:
        count = min(POOL, trials * min(1 + len(chosen) // 4, k - len(chosen)))
        pool = random.choice(len(points), count, p=weights * gaps / total)
        bars, table = random.random(count) * gaps[pool], _squares(points, norms, pool.tolist())
        start = 0
        while len(chosen) < k:
            kept = start + np.flatnonzero(gaps[pool[start:]] >= bars[start:])[:trials]
            if len(kept) < trials:
                break
            left = np.minimum(table[kept], gaps)
            best = np.argmin(left @ weights)
            chosen.append(int(pool[kept[best]]))
            gaps, start = left[best], kept[-1] + 1
    return points.take(np.resize(chosen, k), axis=0)  # Seeds repeat once every point lies on one.


def _squares(points: Floats, norms: Floats, rows: list[int]) -> Floats:
    """Return the squared distances from some of the points to all."""
    slopes, table = -2 * points[rows], np.empty((len(rows), len(points)))

    def fill(start: int, stop: int) -> None:
        block = slopes @ points[start:stop].T
        block += norms[start:stop]
        block += norms[rows, None]
        np.maximum(block, 0, out=table[:, start:stop])

    each_span(fill, len(points), max(512, PRODUCTS_AT_ONCE // (len(rows) * max(points.shape[1], 64))))
    table[np.arange(len(rows)), rows] = 0
    return table
