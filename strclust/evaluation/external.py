"""Score a clustering against the truth, by counting pairs from the table of overlaps; and links."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from strclust.arrays.labels import Indices, membership, number_clusters, number_known
from strclust.errors import StrclustError


@dataclass(frozen=True)
class Evaluation:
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


def evaluate(labels: Iterable[Any], truth: Iterable[Any]) -> Evaluation:
    """Score `labels` against `truth`, in time linear in the number of items.

    Labels may be of any type. An item whose label is missing (None, NaN or blank) is alone, and one
    whose truth is missing is left out.

    >>> scores = evaluate([1, 2, 1, 1, 2, 3, 3], list("xyxyyxy"))
    >>> scores.a, scores.b, scores.c, scores.d
    (2, 3, 7, 9)
    >>> scores.rand == 11 / 21, scores.jaccard == 2 / 12
    (True, True)
    """
    found, (true, known) = number_clusters(labels), number_known(truth)
    size = len(found)
    if size != len(true):
        raise StrclustError(
            f"There are {size:,} labels but {len(true):,} true ones. Give one of each for every item."
        )
    if size and not known.any():
        raise StrclustError("Every true label is missing, so there is nothing to score.")
    found, true, size = found[known], true[known], int(known.sum())
    found_sizes, true_sizes = np.bincount(found), np.bincount(true)
    overlaps = (membership(found).T @ membership(true)).tocoo()

    a = _pairs(overlaps.data)
    b, c = _pairs(found_sizes) - a, _pairs(true_sizes) - a
    d = size * (size - 1) // 2 - a - b - c
    squares = overlaps.data.astype(float) ** 2
    bcubed_precision = _share(float(np.sum(squares / found_sizes[overlaps.row])), size)
    bcubed_recall = _share(float(np.sum(squares / true_sizes[overlaps.col])), size)
    return Evaluation(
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


@dataclass(frozen=True)
class LinkEvaluation:
    """How far links agree with the true ones: `a` are in both, `b` were only found and `c` were missed."""

    precision: float
    recall: float
    f1: float
    a: int
    b: int
    c: int


def evaluate_links(pairs: Iterable[Any], true_pairs: Iterable[Any]) -> LinkEvaluation:
    """Score pairs of a left and a right item, such as a `link` result's `pairs`. Each counts once.

    >>> evaluate_links([(0, 0), (1, 2)], [(0, 0), (2, 1), (3, 3)]).f1
    0.4
    """
    found, true = _distinct(pairs), _distinct(true_pairs)
    a, b, c = len(found & true), len(found - true), len(true - found)
    return LinkEvaluation(_share(a, a + b), _share(a, a + c), _share(2 * a, 2 * a + b + c), a, b, c)


def _distinct(pairs: Any) -> set[tuple[Any, Any]]:
    try:
        rows = np.asarray(pairs).tolist() if hasattr(pairs, "__array__") else list(pairs)
        if not any(isinstance(row, str) for row in rows):
            return {(left, right) for left, right in rows}
    except TypeError, ValueError:
        pass
    raise StrclustError("Give the links as pairs, each of a left item and a right one.")


def _pairs(sizes: Indices) -> int:
    return int(sizes @ (sizes - 1)) // 2


def _share(part: float, whole: float) -> float:
    """With nothing to get wrong, the score is perfect."""
    return part / whole if whole else 1.0
