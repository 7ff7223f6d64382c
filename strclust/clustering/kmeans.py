"""k-means by Lloyd's algorithm, from scikit-learn's k-means++ seeds.

The loop is ours because scikit-learn's has no bound on the intra-class sum, and does not say which
rule stopped it.
"""

from collections.abc import Callable
from functools import cache, partial
from math import ceil, log
from typing import NamedTuple

import numpy as np

from strclust.clustering.choice import affordable_starts, k_by_silhouette
from strclust.clustering.copies import Copies
from strclust.clustering.groups import Partition
from strclust.clustering.space import Space
from strclust.clustering.voronoi import ByCoordinates, by_first_appearance
from strclust.evaluation.checks import check_amount, check_count
from strclust.evaluation.items import Floats, Indices, Items
from strclust.evaluation.labels import membership
from strclust.runtime import progress
from strclust.runtime.threads import each_span

BLOCK_CELLS = 1 << 16  # distances at a time, few enough to stay in the cache
SEEDING_POINTS = 20_000  # or four a cluster: k-means++ on more would cost more than the iterations
STEPS_A_START = 30  # about what one start costs, in passes over the points
FEW = 30  # clusters, up to which one bad start could mislead the choice of k
MANY = 1_000  # clusters, past which fewer candidates are tried for each seed
ROUGH_ITERATIONS = 20  # enough to judge a k
MAX_ITERATIONS = 300


class Rules(NamedTuple):
    """When to stop, besides when no label changes."""

    max_iterations: int = MAX_ITERATIONS
    tolerance: float = 0.0
    intra_bound: float = 0.0


class Run(NamedTuple):
    cost: float
    labels: Indices
    centres: Floats
    iterations: int
    stopped_by: str


def kmeans(
    copies: Copies,
    seed: int,
    *,
    k: int | None = None,
    starts: int | None = None,
    max_iterations: int = MAX_ITERATIONS,
    tolerance: float = 0.0,
    intra_bound: float = 0.0,
    dimensions: int | None = None,
) -> Partition:
    """Stop when no label changes, no centroid moves further than `tolerance`, the intra-class sum is
    under `intra_bound`, or after `max_iterations`."""
    rules = Rules(
        check_count("max_iterations", max_iterations),
        check_amount("tolerance", tolerance),
        check_amount("intra_bound", intra_bound),
    )
    space = Space.of(copies.items, dimensions, seed, k)
    if k is None:
        k = choose_k(space, copies, seed)
        space = space.widened(dimensions, seed, k)
    best = best_run(space.points, copies.weights, k, seed, starts, rules)
    order, ranks = by_first_appearance(best.labels, len(best.centres))
    centres = best.centres[order[: len(np.unique(best.labels))]]
    return Partition(
        ranks[best.labels],
        ByCoordinates(space.place, partial(nearest_centres, centres=centres), np.arange(len(centres))),
        centres=centres,
        cost=best.cost,
        iterations=best.iterations,
        stopped_by=best.stopped_by,
    )


def choose_k(space: Space, copies: Copies, seed: int) -> int:
    """Return the k at which k-means has its best silhouette."""

    def fitter(rows: Indices, _: Items) -> Callable[[int], Indices]:
        points, weights = space.points[rows] - space.points.mean(axis=0), copies.weights[rows]

        @cache
        def seeds(count: int) -> Floats:
            return _seeds(points, weights, count, np.random.default_rng(seed))

        def labels(k: int) -> Indices:
            if k <= FEW:
                return best_run(points, weights, k, seed, 3, Rules()).labels
            # The first k of more seeds are good seeds too, so few draws serve every k.
            drawn = seeds(min(len(points), 4 ** ceil(log(k, 4))))
            return _lloyd(points, weights, drawn[:k], Rules(ROUGH_ITERATIONS)).labels

        return labels

    return k_by_silhouette(copies, seed, fitter)


def best_run(points: Floats, weights: Floats, k: int, seed: int, starts: int | None, rules: Rules) -> Run:
    """Return the run of least cost. The next start is not made once a run is under the bound."""
    k, random = min(k, len(points)), np.random.default_rng(seed)
    count = affordable_starts(starts, STEPS_A_START * len(points) * k)
    origin = points.mean(axis=0)  # Far from the origin, squares would swamp the differences.
    centred, best = points - origin, None
    with progress.task("Moving centroids", count) as advance:
        for _ in range(count):
            run = _lloyd(centred, weights, _seeds(centred, weights, k, random), rules)
            best = run if best is None or run.cost < best.cost else best
            advance(1)
            if best.cost < rules.intra_bound:
                break
    assert best is not None
    return best._replace(centres=best.centres + origin)


def nearest_centres(points: Floats, centres: Floats) -> Indices:
    """Return the index of the nearest centre to each point."""
    origin = centres.mean(axis=0)
    slopes = np.ascontiguousarray(-2 * (centres - origin).T)
    offsets = np.sum(slopes**2, axis=0) / 4 - origin @ slopes

    def nearest(start: int, stop: int) -> Indices:
        scores = points[start:stop] @ slopes
        scores += offsets
        return np.asarray(scores.argmin(axis=1))

    return np.concatenate(each_span(nearest, len(points), max(512, BLOCK_CELLS // len(centres))))


def _seeds(points: Floats, weights: Floats, k: int, random: np.random.Generator) -> Floats:
    from sklearn.cluster import kmeans_plusplus

    rows = random.choice(len(points), min(len(points), max(SEEDING_POINTS, 4 * k)), replace=False)
    state = int(random.integers(2**32))
    return np.asarray(
        kmeans_plusplus(
            points[rows],
            k,
            sample_weight=weights[rows],
            random_state=state,
            n_local_trials=None if k <= MANY else 2,
        )[0]
    )


def _lloyd(points: Floats, weights: Floats, centres: Floats, rules: Rules) -> Run:
    labels, iterations, stopped_by = nearest_centres(points, centres), 0, ""
    while not stopped_by:
        moved = _centroids(points, weights, labels, centres)
        shift = np.linalg.norm(moved - centres, axis=1).max()
        before, centres, labels, iterations = labels, moved, nearest_centres(points, moved), iterations + 1
        if rules.intra_bound and weights @ _squares(points, centres[labels]) < rules.intra_bound:
            stopped_by = "intra_bound"
        elif np.array_equal(labels, before):
            stopped_by = "labels"
        elif shift <= rules.tolerance:
            stopped_by = "tolerance"
        elif iterations == rules.max_iterations:
            stopped_by = "max_iterations"
    return Run(float(weights @ _squares(points, centres[labels])), labels, centres, iterations, stopped_by)


def _centroids(points: Floats, weights: Floats, labels: Indices, centres: Floats) -> Floats:
    """Return the clusters' means. An empty cluster starts again at the worst-served point."""
    totals, sums = np.bincount(labels, weights, len(centres)), membership(labels, weights).T @ points
    moved, filled = centres.copy(), np.flatnonzero(totals)
    moved[filled] = sums[filled] / totals[filled, None]
    if (empty := np.flatnonzero(totals == 0)).size:
        errors = _squares(points, moved[labels])
        worst = np.argsort(-errors, kind="stable")[: len(empty)]
        worst = worst[errors[worst] > 1e-20 * np.mean(points**2)]
        moved[empty[: len(worst)]] = points[worst]
    return moved


def _squares(points: Floats, others: Floats) -> Floats:
    gaps = points - others
    return np.asarray(np.einsum("ij,ij->i", gaps, gaps))
