"""Draw a front: what each step in one objective costs in another."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from matplotlib.ticker import FuncFormatter, MaxNLocator

from strclust.tabu import Front
from strclust.tabu.pareto import ranges

DOTS, CHOSEN, GREY = "#1f6fb2", "#c8500a", "#555555"
NUMBER_GAP = 0.07  # between solutions that get their number, as a share of the panel
LINEAR_BELOW = 0.01  # Imbalance is drawn by ratios above this, so that the fair end can be read.


def plot_front(front: Front, chosen: int | None = None, figure: FigureBase | None = None) -> FigureBase:
    """Draw each later objective against the first. Solutions are numbered from 1, as in `--front`.

    >>> from strclust import tabu
    >>> len(plot_front(tabu.zone([[0, 0], [1, 0], [2, 0], [9, 0]], k=2)).axes)
    1
    """
    chosen, count = front.default if chosen is None else chosen, len(front.names) - 1
    figure = figure or Figure(figsize=(6, 1.5 + 3 * count), layout="constrained")
    panels = figure.subplots(count, 1, sharex=True, squeeze=False)[:, 0]
    for column, panel in enumerate(panels, 1):
        _draw(panel, front, column, chosen)
    panels[0].set_title(f"Solution {chosen + 1} of {len(front)} on the front", loc="left", size=11)
    panels[-1].set_xlabel(_caption(front, 0), parse_math=False)
    return figure


def _draw(panel: Axes, front: Front, column: int, chosen: int) -> None:
    points = front.objectives[:, [0, column]]
    panel.scatter(points[:, 0], points[:, 1], s=14, color=DOTS, linewidths=0, clip_on=False)
    panel.scatter(
        points[chosen, 0],
        points[chosen, 1],
        s=90,
        facecolors="none",
        edgecolors=CHOSEN,
        linewidths=2,
        clip_on=False,
    )
    if front.names[column].startswith("imbalance"):
        panel.set_yscale("symlog", linthresh=LINEAR_BELOW, linscale=0.4)
        top = max(2 * LINEAR_BELOW, 1.3 * points[:, 1].max())
        ticks = np.outer(LINEAR_BELOW * 10.0 ** np.arange(6), [1, 2, 5]).ravel()
        panel.set_yticks([0, *ticks[ticks <= top]])
        panel.set_ylim(0, top)
        panel.yaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{share:.0%}"))
    panel.xaxis.set_major_locator(MaxNLocator(5))
    panel.ticklabel_format(axis="x", useOffset=False)
    panel.set_ylabel(_caption(front, column), parse_math=False)
    panel.grid(color="#e6e6e6", linewidth=0.6)
    panel.set_axisbelow(True)
    panel.spines[["top", "right"]].set_visible(False)

    spots = panel.transScale.transform(points)
    spots, numbered = spots / ranges(spots), list[int]()
    for row in (chosen, *range(len(front))):
        if all(np.hypot(*(spots[row] - spots[other])) > NUMBER_GAP for other in numbered):
            numbered.append(row)
            colour = CHOSEN if row == chosen else GREY
            panel.annotate(
                str(row + 1), tuple(points[row]), (6, 5), textcoords="offset points", size=8, color=colour
            )


def _caption(front: Front, column: int) -> str:
    return f"{front.names[column]} ({'higher' if front.maximised[column] else 'lower'} is better)"
