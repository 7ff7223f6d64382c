"""Build a tree from the leaves up, in the one matrix and on all cores."""

import numpy as np

from strclust.clustering.hierarchical.agglomerative.closest_first import merge_in_turn
from strclust.clustering.hierarchical.agglomerative.forest import Forest
from strclust.clustering.hierarchical.agglomerative.lance_williams import (
    ON_SQUARES,
    OWN,
    REDUCIBLE,
    SINGLE,
    tabulated,
)
from strclust.clustering.hierarchical.agglomerative.reciprocal import merge_in_rounds
from strclust.clustering.hierarchical.agglomerative.spanning import merge_along_tree
from strclust.clustering.methods import HIERARCHIES, Coefficients
from strclust.errors import StrclustError
from strclust.evaluation.items import BLOCK_CELLS, Floats, Items
from strclust.runtime import progress
from strclust.runtime.threads import each

LARGEST = 1e140  # distance, whose square can still be weighted by the sizes of groups


def agglomerate(items: Items, method: str | Coefficients) -> Floats:
    """Return the linkage under a standard method's name, or under Lance-Williams coefficients."""
    code, own = (HIERARCHIES.index(method), ()) if isinstance(method, str) else (OWN, method)
    if code == OWN:
        tabulated(own, 1, 1, np.ones(1, np.intp))  # Fail before the matrix is made.
    distances = items.condensed()
    if code in ON_SQUARES:
        each(_square, np.array_split(distances, 1 + len(distances) // BLOCK_CELLS))
    with progress.task("Building the tree", len(items) - 1) as advance:
        forest = Forest(distances, len(items), advance)
        if code == SINGLE:
            merge_along_tree(forest)
        else:
            if code in REDUCIBLE:
                merge_in_rounds(forest, code)
            merge_in_turn(forest, code, own)
    linkage = forest.linkage(by_height=code in REDUCIBLE)
    if code in ON_SQUARES:
        linkage[:, 2] **= 0.5
    return linkage


def _square(distances: Floats) -> None:
    if (largest := distances.max()) > LARGEST:
        raise StrclustError(f"A distance of {largest:g} is too large to square. Scale the data down.")
    distances *= distances
