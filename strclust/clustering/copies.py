"""Equal items are clustered once, with their number as a weight."""

from dataclasses import dataclass

import numpy as np

from strclust.arrays.labels import first_members
from strclust.evaluation.items import Floats, Indices, Items


@dataclass(frozen=True)
class Copies:
    """`items` are the distinct ones, in order of first appearance."""

    items: Items
    weights: Floats
    ids: Indices  # for each original item, which of `items` it is
    firsts: Indices  # for each of `items`, the first original

    @classmethod
    def of(cls, items: Items) -> Copies:
        """Find the copies. Bare distances do not show any."""
        return cls.by(items, items.kinds())

    @classmethod
    def by(cls, items: Items, ids: Indices) -> Copies:
        """Take those for copies that share an id. The ids count from 0 in order of first appearance."""
        firsts = first_members(ids)
        distinct = items if len(firsts) == len(items) else items.take(firsts)
        return cls(distinct, np.bincount(ids).astype(np.float64), ids, firsts)
