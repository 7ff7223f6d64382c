"""Draw a zoning: the map beside the front that it was chosen from."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from strclust.arrays.labels import Indices, members
from strclust.errors import StrclustError
from strclust.evaluation.internal import centroids
from strclust.evaluation.items import Floats
from strclust.report.fronts import plot_front
from strclust.tabu import Front
from strclust.tabu.maps import as_columns, degree_columns

COLOURS = np.array([
    "#4e79a7", "#f28e2b", "#59a14f", "#e15759", "#b07aa1", "#edc948",
    "#76b7b2", "#9c755f", "#ff9da7", "#2f3b73", "#a5c93d", "#8c8c8c",
])  # fmt: skip
INK = 60_000  # square points, shared among the dots
MOST_NUMBERED = 120  # zones; more numbers would hide the map
MOST_SHAPES = 5_000  # dots; more are drawn as one image, to keep an SVG or PDF small


def plot_zones(
    points: Any, front: Front, chosen: int | None = None, *, geographic: bool | None = None
) -> Figure:
    """Draw one solution, or else the default, with zones numbered from 1. `points` are as for `tabu.zone`.

    >>> from strclust import tabu
    >>> points = [[0, 0], [1, 0], [2, 1], [9, 1]]
    >>> plot_zones(points, tabu.zone(points, k=2)).axes[0].get_title(loc="left")
    '4 units in 2 zones'
    """
    chosen = front.default if chosen is None else chosen
    table, names = as_columns(points, "coordinates", front.labels.shape[1])
    if table.shape[1] != 2:
        raise StrclustError(f"A map is drawn from two coordinates, not {table.shape[1]}.")
    named = degree_columns(names)
    across, up = named or (0, 1)
    figure = Figure(figsize=(13, max(6.5, 2.8 * (len(front.names) - 1))), layout="constrained")
    left, right = figure.subfigures(1, 2, squeeze=False, width_ratios=(3, 2))[0]
    panel = left.subplots()
    _draw_map(
        panel, table[:, [across, up]], front.labels[chosen], bool(named) if geographic is None else geographic
    )
    panel.set_xlabel(names[across], parse_math=False)
    panel.set_ylabel(names[up], parse_math=False)
    plot_front(front, chosen, right)
    return figure


def _draw_map(panel: Axes, points: Floats, labels: Indices, geographic: bool) -> None:
    stretch = 1.0
    if geographic:
        if np.ptp(points[:, 0] % 360) < np.ptp(points[:, 0]) - 1:  # The map spans the date line.
            points[:, 0] %= 360
        stretch = 1 / max(0.1, np.cos(np.radians(points[:, 1].mean())))
    centres = centroids(points, labels)
    dot, many = float(np.clip(INK / len(points), 1.5, 120)) ** 0.5, len(points) > MOST_SHAPES
    shades = _shades(centres * (1, stretch))
    for shade, colour in enumerate(COLOURS):
        panel.plot(*points[shades[labels] == shade].T, "o", color=colour, ms=dot, mew=0, rasterized=many)
    box = {"boxstyle": "round,pad=0.2", "facecolor": "white", "alpha": 0.8, "linewidth": 0}
    for zone, units in enumerate(members(labels) if len(centres) <= MOST_NUMBERED else []):
        x, y = points[units[np.argmin(np.sum((points[units] - centres[zone]) ** 2, axis=1))]]
        panel.text(x, y, str(zone + 1), ha="center", va="center", size=8, weight="bold", bbox=box)
    panel.set_aspect(stretch, adjustable="datalim")
    panel.ticklabel_format(useOffset=False)
    panel.set_title(f"{len(points):,} units in {len(centres):,} zones", loc="left", size=11)


def _shades(centres: Floats) -> Indices:
    """Give each zone the colour whose nearest use so far is farthest away."""
    shades, room = np.empty(len(centres), np.intp), np.full((len(centres), len(COLOURS)), np.inf)
    for zone, centre in enumerate(centres):
        shades[zone] = shade = room[zone].argmax()
        room[:, shade] = np.minimum(room[:, shade], np.hypot(*(centres - centre).T))
    return shades
