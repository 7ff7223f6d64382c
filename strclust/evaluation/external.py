"""Score a clustering against the truth, by counting pairs from the table of overlaps."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from strclust.arrays.labels import Indices, membership, number_clusters
from strclust.errors import StrclustError


@dataclass(frozen=True)
class Scores:
    """How far a clustering agrees with the truth. Every score is 1 when they are the same.

    Of all pairs of items, `a` are together in both, `b` in the clustering only, `c` in the truth
    only and `d` in neither. `precision`, `recall` and `f1` count pairs; the B-cubed scores average
    over items, so one large cluster weighs less in them.
    """

    rand: float
    jaccard: float
    adjusted_rand: float
    precision: float
    recall: float
    f1: float
    bcubed_precision: float
    bcubed_recall: float
    bcubed_f1: float
    a: int
    b: int
    c: int
    d: int


def evaluate(labels: Iterable[Any], truth: Iterable[Any]) -> Scores:
    """Score `labels` against `truth`, in time linear in the number of items.

    Labels may be of any type. An item whose label is missing (None, NaN or blank) is alone.

    >>> scores = evaluate([1, 2, 1, 1, 2, 3, 3], list("xyxyyxy"))
    >>> scores.a, scores.b, scores.c, scores.d
    (2, 3, 7, 9)
    >>> scores.rand == 11 / 21, scores.jaccard == 2 / 12
    (True, True)
    """
    found, true = number_clusters(labels), number_clusters(truth)
    size = len(found)
    if size != len(true):
        raise StrclustError(
            f"There are {size:,} labels but {len(true):,} true ones. Give one of each for every item."
        )
    found_sizes, true_sizes = np.bincount(found), np.bincount(true)
    overlaps = (membership(found).T @ membership(true)).tocoo()

    a = _pairs(overlaps.data)
    b, c = _pairs(found_sizes) - a, _pairs(true_sizes) - a
    d = size * (size - 1) // 2 - a - b - c
    squares = overlaps.data.astype(float) ** 2
    bcubed_precision = _share(float(np.sum(squares / found_sizes[overlaps.row])), size)
    bcubed_recall = _share(float(np.sum(squares / true_sizes[overlaps.col])), size)
    return Scores(
        rand=_share(a + d, a + b + c + d),
        jaccard=_share(a, a + b + c),
        adjusted_rand=_share(2 * (a * d - b * c), (a + b) * (b + d) + (a + c) * (c + d)),
        precision=_share(a, a + b),
        recall=_share(a, a + c),
        f1=_share(2 * a, 2 * a + b + c),
        bcubed_precision=bcubed_precision,
        bcubed_recall=bcubed_recall,
        bcubed_f1=2 * bcubed_precision * bcubed_recall / (bcubed_precision + bcubed_recall),
        a=a,
        b=b,
        c=c,
        d=d,
    )


def _pairs(sizes: Indices) -> int:
    return int(sizes @ (sizes - 1)) // 2


def _share(part: float, whole: float) -> float:
    """With nothing to get wrong, the score is perfect."""
    return part / whole if whole else 1.0
