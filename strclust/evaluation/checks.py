"""Turn a caller's `data` into checked items, or say what is wrong with it."""

from collections.abc import Iterable, Mapping, Set
from numbers import Integral, Real
from typing import Any

import numpy as np
lazy from scipy.spatial.distance import squareform

from strclust.errors import StrclustError
from strclust.evaluation.items import Distances, Floats, Items, Points, Strings
from strclust.matrix import checked_distances, checked_strings
from strclust.metrics import as_metric

KINDS = "Give a list of strings, an n x d array of points, or condensed distances."
LARGEST = 1e150  # Squares of greater numbers overflow.


def as_items(data: Any, metric: Any = None) -> Items:
    """Return `data` as `Strings` under `metric`, as `Points`, or as `Distances`.

    A square table is taken for distances if `metric` is "precomputed", and for points if "euclidean".

    >>> len(as_items([[0, 0], [3, 4]])), as_items([[0, 0], [3, 4]]).condensed()
    (2, array([5.]))
    >>> len(as_items([0.1, 0.4, 0.3]))
    3
    """
    if isinstance(data, Items):
        return data
    values = as_values(data)
    if isinstance(values, list):
        return Strings(values, as_metric(metric))
    if metric is not None and str(metric) not in ("precomputed", "euclidean"):
        raise StrclustError(
            "A metric compares strings, but the data are numbers. Leave the metric out; "
            "for another distance between points, pass scipy.spatial.distance.pdist(points, ...)."
        )
    if values.ndim == 1:
        return Distances(*checked_distances(values))
    if metric == "precomputed":
        return _square(values)
    check_points(values)
    if metric is None and _is_distance_table(values) and values.any():
        raise StrclustError(
            "The data look like a square distance matrix (symmetric, zeros on the diagonal), not points. "
            'Pass metric="precomputed" or the condensed form; if they are points, pass metric="euclidean".'
        )
    return Points(values)


def as_values(data: Any) -> list[str] | Floats:
    """Return a list of strings, or an array of numbers in one or two dimensions."""
    if hasattr(data, "tocsr"):
        raise StrclustError(f"A sparse matrix lacks distances that are needed here. {KINDS}")
    if isinstance(data, str | bytes | Mapping | Set) or not isinstance(data, Iterable):
        raise StrclustError(f"The data are a single {type(data).__name__}. {KINDS}")
    values = np.asarray(data) if hasattr(data, "__array__") else list(data)
    if isinstance(values, np.ndarray) and values.dtype.kind in "OUT" and values.ndim:
        if values.shape[1:] == (1,) and any(isinstance(value, str) for value in values.flat):
            values = values.ravel()
        values = values.tolist()
    if isinstance(values, list) and (not values or any(isinstance(value, str) for value in values)):
        return checked_strings(values, "data")
    try:
        numbers = np.asarray(values, np.float64, order="C")
    except TypeError, ValueError:
        raise StrclustError(f"The data are not all numbers, in rows of one length. {KINDS}") from None
    if numbers.ndim not in (1, 2):
        raise StrclustError(f"The data have {numbers.ndim} dimensions. {KINDS}")
    return numbers


def check_points(points: Floats) -> None:
    """Raise unless every point has finite coordinates."""
    if len(points) and not points.shape[1]:
        raise StrclustError("The points have no coordinates. Give at least one column.")
    if not (points.min(initial=0) > -LARGEST and points.max(initial=0) < LARGEST):
        bad = np.flatnonzero(~(np.abs(points) < LARGEST).all(axis=1))
        raise StrclustError(
            f"The point at index {bad[0]} has a coordinate that is NaN, infinite or too large "
            f"({bad.size:,} of the {len(points):,} points do). Fill it in or drop the point."
        )


def check_table(distances: Floats) -> None:
    """Raise unless every distance in a table is finite and not negative."""
    if not (distances.min(initial=0) >= 0 and distances.max(initial=0) < np.inf):
        row, column = np.argwhere(~((distances >= 0) & (distances < np.inf)))[0]
        raise StrclustError(
            f"The distance at [{row}, {column}] is {distances[row, column]:g}. "
            "None may be NaN, negative or infinite."
        )


def check_count(name: str, value: Any, least: int = 1) -> int:
    """Return `value`, which must be a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise StrclustError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def check_amount(name: str, value: Any) -> float:
    """Return `value`, which must be a number that is not negative."""
    if isinstance(value, bool) or not isinstance(value, Real) or not float(value) >= 0:
        raise StrclustError(f"{name} must be a number, 0 or more, not {value!r}.")
    return float(value)


def check_k(k: Any, size: int) -> int:
    """Return `k`, which must be a number of clusters that `size` items can fill."""
    if check_count("k", k) > size:
        raise StrclustError(f"k is {k:,}, more than the number of items ({size:,}). Ask for fewer clusters.")
    return int(k)


def _square(table: Floats) -> Distances:
    check_table(table)
    if not _is_distance_table(table):
        raise StrclustError("Precomputed distances must be square and symmetric, with zeros on the diagonal.")
    return Distances(np.asarray(squareform(table, checks=False)), len(table))


def _is_distance_table(table: Floats) -> bool:
    if table.shape[0] != table.shape[1] or table.min(initial=0) < 0:
        return False
    slack = 1e-6 * table.max(initial=0)  # Tables made in single precision are not quite symmetric.
    return bool(
        table.diagonal().max(initial=0) <= slack
        and all(
            np.abs(table[top : top + 64, top:] - table[top:, top : top + 64].T).max() <= slack
            for top in range(0, len(table), 64)
        )
    )
