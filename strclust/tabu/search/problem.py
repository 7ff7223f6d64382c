"""What the search works on: units, to be put into k groups under several objectives."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
lazy from scipy.sparse import csr_array, triu

from strclust.arrays.labels import Indices
from strclust.evaluation.items import Floats

# The kinds of objective, all minimised. Those from IMBALANCE on are the largest of one value a group.
SCATTER = 0  # squared distances to the centroid, in some of the features
MEDOID_SCATTER = 1
CUT = 2  # the strength of the links between groups
CLOSENESS = 3  # minus the sum of the distances between centres
IMBALANCE = 4  # in one feature, scaled so that a fair share is 1
DIAMETER = 5
RADIUS = 6

ROUNDING = 1e-12  # Values closer than this share of an objective's scale count as equal.
EVEN_ENOUGH = 0.005  # Imbalance is judged by ratios down to here, so 1% and 2% differ as 50% and 100% do.


class Objective(NamedTuple):
    """A kind of objective, with the features `first:last` that it reads."""

    kind: int
    first: int = 0
    last: int = 0


class Adjacency(NamedTuple):
    """A symmetric graph in compressed rows."""

    starts: Indices
    ends: Indices
    strengths: Floats

    def as_matrix(self) -> Any:
        return csr_array((self.strengths, self.ends, self.starts), shape=(len(self.starts) - 1,) * 2)


class Problem(NamedTuple):
    """Arrays of fixed types, empty where not needed, so that one compiled search serves every problem."""

    k: int
    objectives: Indices  # one `Objective` a row
    noise: Floats  # by objective, the largest difference that rounding can explain
    mass: Floats  # how many of the caller's items each unit stands for
    features: Floats
    dimensions: int  # The leading features are the position. With none, centres are medoids.
    compact: bool  # whether the scatter of the positions is an objective
    distances: Floats  # square
    widest: float  # of those distances
    tracks_reach: bool  # whether diameters or radii are needed
    links: Adjacency  # those that a cut counts, unless they are for `contiguous`
    contiguous: bool  # whether links must hold each group together


def build(
    k: int,
    objectives: Sequence[Objective],
    features: Floats,
    dimensions: int,
    *,
    distances: Floats | None = None,
    links: Any = None,
    contiguous: bool = False,
) -> Problem:
    """Return a problem. `links` is a symmetric sparse matrix, and scattered features are centred."""
    square = np.empty((0, 0)) if distances is None else distances
    widest = float(square.max(initial=0))
    graph = as_links(links)

    def scale(kind: int, first: int, last: int) -> float:
        if kind == SCATTER:
            return float(np.sum(features[:, first:last] ** 2))
        if kind == MEDOID_SCATTER:
            return float(np.einsum("ij,ij->i", square, square).min())
        if kind == CLOSENESS:
            return k * k * (widest or float(np.abs(features).max(initial=0)))
        return {CUT: float(graph.strengths.sum()), IMBALANCE: float(k)}.get(kind, widest)

    return Problem(
        k=k,
        objectives=np.array(objectives, np.intp),
        noise=ROUNDING * np.array([scale(*objective) or 1.0 for objective in objectives]),
        mass=np.ones(len(features)),
        features=np.array(features, np.float64, order="C"),
        dimensions=dimensions,
        compact=(SCATTER, 0, dimensions) in objectives,
        distances=square,
        widest=widest,
        tracks_reach=any(objective.kind >= DIAMETER for objective in objectives),
        links=graph,
        contiguous=contiguous,
    )


def as_links(matrix: Any) -> Adjacency:
    """Return a sparse matrix, or None, as links from each unit to others."""
    if matrix is None:
        return Adjacency(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0))

    upper = triu(matrix, 1)
    rows = (upper + upper.T).tocsr()
    return Adjacency(rows.indptr.astype(np.intp), rows.indices.astype(np.intp), rows.data.astype(np.float64))


def floors(problem: Problem) -> Floats:
    """Return, for each objective that is judged by ratios, what is added to it first; else 0."""
    return np.where(problem.objectives[:, 0] == IMBALANCE, EVEN_ENOUGH, 0.0)
