"""Draw points in the colours of their groups, so that neighbouring groups differ."""

import numpy as np
from matplotlib.axes import Axes

from strclust.arrays.labels import Indices, members
from strclust.evaluation.internal import centroids
from strclust.evaluation.items import Floats

COLOURS = np.array([
    "#4e79a7", "#f28e2b", "#59a14f", "#e15759", "#b07aa1", "#edc948",
    "#76b7b2", "#9c755f", "#ff9da7", "#2f3b73", "#a5c93d", "#8c8c8c",
])  # fmt: skip
INK = 60_000  # square points, shared among the dots
MOST_NUMBERED = 120  # groups; more numbers would hide the dots
MOST_SHAPES = 5_000  # dots; more are drawn as one image, to keep an SVG or PDF small


def scatter(panel: Axes, points: Floats, labels: Indices, stretch: float = 1.0) -> None:
    """Draw the points, and number their groups from 1. A step up is `stretch` times as long as one across."""
    numbers, labels = np.unique(labels, return_inverse=True)
    centres = centroids(points, labels)
    dot, many = float(np.clip(INK / len(points), 1.5, 120)) ** 0.5, len(points) > MOST_SHAPES
    shades = _shades(centres * (1, stretch))
    for shade, colour in enumerate(COLOURS):
        panel.plot(*points[shades[labels] == shade].T, "o", color=colour, ms=dot, mew=0, rasterized=many)
    box = {"boxstyle": "round,pad=0.2", "facecolor": "white", "alpha": 0.8, "linewidth": 0}
    for group, own in enumerate(members(labels) if len(centres) <= MOST_NUMBERED else []):
        x, y = points[own[np.argmin(np.sum((points[own] - centres[group]) ** 2, axis=1))]]
        panel.text(x, y, str(numbers[group] + 1), ha="center", va="center", size=8, weight="bold", bbox=box)
    panel.set_aspect(stretch, adjustable="datalim")
    panel.ticklabel_format(useOffset=False)


def _shades(centres: Floats) -> Indices:
    """Give each group the colour whose nearest use so far is farthest away."""
    if len(centres) > MOST_SHAPES:
        return np.arange(len(centres)) % len(COLOURS)
    shades, room = np.empty(len(centres), np.intp), np.full((len(centres), len(COLOURS)), np.inf)
    for group, centre in enumerate(centres):
        shades[group] = shade = room[group].argmax()
        room[:, shade] = np.minimum(room[:, shade], np.hypot(*(centres - centre).T))
    return shades
