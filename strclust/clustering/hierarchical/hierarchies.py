"""Build a hierarchy by any method."""

from typing import Any

import numpy as np
lazy from scipy.cluster.hierarchy import linkage

from strclust.clustering.hierarchical.tree import Hierarchy
from strclust.clustering.methods import HIERARCHIES, Coefficients, check_method
from strclust.evaluation.checks import as_items
from strclust.evaluation.items import Floats, Items
from strclust.runtime.threads import limited_to
lazy from strclust.clustering.hierarchical.agglomerative.agglomeration import agglomerate
lazy from strclust.clustering.hierarchical.diana import diana

# Up to so many items SciPy is quick enough, and its way with tied distances is the one that users compare
# with. Beyond, it matters that it uses one core and a second copy of the matrix.
SCIPY_UP_TO = 2_500
SOONER = {"centroid": 1_000, "median": 1_000}  # Where many distances tie, its time for these grows faster.


def hierarchy(
    data: Any, method: str | Coefficients = "average", *, metric: Any = None, jobs: int | None = None
) -> Hierarchy:
    """Arrange strings (under `metric`), points or condensed distances in a tree of clades.

    `method` is single, complete, average, weighted, centroid, median, ward or diana; or the
    Lance-Williams coefficients `(a_i, a_j, b, g)`, or a function of the sizes `(n_i, n_j, n_l)`
    that returns them.

    >>> tree = hierarchy(["smith", "smyth", "jones", "janes"], metric="levenshtein")
    >>> tree.cut(k=2).tolist(), round(tree.clade_height([0, 1]), 2)
    ([0, 0, 1, 1], 0.2)
    """
    if isinstance(method, str):
        check_method(method, HIERARCHIES)
    items = as_items(data, metric)
    with limited_to(jobs):
        return Hierarchy(_linkage(items, method) if len(items) > 1 else np.empty((0, 4)), items)


def _linkage(items: Items, method: str | Coefficients) -> Floats:
    if isinstance(method, str) and method == "diana":
        return diana(items.held().distances, len(items))
    if not isinstance(method, str) or len(items) > min(SCIPY_UP_TO, SOONER.get(method, np.inf)):
        return agglomerate(items, method)

    items.require_matrices(2)
    return np.asarray(linkage(items.held().distances, method))  # type: ignore[arg-type]
