"""Points whose distances follow those of the items: classical scaling, on landmarks for long lists."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from strclust.errors import StrclustError
from strclust.matrix.checks import checked_distances, checked_strings
from strclust.matrix.dense import distance_matrix, refuse_one_way, threads_for
from strclust.metrics import Metric, MetricLike, as_metric
from strclust.metrics.base import Floats, Indices
from strclust.runtime import memory
from strclust.runtime.threads import each_span, one_blas_thread
lazy from strclust.matrix.condensed import gather

LANDMARKS = 1000  # more follow the distances better; each costs one distance an item
MOST_DIMENSIONS = 64  # unless asked for: more keep finer detail, and slow whatever uses the points
KEPT_SPREAD = 0.999  # the default dimensions stop once they hold this share of the spread
ITEMS_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class Embedding:
    """`points` has a row for each item. `landmarks` are the items by which any other is placed."""

    points: Floats
    landmarks: Indices
    explained: float  # the share of the landmarks' spread that these dimensions hold
    _projection: Floats = field(repr=False)
    _mean_squares: Floats = field(repr=False)
    _texts: list[str] | None = field(default=None, repr=False)
    _metric: Metric | None = field(default=None, repr=False)

    def place(self, strings: Iterable[str]) -> Floats:
        """Return the points of new strings."""
        if self._texts is None:
            raise StrclustError("This embedding was not made from strings. Use place_by_distances().")
        texts = checked_strings(strings)
        _require(len(texts), 2 * self.points.shape[1])
        step = 16 * ITEMS_AT_ONCE
        parts = (texts[start : start + step] for start in range(0, max(len(texts), 1), step))
        to_landmarks = partial(distance_matrix, others=self._texts, metric=self._metric)
        return np.vstack([self.place_by_distances(to_landmarks(part)) for part in parts])

    def place_by_distances(self, to_landmarks: Any) -> Floats:
        """Return the points of new items, given a row of distances to the `landmarks` for each."""
        distances = np.atleast_2d(np.asarray(to_landmarks, np.float64))
        if distances.shape[1:] != self.landmarks.shape:
            raise StrclustError(
                f"Each new item needs its distances to the {len(self.landmarks):,} landmarks, "
                f"not {distances.shape[1]:,} numbers."
            )
        squares = np.square(distances)
        squares -= self._mean_squares
        return squares @ self._projection


def embed(
    data: Any,
    metric: MetricLike = None,
    dimensions: int | None = None,
    seed: int | None = 0,
    landmarks: int = LANDMARKS,
) -> Embedding:
    """Return points for a list of strings, or for condensed distances.

    Up to `landmarks` items this is exact classical scaling. Beyond, so many are drawn with `seed`.

    >>> points = embed([3.0, 4.0, 5.0]).points
    >>> points.shape, round(float(np.linalg.norm(points[1] - points[2])), 6)
    ((3, 2), 5.0)
    >>> embedding = embed(["anna", "anne", "otto"], "levenshtein")
    >>> bool(np.allclose(embedding.place(["otto"]), embedding.points[2]))
    True
    """
    items = data if hasattr(data, "__len__") or not hasattr(data, "__iter__") else list(data)
    if not isinstance(items, Iterable) or isinstance(next(iter(items), ""), float | int | np.number):
        distances, count = checked_distances(items)
        return embed_with(count, partial(gather, distances, count), dimensions, seed, landmarks)
    chosen, texts = as_metric(metric), checked_strings(items)
    refuse_one_way(chosen)
    distinct, ids = chosen.distinct(texts)
    scorer = chosen.scorer(distinct)
    with threads_for(scorer):
        found = embed_with(len(distinct), scorer.block, dimensions, seed, landmarks)
    _require(len(texts), found.points.shape[1])
    marks = np.unique(ids, return_index=True)[1][found.landmarks]
    spelled = [texts[mark] for mark in marks]
    return replace(found, points=found.points[ids], landmarks=marks, _texts=spelled, _metric=chosen)


def embed_with(
    count: int,
    between: Callable[[Indices, Indices], Floats],
    dimensions: int | None = None,
    seed: int | None = 0,
    landmarks: int = LANDMARKS,
) -> Embedding:
    """Return points for `count` items, where `between(rows, columns)` gives a block of their distances."""
    for name, value in (("dimensions", 1 if dimensions is None else dimensions), ("landmarks", landmarks)):
        if not isinstance(value, Integral) or value < 1:
            raise StrclustError(f"{name} must be a whole number, 1 or more, not {value!r}.")
    if seed is not None and not (isinstance(seed, Integral) and seed >= 0):
        raise StrclustError(f"seed must be a whole number, 0 or more, not {seed!r}.")
    size = min(count, landmarks)
    _require(count, min(dimensions or MOST_DIMENSIONS, size), size)
    marks = np.sort(np.random.default_rng(seed).choice(count, size, replace=False))
    among = between(marks, marks)
    np.fill_diagonal(among, 0)
    with one_blas_thread():
        embedding = _scale(among, marks, dimensions)
    points = np.empty((count, embedding.points.shape[1]))
    points[marks] = embedding.points
    rest = np.delete(np.arange(count), marks)

    def place(start: int, stop: int) -> None:
        points[rest[start:stop]] = embedding.place_by_distances(between(rest[start:stop], marks))

    with one_blas_thread():
        each_span(place, len(rest), ITEMS_AT_ONCE, "Placing items")
    return replace(embedding, points=points)


def _require(count: int, dimensions: int, landmarks: int = 0) -> None:
    size = 8 * (count * dimensions + 4 * landmarks**2)
    memory.require(size, f"Embedding {count:,} items", "Ask for fewer dimensions or landmarks.")


def _scale(distances: Floats, landmarks: Indices, dimensions: int | None) -> Embedding:
    """Torgerson's classical scaling. It gives fewer dimensions than asked if the distances fill no more."""
    size = max(len(distances), 1)
    squares = np.square((distances + distances.T) / 2)
    means = squares.sum(axis=0) / size
    values, vectors = np.linalg.eigh((means + means[:, None] - squares - means.sum() / size) / 2)
    real = np.flatnonzero(values > 1e-10 * values.max(initial=0))[::-1]
    held = values[real].cumsum() / values[real].sum()
    kept = real[: dimensions or min(int(np.searchsorted(held, KEPT_SPREAD)) + 1, MOST_DIMENSIONS)]
    projection = np.zeros((len(distances), max(len(kept), 1)))
    for axis, which in enumerate(kept):
        vector = vectors[:, which]
        sign = np.sign(vector[np.abs(vector).argmax()])  # the same on every machine
        projection[:, axis] = -0.5 * sign * vector / np.sqrt(values[which])
    explained = float(held[len(kept) - 1]) if len(kept) else 1.0
    return Embedding((squares - means) @ projection, landmarks, explained, projection, means)
