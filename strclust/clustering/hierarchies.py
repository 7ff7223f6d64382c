"""Build a hierarchy by any method."""

from importlib.util import find_spec
from typing import Any

import numpy as np

from strclust.clustering.lance_williams import Coefficients, lance_williams
from strclust.clustering.methods import HIERARCHIES, check_method
from strclust.clustering.tree import Hierarchy
from strclust.evaluation.checks import as_items
from strclust.evaluation.items import Floats, Items
from strclust.runtime import progress
from strclust.runtime.threads import limited_to

# Past this many items fastcluster takes over: it is twice as fast as SciPy, and works in place.
# Up to here SciPy is quick enough, and its way with tied distances is the one that users compare with.
FASTCLUSTER_ABOVE = 2_500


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
    if not isinstance(method, str):
        return lance_williams(items, method)
    if method == "diana":
        from strclust.clustering.diana import diana

        return diana(items.held().distances, len(items))
    if len(items) > FASTCLUSTER_ABOVE and find_spec("fastcluster"):
        import fastcluster

        distances, merges = items.condensed(), np.empty((len(items) - 1, 4))
        with progress.task("Building the tree"):
            # fastcluster.linkage copies the matrix first, even when told that it need not.
            fastcluster.linkage_wrap(len(items), distances, merges, fastcluster.mthidx[method])
        return merges
    from scipy.cluster.hierarchy import linkage

    items.require_matrices(2)
    return np.asarray(linkage(items.held().distances, method))  # type: ignore[arg-type]
