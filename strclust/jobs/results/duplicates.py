"""The result of `dedupe`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, cast

import numpy as np
import polars as pl

from strclust.engine.listing import Layout, Listing, Output
from strclust.engine.shards import Frame, Shards
from strclust.errors import StrclustError
from strclust.fields.inference.recognise import CONSTANT, EMPTY
from strclust.jobs.choices import content_names
from strclust.jobs.content import Ints
from strclust.jobs.job import Job
from strclust.jobs.results.accounts import NOT_ON_SPARK, DedupeRun
from strclust.jobs.results.explaining import Account
from strclust.jobs.results.facts import column_facts, write_facts
from strclust.jobs.results.summary import (
    DOUBTFUL,
    PREVIEW_ROWS,
    describe_clusters,
    describe_columns,
    notebook_view,
    warnings_among,
)
from strclust.jobs.results.uncertainty import describe_uncertainty, expected
from strclust.jobs.survivorship.stage import SOURCE_ROWS, Merger, Survivors
from strclust.matching import RecognisedColumn
from strclust.matching.settings import NO_MARKS
from strclust.matching.sharded.dedupe import ClusteredRows
from strclust.tables import Table
from strclust.tables.atomic import AnyPath
lazy from strclust.jobs.index.index import Index
lazy from strclust.jobs.results.reporting import report_duplicates
lazy from strclust.matching.saved.saved_list import SavedList, fit_anew, fit_of

# Patterns of the columns that we add, in their order, where a stage has made them.
OURS = (
    *("cluster_id", "cluster_size", "confidence", "household_id", "canonical_.*"),
    *("source_rows", r"other_values(_\d+)?", "source_keys", "last_cluster_id"),
)


@dataclass(eq=False)
class Outcome:
    """What the stages of `dedupe` have made so far."""

    found: ClusteredRows
    ours: Shards  # as `found.rows`, with what later stages changed or added
    merger: Callable[[], Merger]  # prepared on first use
    merged: Shards | None = None  # one row a cluster, with its cells and our columns
    changes: Shards | None = None
    notes: list[str] = field(default_factory=list)

    def keep_survivors(self, survivors: Survivors, *, merge: bool, canonical: bool) -> None:
        """Take the best values as merged rows, as canonical columns, or both."""
        if merge:
            rows, notes = survivors.merged()
            self.merged = survivors.with_canonical(rows) if canonical else rows
            self.notes += notes
        elif canonical:
            self.ours = survivors.with_canonical(self.ours)

    def beside(self, listing: Listing) -> Shards:
        """Return each row's cells with our columns."""
        return listing.rows.map(lambda cells, ours: cells.hstack(ours.drop("row")), self.ours)


