"""A tree laid out in a row, so that each clade is a run of leaves."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from scipy.cluster.hierarchy import is_valid_linkage

from strclust.arrays.labels import number_clusters
from strclust.errors import StrclustError
from strclust.evaluation.items import Floats, Indices


class Clades:
    """Clades are numbered as in SciPy: the items first, then the merges. A parent outnumbers its children.

    So the smallest clade that holds two items is the greatest of the `joins` between their places.
    """

    def __init__(self, linkage: Floats, size: int) -> None:
        count = size + len(linkage)
        self.size = size
        self.children: Indices = linkage[:, :2].astype(np.intp)
        self.sizes: Indices = np.concatenate((np.ones(size), linkage[:, 3])).astype(np.intp)
        self.heights: Floats = np.concatenate((np.zeros(size), linkage[:, 2]))
        merges, sizes = list(enumerate(self.children.tolist(), size)), self.sizes.tolist()

        starts, depths, self.parents = [0] * count, [0] * count, [-1] * count
        for clade, (left, right) in reversed(merges):
            starts[left], starts[right] = starts[clade], starts[clade] + sizes[left]
            depths[left] = depths[right] = depths[clade] + 1
            self.parents[left] = self.parents[right] = clade
        peaks = self.heights.tolist()
        for clade, (left, right) in merges:
            peaks[clade] = max(peaks[clade], peaks[left], peaks[right])

        self.starts = np.array(starts, np.intp)  # the place of a clade's first leaf
        self.depths = np.array(depths, np.intp)  # the number of merges above it
        self.peaks = np.array(peaks)  # its greatest height within: centroid and median merges can fall
        self.places = self.starts[:size]
        self.order = np.argsort(self.places)
        self.joins = size + np.argsort(self.starts[self.children[:, 1]])  # between each leaf and the next

    @classmethod
    def checked(cls, linkage: Any, size: int) -> Clades:
        """Return the clades of a linkage that may have come from anywhere."""
        try:
            table = np.asarray(linkage, np.float64)
        except TypeError, ValueError:
            table = np.empty(0)
        if table.shape != (max(size - 1, 0), 4) or (size > 1 and not is_valid_linkage(table)):
            raise StrclustError(f"This is not a linkage of {size:,} items, in SciPy's format.")
        return cls(table, size)

    def cut_into(self, k: int) -> Indices:
        """Return the labels when the last k - 1 merges are undone."""
        return self._labels(self.joins >= 2 * self.size - k)

    def cut_at(self, height: float) -> Indices:
        """Return the labels of the largest clades with no merge above `height`."""
        return self._labels(self.peaks[self.joins] > height * (1 + 1e-12))

    def above(self, item: int) -> frozenset[int]:
        """Return the merges above an item."""
        found: list[int] = []
        while (clade := self.parents[item]) >= 0:
            path, length = self._paths[clade]
            found += path[:length]
            item = path[0]
        return frozenset(found)

    @cached_property
    def _paths(self) -> dict[int, tuple[list[int], int]]:
        """Each merge's path down through larger children, and its place on it. Few lie above any item."""
        paths: dict[int, tuple[list[int], int]] = {}
        larger = self.children[np.arange(len(self.children)), self.sizes[self.children].argmax(axis=1)]
        for clade, child in reversed(list(enumerate(larger.tolist(), self.size))):
            path, length = paths.setdefault(clade, ([clade], 1))
            path.append(child)
            paths[child] = path, length + 1
        return paths

    def holding(self, items: Indices) -> int:
        """Return the smallest clade that holds all of `items`."""
        places = self.places[items]
        return int(self.joins[places.min() : places.max()].max(initial=items[0]))

    def shared_with(self, item: int) -> Indices:
        """Return the smallest clade that an item shares with each item."""
        place = self.places[item]
        before = np.maximum.accumulate(self.joins[:place][::-1])[::-1]
        return np.concatenate((before, [item], np.maximum.accumulate(self.joins[place:])))[self.places]

    def _labels(self, breaks: NDArray[np.bool_]) -> Indices:
        return number_clusters(np.concatenate(([0], np.cumsum(breaks)))[self.places])
