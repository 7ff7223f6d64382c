"""Every distance within a list of strings, or between two lists."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from strclust.errors import StrclustError
from strclust.matrix.checks import TOO_LONG, checked_strings, require_matrix, row_starts
from strclust.metrics import Metric, MetricLike, Scorer, as_metric
from strclust.metrics.base import Floats, Processor
from strclust.metrics.tokens import offsets_of
from strclust.runtime import memory
from strclust.runtime.threads import each, each_span, limited_to

SCORING = "Scoring pairs"
TILE_WIDTH = 8192  # columns to a block: more share the set-up, fewer stay in the cache
MOSTLY_DISTINCT = 0.96  # above this share, scoring the repeats again costs less than copying their rows


def distance_matrix(
    strings: Iterable[str],
    others: Iterable[str] | None = None,
    *,
    metric: MetricLike = None,
    processor: Processor | None = None,
    dtype: DTypeLike = np.float64,
    jobs: int | None = None,
) -> NDArray[Any]:
    """Return the distances among `strings`, condensed in SciPy's order, or from each to each of `others`.

    `metric` is a name, a metric or a function of two strings; the default is Monge-Elkan over Gotoh.
    `dtype=np.float32` halves the memory.

    >>> distance_matrix(["anna", "anne", "otto"], metric="levenshtein")
    array([0.25, 1.  , 1.  ])
    >>> distance_matrix(["anna", "otto"], ["ANNE"], metric="levenshtein", processor=str.lower)
    array([[0.25],
           [1.  ]])
    """
    chosen, texts = as_metric(metric, processor), checked_strings(strings)
    if not isinstance(dtype, str | type | np.dtype) or dtype not in (
        float,
        "float32",
        "float64",
        np.float32,
        np.float64,
    ):
        raise StrclustError(f"dtype must be float32 or float64, not {dtype!r}.")
    with limited_to(jobs):
        if others is None:
            return _condensed(chosen, texts, np.dtype(dtype))
        return _rectangular(chosen, texts, checked_strings(others, "others"), np.dtype(dtype))


def square_form(condensed: Floats, count: int) -> Floats:
    """Return the square matrix of `count` items. SciPy's `squareform` costs a small job its import.

    >>> square_form(np.array([0.5]), 2).tolist()
    [[0.0, 0.5], [0.5, 0.0]]
    """
    square = np.zeros((count, count))
    for row, start in enumerate(row_starts(count).tolist()):
        square[row, row + 1 :] = square[row + 1 :, row] = condensed[start : start + count - row - 1]
    return square


def refuse_one_way(metric: Metric) -> None:
    """Raise unless the metric gives a pair one distance."""
    if metric.one_way:
        raise StrclustError(
            "This metric is one-way, but the pairs within one list need one distance each. Make it "
            "symmetric=True, or pass the list twice, as strings and as others."
        )


def threads_for(scorer: Scorer) -> Any:
    """Return the context in which to call `scorer`."""
    return limited_to(1 if scorer.holds_gil else None)


def _condensed(metric: Metric, texts: list[str], dtype: np.dtype[Any]) -> NDArray[Any]:
    refuse_one_way(metric)
    count = len(texts)
    require_matrix(count, itemsize=dtype.itemsize)
    distinct, ids = metric.distinct(texts)
    scorer = metric.scorer(distinct)
    copies, bounds = np.argsort(ids, kind="stable"), offsets_of(np.bincount(ids))
    firsts, lasts = copies[bounds[:-1]], copies[bounds[1:] - 1]
    starts = [*row_starts(count).tolist(), count * (count - 1) // 2]
    matrix = np.empty(starts[-1], dtype)

    def fill(start: int, stop: int) -> None:
        """Score some distinct texts against those that occur after them, and write every copy's row."""
        first = int(firsts[start])
        later = lasts > first
        block = scorer.block(np.arange(start, stop), np.flatnonzero(later)).astype(dtype, copy=False)
        places = (later.cumsum() - 1)[ids[first + 1 :]]
        rows = copies[bounds[start] : bounds[stop]]
        for row, text in zip(rows.tolist(), (ids[rows] - start).tolist(), strict=True):
            block[text].take(places[row - first :], None, matrix[starts[row] : starts[row + 1]], "clip")

    def fill_in_order(start: int, stop: int) -> None:
        """Score some rows against the later ones, repeats and all."""
        np.concatenate(scorer.triangle(ids[start:stop], ids[stop:]), out=matrix[starts[start] : starts[stop]])

    with threads_for(scorer):
        if len(distinct) < MOSTLY_DISTINCT * count or scorer.holds_gil:
            each_span(fill, len(distinct), scorer.strip, SCORING)
        else:
            each_span(fill_in_order, count, scorer.strip, SCORING)
    return matrix


def _rectangular(metric: Metric, left: list[str], right: list[str], dtype: np.dtype[Any]) -> NDArray[Any]:
    what = f"A distance matrix of {len(left):,} by {len(right):,}"
    memory.require(len(left) * len(right) * dtype.itemsize, what, TOO_LONG)
    (rows, row_ids), (columns, column_ids) = metric.distinct(left), metric.distinct(right)
    repeats = (len(rows), len(columns)) != (len(left), len(right))
    if repeats:
        memory.require((len(left) * len(right) + len(rows) * len(columns)) * dtype.itemsize, what, TOO_LONG)
    scorer = metric.scorer(rows + columns)
    matrix = np.empty((len(rows), len(columns)), dtype)
    height = scorer.strip * max(1, TILE_WIDTH // 4 // max(len(columns), 1))

    def fill(corner: tuple[int, int]) -> None:
        top, side = corner
        tile = matrix[top : top + height, side : side + TILE_WIDTH]
        tile[:] = scorer.block(top + np.arange(len(tile)), len(rows) + side + np.arange(tile.shape[1]))

    tops, sides = range(0, len(rows), height), range(0, len(columns), TILE_WIDTH)
    with threads_for(scorer):
        each(fill, [(top, side) for top in tops for side in sides], SCORING)
    if not repeats:
        return matrix
    whole = np.empty((len(left), len(right)), dtype)
    step = max(1, (1 << 18) // max(len(right), 1))

    def expand(start: int, stop: int) -> None:
        matrix[row_ids[start:stop]].take(column_ids, 1, whole[start:stop], "clip")

    each_span(expand, len(left), step)
    return whole
