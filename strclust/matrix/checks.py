"""Refuse input that cannot be what the user meant, and matrices that cannot fit."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strclust.errors import StrclustError
from strclust.metrics.base import Floats
from strclust.runtime import memory

TOO_LONG = (
    "For a list this long, use neighbours() for the close pairs only, or dedupe to find its duplicates."
)


def require_matrix(count: int, copies: float = 1, itemsize: int = 8) -> None:
    """Raise unless so many `copies` of the condensed distances of `count` items fit in memory."""
    size = count * (count - 1) / 2 * itemsize * copies
    memory.require(size, f"The distance matrix of {count:,} items", TOO_LONG)


def checked_strings(strings: Iterable[str], name: str = "strings") -> list[str]:
    """Return a list, column or array of strings as a list.

    >>> checked_strings(("ann", None))
    Traceback (most recent call last):
    strclust.errors.StrclustError: strings[1] is None, not a string. Give "" for a missing value, or drop it.
    """
    if isinstance(strings, str | bytes) or not hasattr(strings, "__iter__"):
        raise StrclustError(f"{name} must be a list of strings, not one {type(strings).__name__}.")
    if len(getattr(strings, "shape", ())) > 1:
        raise StrclustError(f"{name} must be a list of strings, not a table. Pass one of its columns.")
    convert = next(filter(None, (getattr(strings, way, None) for way in ("tolist", "to_pylist"))), None)
    texts = list(convert() if convert else strings)
    if not all(issubclass(kind, str) for kind in set(map(type, texts))):
        index = next(index for index, text in enumerate(texts) if not isinstance(text, str))
        raise StrclustError(
            f'{name}[{index}] is {texts[index]!r}, not a string. Give "" for a missing value, or drop it.'
        )
    return texts


def checked_distances(vector: Any) -> tuple[Floats, int]:
    """Return condensed distances as an array, and the number of items that they are between.

    >>> checked_distances([1, 2, 3])
    (array([1., 2., 3.]), 3)
    """
    try:
        distances = np.ascontiguousarray(vector, np.float64)
    except (TypeError, ValueError) as error:
        raise StrclustError(f"Distances must be numbers: {error}.") from None
    if distances.ndim != 1:
        raise StrclustError("Distances must be condensed: pass scipy.spatial.distance.squareform(matrix).")
    count = (1 + math.isqrt(1 + 8 * len(distances))) // 2
    if (fewer := count * (count - 1) // 2) != len(distances):
        raise StrclustError(
            f"A vector of length {len(distances):,} cannot be condensed distances: {count:,} items have "
            f"{fewer:,}, and {count + 1:,} have {fewer + count:,}. For points on a line, pass one column, "
            "as values.reshape(-1, 1)."
        )
    if len(distances) and not (distances.min() >= 0 and distances.max() < np.inf):
        place = int(np.argmin((distances >= 0) & (distances < np.inf)))
        starts = row_starts(count)
        row = int(np.searchsorted(starts, place, side="right")) - 1
        value = distances[place]
        fault = "NaN" if np.isnan(value) else f"negative ({value:g})" if value < 0 else "infinite"
        raise StrclustError(
            f"The distance between items {row} and {place - starts[row] + row + 1} is {fault}. "
            "Every distance must be a finite number, 0 or more."
        )
    return distances, count


def row_starts(count: int) -> NDArray[np.int64]:
    """Return where each item's distances to the later items start in a condensed matrix."""
    rows = np.arange(count)
    return rows * (2 * count - rows - 1) // 2
