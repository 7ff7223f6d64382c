"""Choose a radius or a cell size, when the user leaves it out."""

from collections.abc import Callable

import numpy as np

from strclust.clustering.choice import Jury
from strclust.evaluation.external import evaluate
from strclust.evaluation.items import Floats, Indices, Items, Points
from strclust.runtime import progress

STEPS = 32  # scales tried
REACH = 50  # The largest scale brings most items this many neighbours,
MOST_PAIRS = 4_000_000  # unless that makes more pairs than this.
PLATEAU, STEADY = (
    1.4,
    0.97,
)  # Clusters are plain if a scale this much larger has this adjusted Rand with them.
CLOUDS = 0.35  # Chance alone clumps one cloud of points to nearly this silhouette.
GATHERED = 0.8  # With fewer of the items in clusters of three or more, steadiness shows nothing.
GIANT = 0.95  # Once a cluster has this share of the items, everything has run together.


def scales(distances: Floats, min_size: int) -> Floats:
    """Return the scales worth trying, given a column of distances to all items for each of a sample."""
    size, sample = distances.shape
    reach = min(max(REACH, 4 * min_size), size - 1)
    nearest = np.partition(distances, reach, axis=0)[reach]
    affordable = min(distances.size - 1, sample * max(2 * MOST_PAIRS // size, 2 * min_size))
    # Stop short of that distance: nearly all pairs of unrelated strings may tie at it.
    ceiling = np.partition(distances.ravel(), affordable)[affordable]
    least = distances.min(where=distances > 0, initial=np.inf)
    if least >= ceiling:
        return np.array([min(least, 2.0) / 2])
    largest = np.clip(np.quantile(nearest, 0.75), least, distances.max(where=distances < ceiling, initial=0))
    return np.linspace(0, largest, STEPS + 1)[1:]


def best_scale(candidates: Floats, labels_at: Callable[[float], Indices], jury: Jury, items: Items) -> float:
    """Return the scale of the steadiest clusters, of any shape; if none are, of the best silhouette."""
    tried: list[Indices] = []
    with progress.task("Choosing the scale", len(candidates)) as advance:
        for scale in candidates.tolist():
            labels = labels_at(scale)
            if np.bincount(labels).max() > GIANT * len(labels):
                break
            tried.append(labels)
            advance(1)

    steadiest, chosen = STEADY, None
    for at, later in enumerate(np.searchsorted(candidates, candidates * PLATEAU)):
        if later < len(tried) and np.mean(np.bincount(tried[at])[tried[at]] > 2) > GATHERED:
            steadiness = evaluate(tried[at], tried[later]).adjusted_rand
            if steadiness > steadiest:
                steadiest, chosen = steadiness, (at + later) // 2
    if chosen is None:
        widths = np.array([jury.silhouette(labels) for labels in tried])
        best = np.flatnonzero(widths == widths.max(initial=CLOUDS if isinstance(items, Points) else 0))
        chosen = best[len(best) // 2] if len(best) else min(len(tried), len(candidates) - 1)
    return float(candidates[chosen])
