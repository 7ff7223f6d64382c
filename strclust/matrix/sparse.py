"""The sparse form of a distance matrix: each string's neighbours, by distance or by count."""

from collections.abc import Iterable, Sequence
from numbers import Integral

import numpy as np
lazy from scipy.sparse import csr_array

from strclust.errors import StrclustError
from strclust.matrix.checks import checked_strings
from strclust.matrix.dense import refuse_one_way, threads_for
from strclust.matrix.search.close_pairs import BYTES_A_PAIR, ClosePairs, Search, ranks, require_pairs
from strclust.metrics import MetricLike, as_metric
from strclust.metrics.base import ROUNDING, Indices, Processor, is_number
from strclust.metrics.tokens import offsets_of, ranges
from strclust.runtime.threads import limited_to
lazy from strclust.matrix.search.approximate import approximately

RECALL = 0.95
EXACT_PAIRS = 30_000**2  # of distinct texts; beyond this, scoring them all is much the slower way
EXACT_SIDE = 2000  # so short a list costs little more to search exactly than a sample of it


def neighbours(
    strings: Iterable[str],
    others: Iterable[str] | None = None,
    *,
    metric: MetricLike = None,
    max_distance: float | None = None,
    k: int | None = None,
    processor: Processor | None = None,
    recall: float = RECALL,
    seed: int | None = 0,
    jobs: int | None = None,
) -> csr_array:
    """Return each string's distances to those within `max_distance`, to its `k` nearest, or to both.

    They are sought among `others`, or else among the rest of the list. A distance of 0 is a stored
    zero, so read pairs with `tocoo()`, and not with `nonzero()`.

    Up to 30,000 distinct strings the answer is exact. Beyond, every distance is still true, but the
    search stops once it has found about `recall` of the pairs; `recall=1` keeps it exact.

    >>> close = neighbours(["anna", "otto", "anne", "anna"], metric="levenshtein", max_distance=0.25)
    >>> close.indices[close.indptr[0] : close.indptr[1]].tolist(), close.data[:2].tolist()
    ([2, 3], [0.25, 0.0])
    """
    _check(max_distance, k, recall)
    chosen, within = as_metric(metric, processor), others is None
    texts, row_ids = chosen.distinct(checked_strings(strings))
    rows = columns = np.arange(len(texts))
    column_ids = row_ids
    if others is None:
        refuse_one_way(chosen)
    else:
        more, column_ids = chosen.distinct(checked_strings(others, "others"))
        texts, columns = texts + more, len(texts) + np.arange(len(more))
    limit = np.inf if max_distance is None else max_distance + ROUNDING
    kept = None if k is None else int(k) + within  # A string finds itself too, at first.
    with limited_to(jobs):
        search = Search(chosen.scorer(texts), rows, columns, limit, kept)
        if kept and max_distance is None:
            require_pairs(len(row_ids) * min(kept, len(column_ids)))
        found = answer(search, texts, recall, seed)
    found = found.mirrored() if search.halved else found
    found = found._replace(columns=found.columns - (0 if within else len(rows)))
    return _with_copies(found, row_ids, column_ids, kept, within)


def answer(search: Search, texts: Sequence[str], recall: float = RECALL, seed: int | None = 0) -> ClosePairs:
    """Search the texts: exactly if they are few, and otherwise to about `recall`."""
    rows, columns = len(search.rows), len(search.columns)
    with threads_for(search.scorer):
        if min(rows, columns) <= EXACT_SIDE or rows * columns <= EXACT_PAIRS or recall == 1:
            return search.exactly()

        return approximately(search, texts, recall, seed)


def _check(max_distance: float | None, k: int | None, recall: float) -> None:
    if max_distance is None and k is None:
        raise StrclustError("Say which neighbours to keep: give max_distance, such as 0.2, or k, or both.")
    if max_distance is not None and not (is_number(max_distance) and max_distance >= 0):
        raise StrclustError(f"max_distance must be a finite number, 0 or more, not {max_distance!r}.")
    if k is not None and not (isinstance(k, Integral) and k >= 1):
        raise StrclustError(f"k must be a whole number, 1 or more, not {k!r}.")
    if not (is_number(recall) and 0 < recall <= 1):
        raise StrclustError(f"recall must be above 0 and at most 1, not {recall!r}.")


def _with_copies(
    found: ClosePairs, row_ids: Indices, column_ids: Indices, kept: int | None, within: bool
) -> csr_array:
    """Turn the pairs of distinct texts into those of the strings."""
    row_copies, column_copies = np.bincount(row_ids), np.bincount(column_ids)
    sizes = np.minimum(column_copies[found.columns], kept or len(column_ids))
    each_row = np.minimum(np.bincount(found.rows, sizes, len(row_copies)), kept or np.inf)
    require_pairs(float(row_copies @ each_row), BYTES_A_PAIR if kept else 32)
    copies = np.argsort(column_ids, kind="stable")[ranges(offsets_of(column_copies)[found.columns], sizes)]
    found = ClosePairs(found.rows.repeat(sizes), copies, found.distances.repeat(sizes))
    if kept:
        found = found.nearest(kept)
        sizes = np.bincount(found.rows, minlength=len(row_copies))
        items = np.repeat(np.arange(len(row_ids)), sizes[row_ids])
        found = found.where(ranges(offsets_of(sizes)[row_ids], sizes[row_ids]))._replace(rows=items)
        if within:
            found = found.where(found.rows != found.columns)
            found = found.where(ranks(found.rows) < kept - 1)
        return csr_array((found.distances, found[:2]), shape=(len(row_ids), len(column_ids)))
    matrix = csr_array((found.distances, found[:2]), shape=(len(row_copies), len(column_ids)))[row_ids]
    if within:
        items = np.repeat(np.arange(len(row_ids), dtype=matrix.indices.dtype), np.diff(matrix.indptr))
        other = matrix.indices != items
        dropped = offsets_of(np.bincount(items[~other], minlength=len(row_ids)))
        parts = (
            matrix.data[other],
            matrix.indices[other],
            (matrix.indptr - dropped).astype(matrix.indptr.dtype),
        )
        matrix = csr_array(parts, shape=matrix.shape)
    return matrix
