"""A dendrogram as a picture that grows with the list, so that every name keeps its size."""

from typing import cast

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from rich.cells import cell_len
lazy from matplotlib import pyplot

from strclust.clustering.hierarchical.dendrogram import NO_CLUSTER, Dendrogram

COLOURS = ("#1f6fb2", "#c8500a", "#1a8049", "#a23a9c", "#8a6d00", "#c22747", "#087f8c")  # legible on white
GREY = "#555555"
FONT_SIZE = 8  # points
LINE, LETTER, TREE, MARGIN = 0.16, 0.075, 6.0, 0.6  # inches


def draw(dendrogram: Dendrogram, ax: Axes | None = None, on_screen: bool = False) -> Figure:
    """Draw on `ax`, or on a new figure, which pyplot will show if it is `on_screen`."""
    ax = ax or _new_axes(dendrogram, on_screen)
    colours = [
        GREY if cluster == NO_CLUSTER else COLOURS[cluster % len(COLOURS)] for cluster in dendrogram.clusters
    ]
    count = len(dendrogram.names)

    ends = [(0.0, float(row)) for row in range(count)]
    lines, line_colours = [], []
    for upper, lower, height in dendrogram.merges:
        (_, top), (_, bottom) = ends[upper], ends[lower]
        lines += [
            [ends[upper], (height, top)],
            [ends[lower], (height, bottom)],
            [(height, top), (height, bottom)],
        ]
        line_colours += [colours[len(ends)]] * 3
        ends.append((height, (top + bottom) / 2))
    ax.add_collection(LineCollection(lines, colors=line_colours, linewidths=1, capstyle="projecting"))

    if dendrogram.cut is not None:
        ax.axvline(dendrogram.cut, color="black", linewidth=0.8, linestyle="--")
        ax.annotate(
            f"cut at {dendrogram.cut:.3g}", (dendrogram.cut, -1), (3, -2), textcoords="offset points",
            va="top", size=FONT_SIZE,
        )  # fmt: skip

    beside = ax.get_yaxis_transform()
    for row, (name, colour) in enumerate(zip(dendrogram.names, colours, strict=False)):
        ax.text(
            -0.005, row, name, transform=beside, ha="right", va="center", size=FONT_SIZE, color=colour,
            parse_math=False, usetex=False,
        )  # fmt: skip
    ax.set(xlim=(-0.005 * dendrogram.top, 1.02 * dendrogram.top), ylim=(max(count, 1), -1), yticks=[])
    ax.set_xlabel("Height", size=FONT_SIZE + 1)
    ax.tick_params(top=True, labeltop=True, labelsize=FONT_SIZE)
    ax.grid(axis="x", color="#e6e6e6", linewidth=0.6)
    ax.set_axisbelow(True)
    ax.spines[["left", "right"]].set_visible(False)

    return cast(Figure, ax.get_figure(root=True))


def _new_axes(dendrogram: Dendrogram, on_screen: bool) -> Axes:
    # Capitals and the broadest lower-case letters need half as much room again.
    widths = (cell_len(name) + sum(c.isupper() or c in "mw@%" for c in name) / 2 for name in dendrogram.names)
    left, tall = LETTER * max(widths, default=0) + MARGIN / 2, LINE * (len(dendrogram.names) + 2)
    width, height = left + TREE + MARGIN / 2, tall + 2 * MARGIN
    figure = (pyplot.figure if on_screen else Figure)(figsize=(width, height))
    return figure.add_axes((left / width, MARGIN / height, TREE / width, tall / height))
