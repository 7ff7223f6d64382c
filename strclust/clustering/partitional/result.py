"""The result of a partition."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strclust.clustering.tags import SetMeasure, relation, require_relations
from strclust.errors import StrclustError
from strclust.evaluation.items import Floats, Indices


@dataclass(frozen=True, eq=False, repr=False)
class Partition:
    """One label an item, counting from 0 in order of first appearance.

    The other fields are None for the methods that do not have them.

    >>> from strclust import partition
    >>> groups = partition([[0], [1], [9], [10]], "kmeans", k=2)
    >>> groups
    Partition(4 items, k=2, cost=1, iterations=1, stopped_by=labels)
    >>> groups.centres.tolist(), groups.assign([[8]]).tolist(), groups.tags[0]
    ([[0.5], [9.5]], [1], frozenset({0}))
    """

    labels: Indices
    _assign: Callable[[Any], Indices] | None = field(default=None)
    centres: Floats | None = None  # kmeans, mixture: a row a cluster; for strings, in the embedding
    medoids: Indices | None = None  # kmedoids: the index of each cluster's medoid
    cost: float | None = None  # kmeans: the intra-class sum; kmedoids: the sum of distances to medoids
    iterations: int | None = None  # kmeans, mixture
    stopped_by: str | None = None  # kmeans, mixture: the rule that ended the run
    memberships: Floats | None = None  # mixture: each item's probability of each component
    log_likelihood: float | None = None  # mixture: of all the items
    radius: float | None = None  # density, threshold
    cell_size: float | None = None  # grid
    noise: NDArray[np.bool_] | None = None  # density, grid: in no dense region, and so alone

    @property
    def k(self) -> int:
        """The number of clusters."""
        return int(self.labels.max(initial=-1)) + 1

    @cached_property
    def tags(self) -> list[frozenset[int]]:
        """For each item, the set of its one tag."""
        sets = [frozenset((label,)) for label in range(self.k)]
        return [sets[label] for label in self.labels.tolist()]

    def assign(self, new_items: Any) -> Indices:
        """Return the label of the nearest cluster to each new item.

        New items are of the kind that was clustered. Where that was distances, give a table with
        a row for each new item, of its distances to all the old ones.
        """
        if self._assign is None:
            raise StrclustError("This partition has no clusters to assign to: it was made from no items.")
        return self._assign(new_items)

    def relation_matrix(self, measure: str | SetMeasure = "dice") -> Floats:
        """Return the n x n table of `relation` between the items' tags."""
        require_relations(len(self.labels))
        together, apart = relation({0}, {0}, measure), relation({0}, {1}, measure)
        return np.where(self.labels[:, None] == self.labels, together, apart)

    def __repr__(self) -> str:
        details = [
            f", {name}={value:.6g}" if isinstance(value, float) else f", {name}={value}"
            for name, value in vars(self).items()
            if isinstance(value, int | float | str)
        ]
        return f"Partition({len(self.labels):,} items, k={self.k}{''.join(details)})"
