"""Coordinates for the methods that need them: the points themselves, or an embedding of the distances."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from strclust.clustering.partitional.voronoi import checked_new, distances_from
from strclust.errors import StrclustError
from strclust.evaluation.checks import check_count
from strclust.evaluation.items import Floats, Items, Points
from strclust.matrix import Embedding, embed_with
from strclust.matrix.embedding import LANDMARKS
from strclust.runtime import memory

# An embedding gets a dimension a cluster, within these limits: more tell more apart, and slow every step.
LEAST_DIMENSIONS, MOST_DIMENSIONS = 128, 400
COPIES_HELD = 3  # of the points, while a method works on them


@dataclass(frozen=True)
class Space:
    """`points` has a row for each item."""

    items: Items
    points: Floats
    embedding: Embedding | None = None

    @classmethod
    def of(cls, items: Items, dimensions: int | None, seed: int, k: int | None = None) -> Space:
        if isinstance(items, Points):
            if dimensions is not None:
                raise StrclustError("Points keep their own coordinates. Leave dimensions out.")
            return cls(items, items.points)
        usual = int(np.clip(k or 0, LEAST_DIMENSIONS, MOST_DIMENSIONS))
        wanted = usual if dimensions is None else check_count("dimensions", dimensions)
        size = 8 * COPIES_HELD * len(items) * min(wanted, len(items), LANDMARKS)
        memory.require(size, f"Embedding {len(items):,} items", "Ask for fewer dimensions, or use kmedoids.")
        with items.threads():
            embedding = embed_with(len(items), items.between, min(wanted, len(items)), seed)
        filled = max(1, int(embedding.points[embedding.landmarks].any(axis=0).sum()))
        return cls(items, np.ascontiguousarray(embedding.points[:, :filled]), embedding)

    def widened(self, dimensions: int | None, seed: int, k: int) -> Space:
        """Return the space that `k` would have got, had it been known from the start."""
        return self if dimensions or k <= LEAST_DIMENSIONS else self.of(self.items, None, seed, k)

    def place(self, data: Any) -> Floats:
        """Return the coordinates of new items."""
        new = checked_new(self.items, data)
        if self.embedding is None:
            return np.asarray(new)
        blocks = distances_from(self.items, new, self.embedding.landmarks)
        return np.vstack(list(map(self.embedding.place_by_distances, blocks)))[:, : self.points.shape[1]]
