"""Cluster strings, points or distances under several internal measures at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
lazy from scipy.sparse import csr_array
lazy from scipy.spatial.distance import squareform

from strclust.arrays.labels import Indices, number_clusters
from strclust.clustering import hierarchy, partition
from strclust.errors import StrclustError, suggest
from strclust.evaluation import intra
from strclust.evaluation.checks import as_items, check_count, check_k
from strclust.evaluation.internal import NEIGHBOURS, silhouette_widths
from strclust.evaluation.items import Items, Points
from strclust.runtime import memory
from strclust.runtime.threads import each, limited_to, thread_count
from strclust.tabu.front import Front, in_order
from strclust.tabu.search.budget import budget, check_limits
from strclust.tabu.search.driver import search
from strclust.tabu.search.problem import (
    CLOSENESS,
    CUT,
    DIAMETER,
    MEDOID_SCATTER,
    RADIUS,
    SCATTER,
    Objective,
    Problem,
    build,
)
from strclust.tabu.search.state import Labels

KINDS = {"intra": SCATTER, "inter": CLOSENESS, "diameter": DIAMETER, "radius": RADIUS, "connectivity": CUT}
DEFAULT_OBJECTIVES = ("intra", "connectivity")
LINKAGES = ("ward", "average", "complete", "single")  # Their cuts are starts near the ends of a front.
STARTS_AT_ONCE = 3  # Each copies the distances, and three copies fit where the square will be.
LINKAGE_LIMIT = 3_000  # points; past this their matrix would cost more than the search
# The silhouette flatters a split that only sets some outliers apart. So the default choice must explain
# this share of the scatter that the tightest solution explains.
TIGHT = 0.95
SILHOUETTE_CELLS = 1 << 22  # distances read to judge a solution: a steadier default choice against time


def cluster(
    data: Any,
    k: int,
    objectives: Sequence[str] = DEFAULT_OBJECTIVES,
    *,
    metric: Any = None,
    seed: int = 0,
    iterations: int | None = None,
    seconds: float | None = None,
    size: int | None = None,
    jobs: int | None = None,
) -> Front:
    """Return the ways to make `k` clusters that best trade off two or more `objectives`.

    `data` is strings (compared by `metric`), points or condensed distances. The objectives are `intra`,
    `inter`, `diameter`, `radius` and `connectivity`, as in `strclust.evaluation`. The search stops after
    `iterations` tabu walks or `seconds`, and keeps at most `size` solutions; the defaults suit the data.
    The default choice has the best silhouette of those that are nearly the tightest.

    >>> front = cluster([[0], [1], [2], [8], [9], [20]], k=2, objectives=("intra", "diameter"))
    >>> front.objectives.round(1).tolist()
    [[70.0, 9.0]]
    >>> front.choose().tolist()
    [0, 0, 0, 0, 0, 1]
    """
    names = _checked(objectives)
    with limited_to(jobs):
        items = as_items(data, metric)
        k, seed = check_k(k, len(items)), check_count("seed", seed, 0)
        columns = items.points.shape[1] if isinstance(items, Points) else 0
        check_limits(len(items), columns, len(names), iterations, seconds, size)
        if not columns or {"diameter", "radius"} & set(names):
            _require_square(items, k)
        items = items if isinstance(items, Points) else items.held()
        starts = _starts(items, k, seed)
        problem = _problem(items, k, names)
        limits = budget(problem, iterations, seconds, size)
        first = names.index("intra") if "intra" in names else 0
        found = search(problem, limits, seed, lambda values: int(values[:, first].argmin()), starts)
        costs, labels = in_order(*found)
        maximised = np.array([name == "inter" for name in names])
        return Front(labels, np.abs(costs), names, maximised, _best_silhouette(items, labels))


def _checked(objectives: Sequence[str]) -> tuple[str, ...]:
    names = (
        tuple(objectives) if np.iterable(objectives) and not isinstance(objectives, str) else (objectives,)
    )
    for name in names:
        if not isinstance(name, str) or name not in KINDS:
            raise StrclustError(f'There is no objective "{name}". {suggest(str(name), KINDS)}')
    if len(set(names)) < max(2, len(names)):
        raise StrclustError(f"Give two or more different objectives to trade off, from: {', '.join(KINDS)}.")
    return tuple(map(str, names))


def _require_square(items: Items, k: int) -> None:
    advice = "Leave out diameter and radius." if isinstance(items, Points) else "Use k-medoids, or a sample."
    needed = len(items) * (16.0 * len(items) + 24 * k * thread_count())
    memory.require(needed, f"Tabu search on all the distances of {len(items):,} items", advice)


def _problem(items: Items, k: int, names: Sequence[str]) -> Problem:
    size, kinds = len(items), [KINDS[name] for name in names]
    if isinstance(items, Points):
        points = items.points - items.points.mean(axis=0)
    else:
        points, kinds = np.empty((size, 0)), [MEDOID_SCATTER if kind == SCATTER else kind for kind in kinds]
    dimensions, links = points.shape[1], None
    if CUT in kinds:
        nearest = items.nearest(NEIGHBOURS)
        rows, ranks = np.indices(nearest.shape).reshape(2, -1)
        links = csr_array((1 / (1 + ranks), (rows, nearest.ravel())), shape=(size, size))
        links = links + links.T
    distances = squareform(items.held().distances) if not dimensions or max(kinds) >= DIAMETER else None
    objectives = [Objective(kind, 0, dimensions) for kind in kinds]
    return build(k, objectives, points, dimensions, distances=distances, links=links)


def _starts(items: Items, k: int, seed: int) -> list[Labels]:
    """Return what the single-objective methods find, so that the front is never behind them."""
    if not 1 < k < len(items) or (isinstance(items, Points) and len(items) > LINKAGE_LIMIT):
        return []
    held = items.held()

    def cut(method: str) -> Indices:
        if method in LINKAGES:
            return hierarchy(held, method).cut(k)
        return partition(held, method, k, seed=seed).labels

    with limited_to(min(thread_count(), STARTS_AT_ONCE)):
        starts = each(cut, LINKAGES if isinstance(items, Points) else (*LINKAGES, "kmedoids"))
    return [labels.astype(np.int32) for labels in starts if labels.max() == k - 1]


def _best_silhouette(items: Items, labels: Indices) -> int:
    if len(items) ** 2 > SILHOUETTE_CELLS:
        rows = np.sort(np.random.default_rng(0).permutation(len(items))[: int(SILHOUETTE_CELLS**0.5)])
        items, labels = items.take(rows), labels[:, rows]
    everyone = np.arange(len(items))
    square = items.between(everyone, everyone)
    explained = intra(items, np.zeros_like(everyone)) - np.array(each(lambda row: intra(items, row), labels))
    tight = np.flatnonzero(explained >= explained.max() - (1 - TIGHT) * abs(explained.max()))
    widths = each(lambda row: silhouette_widths(number_clusters(row), everyone, square).mean(), labels[tight])
    return int(tight[np.argmax(widths)])
