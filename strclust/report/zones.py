"""Draw a zoning: the map beside the front that it was chosen from."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from strclust.arrays.labels import Indices
from strclust.errors import StrclustError
from strclust.evaluation.items import Floats
from strclust.report.fronts import plot_front
from strclust.report.scatter import scatter
from strclust.tabu import Front
from strclust.tabu.maps import as_columns, degree_columns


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
    scatter(panel, points, labels, stretch)
    panel.set_title(f"{len(points):,} units in {labels.max() + 1:,} zones", loc="left", size=11)
