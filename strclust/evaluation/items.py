"""What is clustered: strings, points or bare distances, behind one interface."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from scipy.spatial import KDTree
lazy from scipy.spatial.distance import cdist

from strclust.arrays.labels import first_members, number_clusters
from strclust.matrix import distance_matrix, require_matrix
from strclust.matrix.checks import row_starts
from strclust.matrix.dense import refuse_one_way, threads_for
from strclust.matrix.search.close_pairs import ClosePairs, Search, smallest
from strclust.matrix.sparse import answer
from strclust.metrics import Metric, SameSignature, Scorer
from strclust.metrics.base import ROUNDING
from strclust.runtime import memory
from strclust.runtime.threads import each_span, one_blas_thread
lazy from strclust.matrix.condensed import gather

type Floats = NDArray[np.float64]
type Indices = NDArray[np.intp]

BLOCK_CELLS = 1 << 21  # distances held at once by a thread: memory against the cost of each call
STRIP = 32  # rows of a condensed matrix at a time
# A k-d tree beats a scan on more points than this, in fewer dimensions.
TREE_FROM, TREE_DIMENSIONS = 2_000, 12
PRODUCT_ROUNDING = 1e-11  # of the squares that a matrix product takes the difference of
BYTES_A_NEIGHBOUR = 32


class Items(ABC):
    """Checked data, which gives distances on demand. `as_items` makes one."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def condensed(self) -> Floats:
        """Return all distances in SciPy's order, as a new array that the caller may overwrite."""

    @abstractmethod
    def between(self, rows: Indices, columns: Indices) -> Floats:
        """Return a new table of the distances from the items `rows` to the items `columns`."""

    @abstractmethod
    def paired(self, left: Indices, right: Indices) -> Floats:
        """Return the distance from each of `left` to its partner in `right`, which is another item."""

    @abstractmethod
    def kinds(self) -> Indices:
        """Number the items from 0 in order of first appearance. Copies share a number."""

    @abstractmethod
    def take(self, rows: Indices) -> Items:
        """Return these items alone."""

    def held(self) -> Distances:
        """Return the same items with all their distances in memory, for work that reads them often."""
        return self if isinstance(self, Distances) else Distances(self.condensed(), len(self))

    def scan[Result](
        self,
        work: Callable[[Indices, Floats], Result],
        rows: Indices | None = None,
        columns: Indices | None = None,
        label: str | None = None,
    ) -> list[Result]:
        """Return `work(some_rows, their distances to the columns)` block by block, in bounded memory."""
        these = np.arange(len(self)) if rows is None else rows
        those = np.arange(len(self)) if columns is None else columns
        step = max(1, BLOCK_CELLS // max(1, len(those)))

        def run(start: int, stop: int) -> Result:
            return work(these[start:stop], self.between(these[start:stop], those))

        with self.threads():
            return each_span(run, len(these), step, label if len(these) > step else None)

    def tree(self, rows: Indices | None = None) -> KDTree | None:
        """Return a k-d tree of the items, or of these `rows`, where one beats a scan."""
        return None

    def prepare(self) -> None:
        """Do now whatever the first distances would wait for."""
        self.between(np.arange(1), np.arange(1))

    def threads(self) -> AbstractContextManager[None]:
        """Return the context in which threads may call `between`."""
        return nullcontext()

    def nearest(self, count: int) -> Indices:
        """Return each item's `count` nearest others (or all of them), nearest first, then earliest first."""
        count = min(count, len(self) - 1)
        if count < 1:
            return np.empty((len(self), 0), np.intp)
        what = f"A list of {count:,} neighbours for each of {len(self):,} items"
        memory.require(BYTES_A_NEIGHBOUR * count * len(self), what, "Ask for fewer neighbours.")
        return self._nearest(count)

    def _nearest(self, count: int) -> Indices:
        return np.concatenate(self.scan(partial(self._pick, count), label="Finding neighbours"))

    def _pick(self, count: int, rows: Indices, block: Floats) -> Indices:
        block[np.arange(len(rows)), rows] = np.inf
        found = ClosePairs.marked(smallest(block, count), block, rows, np.arange(len(self)))
        return found.nearest(count).columns.reshape(len(rows), count)

    def require_matrices(self, copies: float = 1) -> None:
        """Refuse at once unless this many condensed matrices fit in memory."""
        require_matrix(len(self), copies)


class Points(Items):
    """Rows of coordinates, a Euclidean distance apart."""

    def __init__(self, points: Floats) -> None:
        self.points = points

    def __len__(self) -> int:
        return len(self.points)

    def condensed(self) -> Floats:
        self.require_matrices()
        starts, points = np.append(row_starts(len(self)), len(self) * (len(self) - 1) // 2), self.points
        distances = np.empty(starts[-1])

        def fill(start: int, stop: int) -> None:
            block = cdist(points[start:stop], points[start + 1 :])
            rows = [row[at:] for at, row in enumerate(block)]
            np.concatenate(rows, out=distances[starts[start] : starts[stop]])

        each_span(fill, len(self), STRIP)
        return distances

    def between(self, rows: Indices, columns: Indices) -> Floats:
        return np.asarray(cdist(self.points[rows], self.points[columns]))

    def paired(self, left: Indices, right: Indices) -> Floats:
        gaps = self.points[left] - self.points[right]
        return np.asarray(np.sqrt(np.einsum("ij,ij->i", gaps, gaps)))

    def kinds(self) -> Indices:
        if np.diff(np.sort(self.points[:, 0])).all():
            return np.arange(len(self))
        rows = np.ascontiguousarray(self.points + 0.0)  # Minus zero becomes zero.
        keys = rows.view(f"V{rows[0].nbytes}").ravel()
        return number_clusters(np.unique(keys, return_inverse=True)[1])

    def take(self, rows: Indices) -> Points:
        return Points(self.points[rows])

    def tree(self, rows: Indices | None = None) -> KDTree | None:
        if self.points.shape[1] > TREE_DIMENSIONS:
            return None
        return KDTree(self.points if rows is None else self.points[rows])

    def _nearest(self, count: int) -> Indices:
        if len(self) <= max(TREE_FROM, count):
            return super()._nearest(count)
        if (tree := self.tree()) is None:
            return self._nearest_by_products(count)

        found = np.concatenate(
            each_span(
                lambda start, stop: tree.query(self.points[start:stop], count + 1)[1], len(self), 1 << 14
            )
        )
        # Among copies of a point, the point itself need not come first, or at all.
        itself = found == np.arange(len(self))[:, None]
        itself[:, -1] |= ~itself.any(axis=1)
        return np.asarray(found[~itself].reshape(len(self), count), np.intp)

    def _nearest_by_products(self, count: int) -> Indices:
        """Shortlist by a matrix product, which is quick but rounds; then measure those exactly."""
        centred, everyone = self.points - self.points.mean(axis=0), np.arange(len(self))
        norms = np.einsum("ij,ij->i", centred, centred)

        def pick(start: int, stop: int) -> Indices:
            rows, scores = everyone[start:stop], -2 * centred[start:stop] @ centred.T
            scores += norms
            scores[rows - start, rows] = np.inf
            kth = np.partition(scores, count - 1, axis=1)[:, count - 1]
            marks = scores <= (kth + PRODUCT_ROUNDING * (norms[rows] + np.abs(kth)))[:, None]
            if np.count_nonzero(marks) * self.points.shape[1] > 4 * marks.size:  # Too many tie.
                return self._pick(count, rows, self.between(rows, everyone))
            left, right, _ = ClosePairs.marked(marks, scores, rows, everyone)
            found = ClosePairs(left, right, self.paired(left, right))
            return found.nearest(count).columns.reshape(len(rows), count)

        with one_blas_thread():
            return np.concatenate(
                each_span(pick, len(self), max(16, BLOCK_CELLS // len(self)), "Finding neighbours")
            )


class Distances(Items):
    """Items known only by their condensed distances."""

    def __init__(self, distances: Floats, size: int) -> None:
        self.distances, self._size = distances, size

    def __len__(self) -> int:
        return self._size

    def condensed(self) -> Floats:
        self.require_matrices()
        return self.distances.copy()

    def between(self, rows: Indices, columns: Indices) -> Floats:
        return gather(self.distances, len(self), rows, columns)

    def paired(self, left: Indices, right: Indices) -> Floats:
        low, high = np.minimum(left, right), np.maximum(left, right)
        return np.asarray(self.distances[row_starts(len(self))[low] + high - low - 1])

    def kinds(self) -> Indices:
        return np.arange(len(self))  # Bare distances show no copies.

    def take(self, rows: Indices) -> Distances:
        upper = [self.between(rows[at : at + 1], rows[at + 1 :])[0] for at in range(len(rows))]
        return Distances(np.concatenate([np.empty(0), *upper]), len(rows))


class Strings(Items):
    """Strings, as far apart as a metric says."""

    def __init__(self, strings: Sequence[str], metric: Metric) -> None:
        refuse_one_way(metric)
        self.strings, self.metric = strings, metric

    def __len__(self) -> int:
        return len(self.strings)

    def condensed(self) -> Floats:
        return distance_matrix(self.strings, metric=self.metric)

    def between(self, rows: Indices, columns: Indices) -> Floats:
        scorer, ids = self._scoring
        block = scorer.block(ids[rows], ids[columns])
        block[rows[:, None] == columns] = 0  # A string with no signature is unlike even its own copy.
        return block

    def paired(self, left: Indices, right: Indices) -> Floats:
        scorer, ids = self._scoring
        return scorer.pairs(ids[left], ids[right])

    def kinds(self) -> Indices:
        texts, ids = self._distinct
        if isinstance(self.metric, SameSignature):  # A string with no signature is unlike even its own copy.
            ids = np.where(self.metric.groups(texts)[ids] < 0, len(ids) + np.arange(len(ids)), ids)
        return number_clusters(ids)

    def take(self, rows: Indices) -> Strings:
        taken = Strings([self.strings[row] for row in rows.tolist()], self.metric)
        if "_distinct" in vars(self):  # Finding the copies again would cost more, above all with a processor.
            texts, ids = self._distinct
            numbers = number_clusters(ids[rows])
            taken._distinct = [texts[text] for text in ids[rows[first_members(numbers)]].tolist()], numbers
        return taken

    def pairs_within(self, radius: float, seed: int) -> ClosePairs:
        """Return, once each, the pairs that `neighbours` would find, without preparing the strings again."""
        (scorer, ids), texts, everyone = self._scoring, self._distinct[0], np.arange(len(self))
        if len(texts) < len(self):
            scorer = self.metric.scorer(texts := [texts[text] for text in ids.tolist()])
        found = answer(Search(scorer, everyone, everyone, radius + ROUNDING, None), texts, seed=seed)
        return found.where(found.rows < found.columns)

    def threads(self) -> AbstractContextManager[None]:
        context: AbstractContextManager[None] = threads_for(self._scoring[0])
        return context

    @cached_property
    def _distinct(self) -> tuple[list[str], Indices]:
        return self.metric.distinct(self.strings)

    @cached_property
    def _scoring(self) -> tuple[Scorer, Indices]:
        texts, ids = self._distinct
        return self.metric.scorer(texts), ids

    def __reduce__(self) -> tuple[Any, ...]:
        return Strings, (self.strings, self.metric)
