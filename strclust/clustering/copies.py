"""Equal items are clustered once, with their number as a weight."""

from dataclasses import dataclass

import numpy as np

from strclust.evaluation.items import Distances, Floats, Indices, Items, Points, Strings
from strclust.evaluation.labels import number_clusters
from strclust.metrics import SameSignature


@dataclass(frozen=True)
class Copies:
    """`items` are the distinct ones, in order of first appearance."""

    items: Items
    weights: Floats
    ids: Indices  # for each original item, which of `items` it is
    firsts: Indices  # for each of `items`, the first original

    @classmethod
    def of(cls, items: Items) -> "Copies":
        """Find the copies. Bare distances do not show any."""
        return cls.by(items, np.arange(len(items)) if isinstance(items, Distances) else _ids(items))

    @classmethod
    def by(cls, items: Items, ids: Indices) -> "Copies":
        """Take those for copies that share an id. The ids count from 0 in order of first appearance."""
        firsts = np.flatnonzero(np.diff(np.maximum.accumulate(ids), prepend=-1))
        distinct = items if len(firsts) == len(items) else items.take(firsts)
        return cls(distinct, np.bincount(ids).astype(np.float64), ids, firsts)


def _ids(items: Items) -> Indices:
    if isinstance(items, Points):
        rows = np.ascontiguousarray(items.points + 0.0)  # Minus zero becomes zero.
        if np.diff(np.sort(rows[:, 0])).all():
            return np.arange(len(rows))
        return number_clusters(rows.view(f"V{rows[0].nbytes}").ravel())
    assert isinstance(items, Strings)
    texts, ids = items.metric.distinct(items.strings)
    if isinstance(items.metric, SameSignature):
        # A string with no signature is unlike even its own copy.
        ids = np.where(items.metric.groups(texts)[ids] < 0, len(ids) + np.arange(len(ids)), ids)
    return number_clusters(ids)
