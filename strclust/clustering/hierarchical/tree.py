"""The result of a hierarchical clustering, and what can be asked of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike

import numpy as np
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from strclust.arrays.labels import number_clusters
from strclust.clustering.choice import Jury, best_k, lone_widths
from strclust.clustering.copies import Copies
from strclust.clustering.hierarchical.dendrogram import MAX_LEAVES, Dendrogram, lay_out
from strclust.clustering.pictures import picture_format, save
from strclust.clustering.tags import SetMeasure, TreeTags, tree_relations
from strclust.errors import StrclustError, check_type
from strclust.evaluation.checks import check_amount, check_count, check_k
from strclust.evaluation.clades import Clades
from strclust.evaluation.internal import cophenetic_correlation
from strclust.evaluation.items import Floats, Indices, Items, Strings
lazy from strclust.clustering.hierarchical import dendrogram_figure, dendrogram_text


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """A tree of clades. `linkage` is in SciPy's format: row i makes clade n + i.

    >>> from strclust import hierarchy, relation
    >>> tree = hierarchy([[0], [1], [5]], "single")
    >>> tree.linkage.tolist()
    [[0.0, 1.0, 1.0, 2.0], [2.0, 3.0, 4.0, 3.0]]
    >>> tree.tags, relation(tree.tags[0], tree.tags[1])
    (TreeTags([3, 4], [3, 4], [4]), 1.0)
    """

    linkage: Floats
    _items: Items = field(repr=False)

    @cached_property
    def _clades(self) -> Clades:
        return Clades(self.linkage, len(self._items))

    @property
    def tags(self) -> TreeTags:
        """For each item, the set of the merges above it, the root included."""
        return TreeTags(self._clades)

    def tags_at(self, heights: Iterable[float]) -> list[frozenset[tuple[float, int]]]:
        """Return, for each item, the set of its groups at these heights, each as (height, label)."""
        chosen = [
            check_amount("height", one) for one in (heights if isinstance(heights, Iterable) else [heights])
        ]
        cuts = {height: self.cut(height=height).tolist() for height in chosen}
        return [frozenset(zip(cuts, labels, strict=True)) for labels in zip(*cuts.values(), strict=True)]

    def relation_matrix(self, measure: str | SetMeasure = "dice") -> Floats:
        """Return the n x n table of `relation` between the items' tags."""
        return tree_relations(self._clades, measure)

    def cut(self, k: int | None = None, *, height: float | None = None) -> Indices:
        """Return the labels of exactly `k` clusters, or of the clades up to `height`, or of `best_k`."""
        if height is not None:
            if k is not None:
                raise StrclustError("Cut a tree by k or by height, not both.")
            return self._clades.cut_at(check_amount("height", height))
        size = len(self._items)
        return self._clades.cut_into(self.best_k if k is None or not size else check_k(k, size))

    @cached_property
    def best_k(self) -> int:
        """The number of clusters with the best silhouette that a search finds."""
        ids = self._clades.cut_at(0)
        if (distinct := int(ids.max(initial=-1)) + 1) < 3:
            return distinct
        copies = Copies.by(self._items, ids)
        jury = Jury(copies.items, lone=lone_widths(copies))
        return best_k(lambda k: jury.silhouette(number_clusters(self.cut(k)[copies.firsts])), 2, distinct)

    def clade_height(self, items: Iterable[int]) -> float:
        """Return the height of the smallest clade that holds the items with these indices."""
        check_type("items", items, Iterable, "a list of indices")
        chosen = [check_count("An item's index", item, 0) for item in items]
        if not chosen or max(chosen) >= len(self._items):
            raise StrclustError(f"Give one or more indices of items, from 0 to {len(self._items) - 1:,}.")
        return float(self._clades.heights[self._clades.holding(np.array(chosen))])

    @cached_property
    def cophenetic_correlation(self) -> float:
        """Pearson's correlation of the distances with the heights at which pairs first share a clade."""
        return cophenetic_correlation(self._items, self.linkage)

    def text(
        self,
        *,
        labels: Iterable[object] | None = None,
        names: Sequence[str] | None = None,
        width: int = 100,
        max_leaves: int = MAX_LEAVES,
    ) -> str:
        """Return the dendrogram drawn for a terminal. The options are those of `plot`.

        >>> from strclust import hierarchy
        >>> print(hierarchy(["anna", "anne", "zoe"], metric="levenshtein").text(width=30))
             0                   0.875
         zoe ────────────────────────┐
        anna ───────┐                │
        anne ───────┴────────────────┘
        """
        return dendrogram_text.draw(self.dendrogram(labels=labels, names=names, max_leaves=max_leaves), width)

    def plot(
        self,
        path: str | PathLike[str] | None = None,
        *,
        labels: Iterable[object] | None = None,
        names: Sequence[str] | None = None,
        max_leaves: int = MAX_LEAVES,
        ax: Axes | None = None,
    ) -> Figure:
        """Draw the dendrogram, and save it if given a `path` (.svg, .png or .pdf).

        `labels` colour the clusters, and a line marks the cut that gives them. The leaves bear `names`: by
        default the strings, or else the indices. Past `max_leaves`, the lowest clades are one leaf each.
        """
        if ax is not None:
            check_type("ax", ax, Axes, "matplotlib's Axes")
        kind = "" if path is None else picture_format(path)
        figure = dendrogram_figure.draw(
            self.dendrogram(labels=labels, names=names, max_leaves=max_leaves), ax, path is None
        )
        if path is not None:
            try:
                save(figure, path, kind)
            except OSError as error:
                raise StrclustError(f"Cannot write {path}: {error.strerror}.") from None
        return figure

    def dendrogram(
        self,
        *,
        labels: Iterable[object] | None = None,
        names: Sequence[str] | None = None,
        max_leaves: int = MAX_LEAVES,
    ) -> Dendrogram:
        """Return the leaves and merges that `plot` and `text` draw."""
        check_type("names", names, Iterable | None, "a list of strings")
        default = self._items.strings if isinstance(self._items, Strings) else range(len(self._items))
        return lay_out(self._clades, list(map(str, default if names is None else names)), labels, max_leaves)
