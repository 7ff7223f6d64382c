"""Extend a partition to new items: each goes to the cluster at the least distance."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy from scipy.spatial.distance import cdist

from strclust.errors import StrclustError
from strclust.evaluation.checks import as_values, check_points, check_table
from strclust.evaluation.items import BLOCK_CELLS, Floats, Indices, Items, Points, Strings
from strclust.matrix import distance_matrix
from strclust.metrics import Comparator, Levenshtein, SameSignature
from strclust.runtime.threads import one_blas_thread


@dataclass(frozen=True)
class NearestItem:
    """Gives a new item the label of the nearest of `sites`: the medoids, or all the members."""

    items: Items
    sites: Indices
    labels: Indices  # of the sites

    def __call__(self, data: Any) -> Indices:
        items, new = self.items, checked_new(self.items, data)
        if (tree := items.tree(self.sites)) is not None:
            return np.asarray(self.labels[tree.query(new)[1]])
        blocks = distances_from(items, new, self.sites)
        if isinstance(items, Strings) and isinstance(items.metric, Comparator | SameSignature):
            # A comparator says only yes or no. Among the sites that it cannot tell apart, spelling decides.
            spelling = Strings(items.strings, Levenshtein(processor=items.metric.processor))
            finer = distances_from(spelling, new, self.sites)
            blocks = (block + tiebreak / 2 for block, tiebreak in zip(blocks, finer, strict=True))
        return np.concatenate([self.labels[block.argmin(axis=1)] for block in blocks])


@dataclass(frozen=True)
class ByCoordinates:
    """Places new items in the space, and gives them the label that `predict` finds there."""

    place: Callable[[Any], Floats]
    predict: Callable[[Floats], Indices]
    labels: Indices  # of what `predict` returns

    def __call__(self, data: Any) -> Indices:
        points = self.place(data)
        with one_blas_thread():  # as when it was fitted
            return self.labels[self.predict(points)] if len(points) else np.empty(0, np.intp)


def checked_new(items: Items, data: Any) -> Any:
    """Return new items as a list or an array, if they are of the same kind as `items`."""
    new = as_values(data)
    if isinstance(items, Strings):
        if not isinstance(new, list):
            raise StrclustError("The clusters are of strings. Give the new items as a list of strings.")
        return new
    width = items.points.shape[1] if isinstance(items, Points) else len(items)
    if not len(new):
        return np.empty((0, width))
    if isinstance(new, list) or new.shape[1:] != (width,):
        row = "coordinates" if isinstance(items, Points) else "distances, one to each old item"
        raise StrclustError(f"Give the new items as a table, each a row of {width:,} {row}.")
    (check_points if isinstance(items, Points) else check_table)(new)
    return new


def distances_from(items: Items, new: Any, sites: Indices) -> Iterator[Floats]:
    """Yield the distances from checked new items to `sites`, in one block of rows or more."""
    old = items.take(sites) if isinstance(items, Points | Strings) else items
    step = max(64, 4 * BLOCK_CELLS // len(sites))
    for start in range(0, max(len(new), 1), step):
        part = new[start : start + step]
        if isinstance(old, Strings):
            yield distance_matrix(part, old.strings, metric=old.metric)
        else:
            yield np.asarray(cdist(part, old.points)) if isinstance(old, Points) else part[:, sites]


def by_first_appearance(labels: Indices, count: int) -> tuple[Indices, Indices]:
    """Return the `count` clusters in order of first appearance, any empty ones last, and each one's rank."""
    firsts = np.full(count, len(labels))
    np.minimum.at(firsts, labels, np.arange(len(labels)))
    order = np.argsort(firsts, kind="stable")
    return order, np.argsort(order)
