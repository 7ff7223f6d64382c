"""Where the leaves and merges of a dendrogram go, whatever draws them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from strclust.arrays.labels import Indices, number_clusters
from strclust.errors import StrclustError
from strclust.evaluation.checks import check_count
from strclust.evaluation.clades import Clades

MAX_LEAVES = 1_000  # A picture with a line each for more is too long for most viewers.
NAME_LENGTH = 60  # characters, past which a name is cut short
NO_CLUSTER = -1


class Merge(NamedTuple):
    """Joins two nodes: the leaves are numbered first, from the top, and then the merges."""

    upper: int
    lower: int
    height: float


@dataclass(frozen=True)
class Dendrogram:
    """`clusters` has, for each node, the cluster of several items that holds it whole, or NO_CLUSTER."""

    names: list[str]
    merges: list[Merge]
    clusters: list[int]
    cut: float | None = None  # the height that parts those clusters, if one does

    @property
    def top(self) -> float:
        """The height at which the scale ends."""
        return max((merge.height for merge in self.merges), default=0.0) or 1.0


def lay_out(clades: Clades, names: list[str], labels: Iterable[object] | None, max_leaves: int) -> Dendrogram:
    """Return the top of the tree, down to `max_leaves` leaves."""
    size = clades.size
    numbers = np.arange(size) if labels is None else number_clusters(labels)
    if len(names) != size or len(numbers) != size:
        raise StrclustError(f"The tree has {size:,} items. Give one name and one label for each.")
    first_drawn = 2 * size - min(size, check_count("max_leaves", max_leaves, 2))
    drawn = np.arange(first_drawn, len(clades.sizes))
    children = clades.children[drawn - size]
    leaves = children[children < first_drawn] if size > 1 else np.arange(size)
    leaves = leaves[np.argsort(clades.starts[leaves])]

    nodes = np.concatenate((leaves, drawn))
    node_of = {clade: node for node, clade in enumerate(nodes.tolist())}
    merges = [
        Merge(node_of[upper], node_of[lower], height)
        for (upper, lower), height in zip(children.tolist(), clades.heights[drawn].tolist(), strict=True)
    ]

    in_a_row = number_clusters(numbers[clades.order])
    runs = np.cumsum(np.diff(in_a_row, prepend=0) != 0)
    first, last = clades.starts[nodes], clades.starts[nodes] + clades.sizes[nodes] - 1
    whole = (runs[first] == runs[last]) & (np.bincount(in_a_row)[in_a_row[first]] > 1)
    clusters = np.full(len(nodes), NO_CLUSTER)
    clusters[whole] = np.unique(in_a_row[first][whole], return_inverse=True)[1]

    leaf_names = [
        leaf_name(names[clades.order[clades.starts[leaf]]], clades.sizes[leaf] - 1) for leaf in leaves
    ]
    return Dendrogram(
        leaf_names, merges, clusters.tolist(), None if labels is None else _cut(clades, in_a_row)
    )


def _cut(clades: Clades, in_a_row: Indices) -> float | None:
    """Return the height halfway from the last merge within a cluster to the first between two."""
    parted, heights = np.diff(in_a_row) != 0, clades.peaks[clades.joins]
    if not parted.any() or parted.sum() != in_a_row.max():
        return None
    within, between = heights[~parted].max(initial=0), heights[parted].min()
    return float(within + between) / 2 if within <= between else None


def leaf_name(text: str, others: int, length: int = NAME_LENGTH) -> str:
    """Return one short line, free of the control codes that would steer a terminal or break an SVG."""
    line = " ".join("".join(letter if letter.isprintable() else " " for letter in text[:1000]).split())
    if len(line) > length:
        line = line[: length - 1] + "…"
    return f"{line} (+{others:,})" if others else line
