"""The result of `dedupe`."""

from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust import matching
from strclust.errors import StrclustError
from strclust.jobs.content import Hashes, Ints, exact_hashes, key_columns
from strclust.jobs.results.explaining import Account, check_row, findings, likeliest_chain, overruling
from strclust.jobs.results.listing import source_rows
from strclust.jobs.results.summary import (
    DOUBTFUL,
    PREVIEW_ROWS,
    describe_clusters,
    describe_columns,
    describe_ids,
    describe_merge,
    notebook_view,
)
from strclust.jobs.stable_ids import previous
from strclust.jobs.survivorship import merging
from strclust.jobs.survivorship.members import Members
from strclust.jobs.survivorship.units import find_units
from strclust.matching import Column, Marks, ScoredPairs, Settings
from strclust.runtime.threads import both
from strclust.tables import Table, check_outputs, restore, write
from strclust.tables.atomic import AnyPath


class Duplicates:
    """The clusters of a table's rows.

    Attributes:
        labels: each row's `cluster_id`.
        confidence: the chance that each row belongs in its cluster or, if alone, has no duplicate.
        sizes: the size of each row's cluster.
        households: each row's `household_id`, if they were asked for.
        columns: what each column was taken for.
        changes: the merges and splits since `previous`, as a polars frame.
    """

    def __init__(
        self, table: Table, settings: Settings, marks: Marks | None, found: matching.Duplicates
    ) -> None:
        self._input = table
        self._settings, self._marks, self._found = settings, marks, found
        self._cluster_sizes = np.bincount(found.labels)
        self._ids: Ints = np.arange(1, len(self._cluster_sizes) + 1)
        self._last_id: int | None = None
        self._merged: merging.Merged | None = None
        self.labels: Ints = found.labels + 1
        self.confidence: NDArray[np.float64] = found.confidence.round(3)
        self.sizes: Ints = self._cluster_sizes[found.labels]
        self.households: Ints | None = None if found.households is None else found.households + 1
        self.columns: tuple[Column, ...] = found.matcher.columns
        self.compared = key_columns(self.columns)
        self.changes: pl.DataFrame | None = None
        self.notes: list[str] = []

    @cached_property
    def table(self) -> Any:
        """The rows with our columns, or with `merge` one row a cluster, in the type that came in."""
        return restore(self.output(first_row=0), same_rows=self._merged is None)

    @cached_property
    def tags(self) -> list[frozenset[tuple[str, int]]]:
        """Each row's cluster and, if asked for, its household: sets for `strclust.relation`."""
        if self.households is None:
            return [frozenset({("cluster", label)}) for label in self.labels.tolist()]
        pairs = zip(self.labels.tolist(), self.households.tolist(), strict=True)
        return [frozenset({("cluster", label), ("household", home)}) for label, home in pairs]

    def write(self, path: AnyPath | None = None) -> None:
        """Write the file that the command would, in the format of its extension."""
        check_outputs([path], self._input.source.paths)
        write(self.output(), path)

    def write_report(self, path: AnyPath) -> None:
        """Write a self-contained HTML page about the run."""
        from strclust.jobs.results.reporting import report_duplicates

        check_outputs([path], self._input.source.paths)
        report_duplicates(path, self._input, self._found, self._ids, self.notes)

    def output(self, first_row: int = 1) -> Table:
        """Return the table to write, in which rows are counted from `first_row`."""
        table, rows = self._input, slice(None) if self._merged is None else self._merged.firsts
        ours: dict[str, Any] = {
            "cluster_id": self.labels[rows],
            "cluster_size": self.sizes[rows],
            "confidence": self.confidence[rows],
        }
        if self.households is not None:
            ours["household_id"] = self.households[rows]
        if merged := self._merged:
            numbers = np.arange(len(self.labels)) + first_row
            np.minimum.at(ours["confidence"], self._found.labels, self.confidence)
            ours["source_rows"], table = both(
                partial(source_rows, self._found.labels, numbers), partial(table.pick, merged.rows)
            )
            ours["other_values"], ours["source_keys"] = merged.other_values, merged.source_keys
        if self._last_id is not None:
            ours["last_cluster_id"] = np.full(len(table), self._last_id)
        return table.with_columns(ours)

    def keep_ids(self, old_ids: Ints, last_id: int) -> None:
        """Number the clusters as the rows' `old_ids` suggest; new ones from after `last_id`."""
        overlaps = previous.count_overlaps(self._found.labels, old_ids, self._order())
        self._ids = previous.hand_on(overlaps, len(self._ids), last_id)
        self._last_id = max(last_id, int(self._ids.max(initial=0)))
        self.labels = self._ids[self._found.labels]
        self.changes = previous.list_changes(overlaps, self._ids)
        self.notes.append(describe_ids(*previous.count_changes(old_ids, self.labels, self.changes)))

    def merge(self, rank: Ints | None) -> None:
        """Make the table one best row a cluster, preferring the rows of highest `rank`."""
        members = Members(self._found.labels, self._input.text, self.compared)
        units = find_units(self._input.text, self._found.matcher.schema, self._settings, len(self.labels))
        self._merged = merged = merging.merge(members, units, rank)
        self.notes.append(describe_merge(len(self._ids), merging.count_conflicts(merged, self.columns)))

    def _order(self) -> Hashes:
        return exact_hashes(self._input.text, self.compared)

    def explain(self, a: int, b: int, *, first_row: int = 0) -> Account:
        """Say why rows `a` and `b` were or were not joined, field by field."""
        a, b = (check_row(self._input, row, first_row) for row in (a, b))
        if a == b:
            raise StrclustError(f"Row {a + first_row} is given twice. Name two different rows.")
        return self._account(a, b, first_row, follow=True)

    def _account(self, a: int, b: int, first_row: int, follow: bool) -> Account:
        explanation, tables = self._found.explain(a, b), [self._input] * 2
        chance, threshold = float(explanation.probability), self._settings.threshold
        joined, chain = bool(self.labels[a] == self.labels[b]), []
        alone = f"by themselves they are the same with probability {chance:.3f}"
        if why := overruling(tables, (a, b), self._settings, self._marks, joined):
            why = f"{why}; {alone}"
        elif joined == (chance >= threshold) or not follow:
            why = f"they are the same with probability {chance:.3f}"
            why += (
                "" if joined else f", under the threshold of {threshold:g}; more likely {explanation.rival}"
            )
        elif joined:
            chain = self._chain(a, b)
            between = ", ".join(str(row + first_row) for row in chain[1:-1])
            through = f"row{'s' * (len(chain) > 3)} {between}" if chain else "the other rows of the cluster"
            why = f"{alone}, but they are joined through {through}"
        else:
            why = f"{alone}, but {self._obstacle(a, b)}"
        verdict = f"are joined, in cluster {self.labels[a]}" if joined else "are not joined"
        return Account(
            (a + first_row, b + first_row),
            joined,
            chance,
            float(explanation.prior),
            findings(explanation, tables, (a, b)),
            f"Rows {a + first_row} and {b + first_row} {verdict}: {why}.",
            (f"row {a + first_row}", f"row {b + first_row}"),
            tuple(self._account(*step, first_row, follow=False) for step in pairwise(chain)),
        )

    def _chain(self, a: int, b: int) -> list[int]:
        pairs, marks = self._found.pairs, self._marks
        if marks is not None:
            pairs = ScoredPairs(
                np.append(pairs.left, marks.left[marks.same]),
                np.append(pairs.right, marks.right[marks.same]),
                np.append(pairs.probability, np.ones(marks.same.sum())),
            )
        members = np.flatnonzero(self.labels == self.labels[a])
        return likeliest_chain(pairs, members, self._order(), (a, b))

    def _obstacle(self, a: int, b: int) -> str:
        clusters, marks = {self.labels[a], self.labels[b]}, self._marks
        if marks and any(
            {self.labels[x], self.labels[y]} == clusters for x, y in zip(marks.left, marks.right, strict=True)
        ):
            return "a mark in the review file keeps their clusters apart"
        if self.sizes[a] == self.sizes[b] == 1:
            return "the search for likely pairs did not bring them together"
        ruled = ", or --distinct keeps them apart" if self._settings.distinct else ""
        return f"the other rows of clusters {self.labels[a]} and {self.labels[b]} do not fit together{ruled}"

    @property
    def summary(self) -> str:
        """What each column was taken for, and what was found."""
        several = int(np.count_nonzero(self._cluster_sizes > 1))
        households = None if self.households is None else int(self.households.max(initial=0))
        doubtful = int(np.count_nonzero(self.confidence < DOUBTFUL))
        found = describe_clusters(len(self.labels), len(self._ids), several, households, doubtful)
        return "\n".join([*describe_columns(self.columns), found, *self.notes])

    def __repr__(self) -> str:
        return f"{self._input.describe()}\n{self.summary}"

    def _repr_html_(self) -> str:
        output = self.output(first_row=0)
        ids, sizes = (output.text[name].cast(pl.Int64).to_numpy() for name in ("cluster_id", "cluster_size"))
        rows = np.flatnonzero(sizes > 1)
        return notebook_view(
            repr(self), output.take(rows[np.argsort(ids[rows], kind="stable")[:PREVIEW_ROWS]])
        )
