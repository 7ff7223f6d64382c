"""Coordinates for the methods that need them: the points themselves, or an embedding of the distances."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from strclust.clustering.voronoi import checked_new, distances_from
from strclust.errors import StrclustError
from strclust.evaluation.checks import check_count
from strclust.evaluation.items import Floats, Items, Points
from strclust.matrix import Embedding, embed_with

DIMENSIONS = 128  # of an embedding: more tell more small clusters apart, and slow every step


@dataclass(frozen=True)
class Space:
    """`points` has a row for each item."""

    items: Items
    points: Floats
    embedding: Embedding | None = None

    @classmethod
    def of(cls, items: Items, dimensions: int | None, seed: int) -> "Space":
        if isinstance(items, Points):
            if dimensions is not None:
                raise StrclustError("Points keep their own coordinates. Leave dimensions out.")
            return cls(items, items.points)
        wanted = DIMENSIONS if dimensions is None else check_count("dimensions", dimensions)
        with items.threads():
            embedding = embed_with(len(items), items.between, min(wanted, len(items)), seed)
        filled = max(1, int(embedding.points[embedding.landmarks].any(axis=0).sum()))
        return cls(items, np.ascontiguousarray(embedding.points[:, :filled]), embedding)

    def place(self, data: Any) -> Floats:
        """Return the coordinates of new items."""
        new = checked_new(self.items, data)
        if self.embedding is None:
            return np.asarray(new)
        blocks = distances_from(self.items, new, self.embedding.landmarks)
        return np.vstack(list(map(self.embedding.place_by_distances, blocks)))[:, : self.points.shape[1]]
