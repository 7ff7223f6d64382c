"""Labels of any type, as the numbers 0, 1, 2... in order of first appearance."""

from collections.abc import Iterable, Mapping, Set
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from scipy import sparse

from strclust.errors import StrclustError

type Indices = NDArray[np.intp]

DENSE_RANGE = 8  # Integers that span less than this many times their number are tabled, not hashed.
_MISSING = -1


def number_clusters(labels: Iterable[Any]) -> Indices:
    """Return the labels numbered from 0, in linear time. An item with a missing label is alone.

    >>> number_clusters(["b", "a", None, "b", None]).tolist()
    [0, 1, 2, 0, 3]
    """
    return number_known(labels)[0]


def number_known(labels: Iterable[Any]) -> tuple[Indices, NDArray[np.bool_]]:
    """Return `number_clusters`, and which of the labels are not missing."""
    if (
        isinstance(labels, str | bytes | Mapping | Set)
        or not isinstance(labels, Iterable)
        or len(getattr(labels, "shape", [0])) != 1
    ):
        raise StrclustError(
            f"Labels must be a flat list with one for each item, not this {type(labels).__name__}."
        )
    leaders = _first_with_same_label(labels)
    known, places = leaders != _MISSING, np.arange(len(leaders))
    leaders = np.where(known, leaders, places)
    numbers: Indices = np.cumsum(leaders == places) - 1
    return numbers[leaders], known


def first_members(labels: Indices) -> Indices:
    """Return the first item of each cluster, where they are numbered in order of first appearance.

    >>> first_members(np.array([0, 0, 1, 0, 2]))
    array([0, 2, 4])
    """
    return np.flatnonzero(np.diff(np.maximum.accumulate(labels), prepend=-1))


def members(labels: Indices) -> list[Indices]:
    """Return the items of each numbered cluster, in order.

    >>> members(np.array([0, 1, 0]))
    [array([0, 2]), array([1])]
    """
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels)))[:-1]


def membership(labels: Indices, weights: NDArray[Any] | None = None) -> Any:
    """Return the sparse items x clusters table that has a 1, or its weight, in each item's cluster."""
    size = len(labels)
    values = np.ones(size, np.int64) if weights is None else weights
    return sparse.csr_array(
        (values, labels, np.arange(size + 1)), shape=(size, int(labels.max(initial=0)) + 1)
    )


def _first_with_same_label(labels: Iterable[Any]) -> Indices:
    if hasattr(labels, "__array__"):
        values = np.asarray(labels)
        if values.dtype.kind in "iu" and values.size:
            span = int(values.max()) - int(values.min()) + 1
            if span < min(DENSE_RANGE * values.size, np.iinfo(values.dtype).max):
                slots, first = values - values.min(), np.full(span, values.size)
                np.minimum.at(first, slots, np.arange(values.size))
                return np.asarray(first[slots])
        # A column's own list keeps the long integers that a gap would turn into rounded floats.
        own_list = getattr(labels, "to_list", None) or getattr(labels, "to_pylist", values.tolist)
        labels = own_list()
    seen: dict[Any, int] = {}
    try:
        leaders = np.fromiter(map(seen.setdefault, labels, count()), np.intp)
    except TypeError as error:
        raise StrclustError(
            f"Each label must be a single value, such as a number or a string ({error})."
        ) from None
    alone = np.isin(leaders, [first for label, first in seen.items() if _is_missing(label)])
    return np.where(alone, _MISSING, leaders)


def _is_missing(label: Any) -> bool:
    if isinstance(label, str):
        return not label.strip()
    try:
        return label is None or bool(label != label)
    except TypeError:  # pandas' NA has no truth value
        return True
