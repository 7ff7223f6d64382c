"""Draw a clustering of strings or points in two dimensions."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
lazy from scipy.spatial.distance import squareform
lazy from sklearn.manifold import TSNE

from strclust.arrays.labels import Indices, members
from strclust.clustering.hierarchical.dendrogram import leaf_name
from strclust.evaluation.items import Floats, Items, Points, Strings
from strclust.report.scatter import scatter
from strclust.runtime.threads import openmp_threads

MOST_NAMED = 30  # clusters, the largest, that the key names by one of their strings
NAME_LENGTH = 32
MOST_PLACED = 1_500  # rows, by their distances: more take long, and hide each other
PERPLEXITY = 30  # about how many neighbours hold a row in its place


def plot_clusters(items: Items, labels: Indices, columns: Sequence[str], seed: int = 0) -> Figure:
    """Draw the items in their clusters' colours. `columns` name their coordinates, or their strings."""
    figure = Figure(figsize=(10, 7), layout="constrained")
    panel, count = figure.subplots(), int(labels.max(initial=-1)) + 1
    panel.set_title(f"{len(items):,} rows in {count:,} clusters", loc="left", size=11)
    if not count:
        return figure
    if isinstance(items, Points) and len(columns) <= 2:
        scatter(panel, np.pad(items.points, ((0, 0), (0, 2 - len(columns)))), labels)
        panel.set_xlabel(columns[0], parse_math=False)
        panel.set_ylabel("".join(columns[1:]), parse_math=False)
        panel.set_aspect("auto")  # The two columns may have different units.
        return figure
    rows = np.sort(
        np.random.default_rng(seed).choice(len(items), min(len(items), MOST_PLACED), replace=False)
    )
    scatter(panel, _by_neighbours(items.take(rows), seed), labels[rows])
    panel.set(xticks=[], yticks=[])
    drawn = f"A random {len(rows):,} rows" if len(rows) < len(items) else "The rows"
    panel.set_xlabel(f"{drawn}, each placed beside its nearest (t-SNE). Long distances mean little.")
    if isinstance(items, Strings):
        _draw_key(panel, items.strings, labels)
    return figure


def _by_neighbours(items: Items, seed: int) -> Floats:
    """Place the items in the plane. A projection would pile up the many clusters that are all far apart."""
    distances = squareform(items.condensed())
    if not distances.any():
        return np.zeros((len(items), 2))
    perplexity = min(PERPLEXITY, len(items) / 3)
    placer = TSNE(perplexity=perplexity, metric="precomputed", init="random", random_state=seed % 2**32)
    with openmp_threads():
        return np.asarray(placer.fit_transform(distances / distances.max()), np.float64)


def _draw_key(panel: Axes, strings: Sequence[str], labels: Indices) -> None:
    largest = sorted(members(labels), key=len, reverse=True)[:MOST_NAMED]
    lines = [
        f"{labels[own[0]] + 1}  {leaf_name(strings[own[0]], len(own) - 1, NAME_LENGTH)}"
        for own in sorted(largest, key=min)
    ]
    panel.text(1.02, 1, "\n".join(lines), transform=panel.transAxes, va="top", size=9, parse_math=False)
