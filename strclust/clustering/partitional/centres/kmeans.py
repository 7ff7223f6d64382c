"""k-means: the best of several runs of Lloyd's algorithm from k-means++ seeds."""

from collections.abc import Callable
from functools import cache, partial
from math import ceil, log

import numpy as np

from strclust.clustering.choice import affordable_starts, k_by_silhouette
from strclust.clustering.copies import Copies
from strclust.clustering.partitional.centres.lloyd import (
    MAX_ITERATIONS,
    Run,
    StoppingRules,
    lloyd,
    nearest_centres,
)
from strclust.clustering.partitional.centres.seeding import seeds
from strclust.clustering.partitional.result import Partition
from strclust.clustering.partitional.space import Space
from strclust.clustering.partitional.voronoi import ByCoordinates, by_first_appearance
from strclust.evaluation.checks import check_amount, check_count
from strclust.evaluation.items import Floats, Indices, Items
from strclust.runtime import progress

STEPS_A_START = 30  # about what one start costs, in passes over the points
FEW = 30  # clusters, up to which one bad start could mislead the choice of k
ROUGH_ITERATIONS = 20  # enough to judge a k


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
    rules = StoppingRules(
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
    centres = best.centres[order[: np.count_nonzero(np.bincount(best.labels))]]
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
        def drawn(count: int) -> Floats:
            return seeds(points, weights, count, np.random.default_rng(seed))

        def labels(k: int) -> Indices:
            if k <= FEW:
                return best_run(points, weights, k, seed, 3, StoppingRules()).labels
            # The first k of more seeds are good seeds too, so few draws serve every k.
            centres = drawn(min(len(points), 4 ** ceil(log(k, 4))))[:k]
            return lloyd(points, weights, centres, StoppingRules(ROUGH_ITERATIONS)).labels

        return labels

    return k_by_silhouette(copies, seed, fitter)


def best_run(
    points: Floats, weights: Floats, k: int, seed: int, starts: int | None, rules: StoppingRules
) -> Run:
    """Return the run of least cost. The next start is not made once a run is under the bound."""
    k, random = min(k, len(points)), np.random.default_rng(seed)
    count = affordable_starts(starts, STEPS_A_START * len(points) * k)
    origin = points.mean(axis=0)
    centred, best = points - origin, None
    with progress.task("Moving centroids", count) as advance:
        for _ in range(count):
            run = lloyd(centred, weights, seeds(centred, weights, k, random), rules)
            best = run if best is None or run.cost < best.cost else best
            advance(1)
            if best.cost < rules.intra_bound:
                break
    assert best is not None
    return best._replace(centres=best.centres + origin)
