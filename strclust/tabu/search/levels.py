"""Merge nearby units, so that a large problem can be searched in outline first."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
lazy from scipy.sparse import csr_array

from strclust.arrays.labels import Indices
from strclust.evaluation.items import Floats
from strclust.tabu.search.contiguity import flood, islands
from strclust.tabu.search.problem import Problem, as_links
from strclust.tabu.search.state import FREE

# An outline has at least this many units, and this many a group: more see finer, fewer search wider.
OUTLINE_UNITS, OUTLINE_PER_GROUP = 1_000, 24
STEP = 8  # the most units, on average, that one level merges into one


def coarsen(problem: Problem, random: np.random.Generator) -> tuple[Problem, Indices] | None:
    """Return a smaller problem and each unit's number in it, or None if this one is searched as it is."""
    size, least = len(problem.mass), max(OUTLINE_UNITS, OUTLINE_PER_GROUP * problem.k)
    if size < 2 * least or not problem.dimensions:
        return None
    count = max(least, size // STEP)
    if problem.contiguous:
        seeds = seeds_on_every_island(problem, np.ones(size), count, random)
        grown = np.full(size, FREE, np.int32)
        grown[seeds] = np.arange(count)
        flood(problem.links, grown, seeds)
        cells = grown.astype(np.intp)
    elif problem.tracks_reach:
        cells = _balls(problem.distances, count)
    else:
        cells = bisect(problem.features[:, : problem.dimensions], problem.mass, count)

    merge: Any = csr_array((np.ones(size), (cells, np.arange(size))), shape=(count, size))
    mass = merge @ problem.mass
    features = merge @ (problem.features * problem.mass[:, None]) / mass[:, None]
    links = as_links(merge @ problem.links.as_matrix() @ merge.T if len(problem.links.starts) else None)
    outline = problem._replace(mass=mass, features=np.ascontiguousarray(features), links=links)
    return outline._replace(distances=cdist(features, features)) if problem.tracks_reach else outline, cells


def _balls(distances: Floats, count: int) -> Indices:
    """Gather points around `count` of them, each the farthest from those before. Outliers stay alone."""
    cells, nearest = np.zeros(len(distances), np.intp), np.full(len(distances), np.inf)
    for cell in range(count):
        seed = nearest.argmax()
        cells[distances[seed] < nearest] = cell
        np.minimum(nearest, distances[seed], out=nearest)
        cells[seed], nearest[seed] = cell, -1
    return cells


def seeds_on_every_island(problem: Problem, odds: Floats, count: int, random: np.random.Generator) -> Indices:
    """Return `count` different units drawn by their `odds`, with at least one on each island."""
    drawn = np.argsort(random.exponential(size=len(odds)) / np.maximum(odds, 1e-9 * odds.max()))
    later = np.ones(len(odds), bool)
    later[np.unique(islands(problem.links)[drawn], return_index=True)[1]] = False
    return drawn[np.argsort(later, kind="stable")[:count]]


def bisect(points: Floats, loads: Floats, count: int) -> Indices:
    """Cut points into `count` boxes of about equal load, by halving each box across its widest axis.

    >>> bisect(np.array([[0.0], [9], [1], [5]]), np.array([1.0, 3, 1, 1]), 2).tolist()
    [0, 1, 0, 0]
    """
    order, sizes, quotas = np.arange(len(points)), np.array([len(points)]), np.array([count])
    while len(sizes) < count:
        starts, box = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
        placed = points[order]
        spread = np.add.reduceat(placed**2, starts) - np.add.reduceat(placed, starts) ** 2 / sizes[:, None]
        order = order[np.lexsort((placed[np.arange(len(box)), spread.argmax(axis=1)[box]], box))]
        load = loads[order]
        before, half = np.cumsum(load) - load, quotas // 2
        middle = before[starts] + np.add.reduceat(load, starts) * half / quotas
        lower = np.add.reduceat(before + load / 2 < middle[box], starts, dtype=np.intp)
        lower = np.clip(lower, half, sizes - quotas + half) * (half > 0)
        sizes, quotas = np.c_[lower, sizes - lower].ravel(), np.c_[half, quotas - half].ravel()
        sizes, quotas = sizes[quotas > 0], quotas[quotas > 0]
    boxes = np.empty(len(points), np.intp)
    boxes[order] = np.repeat(np.arange(count), sizes)
    return boxes