class Duplicates:
    """The clusters of a table's rows. On Spark, each array comes to the driver when it is first read.

    Attributes:
        labels: each row's `cluster_id`.
        confidence: the chance that each row belongs in its cluster or, if alone, has no duplicate.
        sizes: the size of each row's cluster.
        columns: what each column was taken for.
    """

    def __init__(self, job: Job, outcome: Outcome) -> None:
        self._job, self._outcome, self._listing = job, outcome, job.listings[0]
        self.columns: tuple[RecognisedColumn, ...] = outcome.found.matcher.columns
        self.notes = outcome.notes

    labels = cached_property(lambda self: self._outcome.ours.column("cluster_id"))
    confidence = cached_property(lambda self: self._outcome.ours.column("confidence"))
    sizes = cached_property(lambda self: self._outcome.ours.column("cluster_size"))

    @cached_property
    def households(self) -> Ints | None:
        """Each row's `household_id`, if they were asked for."""
        return self._outcome.ours.column("household_id") if self._job.settings.households else None

    @cached_property
    def table(self) -> Any:
        """The rows with our columns, or with `merge` one row a cluster, in the type that came in."""
        return self._job.engine.restore(self.output(first_row=0))

    @cached_property
    def changes(self) -> Any:
        """The merges and splits since `previous`: a polars frame, or on Spark a Spark frame."""
        changes = self._outcome.changes
        return None if changes is None else self._job.engine.restore(Output(changes, Table.of))

    @cached_property
    def tags(self) -> list[frozenset[tuple[str, int]]]:
        """Each row's cluster and, if asked for, its household: sets for `strclust.relation`."""
        if self.households is None:
            return [frozenset({("cluster", label)}) for label in self.labels.tolist()]
        pairs = zip(self.labels.tolist(), self.households.tolist(), strict=True)
        return [frozenset({("cluster", label), ("household", home)}) for label, home in pairs]

    def write(self, path: AnyPath | None = None) -> None:
        """Write the file that the command would, in the format of its extension."""
        self._job.check_outputs(path or "-")
        self._job.engine.write(self.output(), path)

    def write_report(self, path: AnyPath) -> None:
        """Write a self-contained HTML page about the run."""
        self._job.check_outputs(path)
        run, ids = self.run, np.zeros(self._outcome.found.count, np.int64)
        ids[run.found.labels] = run.labels
        report_duplicates(path, run.table, run.found, ids, self.notes)

    def output(self, first_row: int = 1) -> Output:
        """Return the table to write, in which rows are counted from `first_row`."""
        layout, merged = self._listing.layout, self._outcome.merged
        rows = self._outcome.beside(self._listing) if merged is None else merged
        types = layout.spark_types if merged is None else self._outcome.merger().spark_types
        return Output(rows, partial(_with_ours, layout, first_row), types, same_rows=merged is None)

    def surviving_values(self, rows: Sequence[int], labels: Sequence[int]) -> Frame:
        """Return the text that `merge` would keep if these rows had these labels: a row a label, in order."""
        return self._outcome.merger().preview(self._listing, rows, labels)

    def as_stored(self) -> Any:
        """Return what a later run would read from the file of this result."""
        if self._listing.layout.whole is None:
            return self.table
        output = self.output()
        return output.table_of(output.rows.collect())

    @cached_property
    def run(self) -> DedupeRun:
        """What `explain` and the report draw on."""
        table, found = self._listing.layout.whole, self._outcome.found.whole
        if table is None or found is None:
            raise StrclustError(NOT_ON_SPARK)
        return DedupeRun(table, self._job.settings, self._job.marks, found, self.labels)

    def explain(self, a: int, b: int, *, first_row: int = 0) -> Account:
        """Say why rows `a` and `b` were or were not joined, field by field."""
        return self.run.explain(a, b, first_row=first_row)

    @cached_property
    def index(self) -> Index:
        """The rows with their ids and the model, to match further rows against. One machine holds it."""
        job, whole, layout = self._job, self._outcome.found.whole, self._listing.layout
        cells = self._listing.rows.map(layout.text).collect()[content_names(layout.empty)]
        # A later fit may take up a column that was too empty to judge, but none that was judged and left out.
        left_out = [name for name, kind, field in self.columns if not field and kind not in (EMPTY, CONSTANT)]
        settings, marks = (
            replace(job.settings, households=False, ignore=tuple(left_out)),
            job.marks or NO_MARKS,
        )
        if whole is None:
            fit = fit_anew(cells, settings, marks, {})
        else:
            fit = fit_of(whole.matcher, whole.records, len(cells))
        highest = pl.selectors.by_name("cluster_id", "last_cluster_id", require_all=False).max()
        last_id = self._outcome.ours.select(highest).collect().max_horizontal().max() or 0
        return Index(SavedList(cells, self.labels.copy(), cast(int, last_id), settings, marks, fit))

    def save(self, path: AnyPath) -> None:
        """Write the `index` to one file, which `strclust.load` and `strclust match` open."""
        self._job.check_outputs(path)
        self.index.save(path)

    @cached_property
    def _uncertainty(self) -> list[str]:
        rows = self._outcome.found.rows
        (joined,) = rows.total(pl.col("cluster_size") > 1)
        return describe_uncertainty(
            expected(rows, 1 - pl.col("confidence")), joined, self._listing.size, "row"
        )

    @cached_property
    def facts(self) -> dict[str, Any]:
        """The summary, for programs."""
        found, is_first = self._outcome.found, pl.col("first") == pl.col("row")
        several, doubtful = found.rows.total(
            is_first & (pl.col("cluster_size") > 1), pl.col("confidence") < DOUBTFUL
        )
        return {
            "rows": self._listing.size,
            "clusters": found.count,
            "duplicates": self._listing.size - found.count,
            "clusters_of_several": several,
            "households": found.households,
            "doubtful": doubtful,
            "columns": column_facts(self.columns),
            "notes": [*self._listing.layout.empty.source.remarks, *self.notes],
            "subject": found.matcher.schema.subject,
            "warnings": [*found.matcher.schema.warnings, *self._uncertainty, *warnings_among(self.notes)],
        }

    def write_summary(self, path: AnyPath) -> None:
        """Write `facts` as JSON."""
        self._job.check_outputs(path)
        write_facts(self.facts, path)

    @property
    def summary(self) -> str:
        """What each column was taken for, and what was found."""
        counts = (
            self.facts[name] for name in ("rows", "clusters", "clusters_of_several", "households", "doubtful")
        )
        schema = self._outcome.found.matcher.schema
        columns = describe_columns(schema)
        found = describe_clusters(*counts)
        return "\n".join([*columns, found, *schema.warnings, *self._uncertainty, *self.notes])

    def __repr__(self) -> str:
        return f"{self._listing.describe()}\n{self.summary}"

    def _repr_html_(self) -> str:
        output = self.output(first_row=0)
        joined = output.rows.filter(pl.col("cluster_size") > 1)
        firsts = joined.map(lambda rows: rows.sort("cluster_id", maintain_order=True).head(PREVIEW_ROWS))
        return notebook_view(repr(self), replace(output, rows=firsts))


def _with_ours(layout: Layout, first_row: int, rows: Frame) -> Table:
    rows = rows.rename({SOURCE_ROWS[first_row]: "source_rows"}, strict=False)
    names = [name for ours in OURS for name in rows.columns if re.fullmatch(ours, name, re.DOTALL)]
    return layout.table(rows).with_columns({name: rows[name] for name in names})
