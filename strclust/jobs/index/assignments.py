"""The result of matching rows against a saved index, or of adding them to it."""

from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import polars as pl

from strclust.engine.listing import Layout, Output
from strclust.engine.shards import Frame, Shards
from strclust.errors import StrclustError
from strclust.jobs.job import Job
from strclust.jobs.results.accounts import NOT_ON_SPARK
from strclust.jobs.results.explaining import Account, check_row, findings
from strclust.jobs.results.facts import column_facts, write_facts
from strclust.jobs.results.summary import (
    DOUBTFUL,
    describe_assignments,
    describe_bridges,
    describe_columns,
    notebook_view,
)
from strclust.matching import RecognisedColumn
from strclust.matching.records.whole_record import typed_fields
from strclust.matching.saved.lining_up import Continuation
from strclust.matching.saved.saved_list import SavedList
from strclust.tables import Table
from strclust.tables.atomic import AnyPath
from strclust.tables.source import counted

ANSWER = ("rank", "cluster_id", "confidence", "match_row")
TORN = 0.5  # the confidence up to which a row without a cluster more likely has one


class Assignments:
    """Who each row is among the saved ones.

    Attributes:
        labels: each row's `cluster_id`, or 0 if it is nobody in the index.
        confidence: the chance that this answer is right.
        columns: what each column was taken for.
        changes: after `add`, the saved clusters that new rows have bridged, as for `previous`.
    """

    def __init__(
        self,
        job: Job,
        saved: SavedList,
        continuation: Continuation,
        lines: Shards,
        changes: pl.DataFrame | None = None,
        last_id: int | None = None,
    ) -> None:
        self._job, self._listing, self._saved, self._continuation = job, job.listings[0], saved, continuation
        self._lines, self.changes = lines, changes
        self._last_id = saved.last_id if last_id is None else last_id  # before any rows were added
        self.columns: tuple[RecognisedColumn, ...] = continuation.columns

    labels = cached_property(lambda self: self._answers.column("label"))
    confidence = cached_property(lambda self: self._answers.column("certainty"))

    @cached_property
    def _answers(self) -> Shards:
        """Each row's first line."""
        return self._lines.map(
            lambda lines: lines.filter(pl.col("rank").fill_null(1) == 1) if "rank" in lines else lines
        )

    @cached_property
    def table(self) -> Any:
        """The rows with `cluster_id`, `confidence` and `match_row`, in the type that came in."""
        return self._job.engine.restore(self.output(first_row=0))

    def output(self, first_row: int = 1) -> Output:
        """Return the table to write, in which saved rows are counted from `first_row`."""
        layout, rows = self._listing.layout, self._listing.rows.map(_beside, self._lines)
        same_rows = self._lines.count() == self._listing.size
        return Output(rows, partial(_answered, layout, first_row), layout.spark_types, same_rows)

    def write(self, path: AnyPath | None = None) -> None:
        """Write the file that the command would, in the format of its extension."""
        self._job.check_outputs(path or "-")
        self._job.engine.write(self.output(), path)

    def explain(self, row: int, *, first_row: int = 0) -> Account:
        """Say how a row compares with the closest saved one, field by field."""
        if (table := self._listing.layout.whole) is None:
            raise StrclustError(NOT_ON_SPARK)
        at = check_row(table, row, first_row)
        answer = self._answers.collect().row(at, named=True)
        if (closest := answer["match_row"]) is None:
            raise StrclustError(f"Row {row} shares nothing rare with any saved row, so none was compared.")
        cells, cluster = self._continuation.cells(table.text[at : at + 1]), self._saved.ids[closest]
        evidence, joined = self._saved.explain(cells, closest), bool(answer["label"] == cluster)
        sides = Table.of(cells), Table.of(self._saved.cells[closest : closest + 1])
        labels = f"row {row}", f"saved row {closest + first_row}"
        conclusion = (
            f"Row {row} is {'' if joined else 'not '}in cluster {cluster}: it and the closest saved row, "
            f"{closest + first_row}, are the same with probability {evidence.probability:.3f}."
        )
        shown = findings(evidence, sides, (0, 0))
        return Account(
            (row, closest + first_row),
            joined,
            evidence.probability,
            evidence.prior,
            shown,
            conclusion,
            labels,
        )

    @cached_property
    def facts(self) -> dict[str, Any]:
        """The summary, for programs."""
        label = pl.col("label")
        is_known, certainty = label.is_between(1, self._last_id), pl.col("certainty")
        known, doubtful, torn = self._answers.total(
            is_known, certainty < DOUBTFUL, ~is_known & (certainty <= TORN)
        )
        given = {column.field for column in self.columns}
        lacking = [field.name for field in typed_fields(self._saved.schema) if field.name not in given]
        warnings = [f"The index also compares what these rows lack: {', '.join(lacking)}."] * bool(lacking)
        if torn:
            warnings.append(
                f"In no saved cluster, though probably in one: {counted(torn, 'row')}. --top lists them."
            )
        facts = {"rows": self._listing.size, "matched": known, "doubtful": doubtful}
        if self.changes is not None:
            facts |= {"new_clusters": self._saved.last_id - self._last_id}
            warnings += describe_bridges(self.changes)
        changes = {} if self.changes is None else {"changes": self.changes.to_dicts()}
        return facts | changes | {"columns": column_facts(self.columns), "warnings": warnings}

    def write_summary(self, path: AnyPath) -> None:
        """Write `facts` as JSON."""
        self._job.check_outputs(path)
        write_facts(self.facts, path)

    @property
    def summary(self) -> str:
        """What each column was taken for, and what was found."""
        facts = self.facts
        found = describe_assignments(
            facts["rows"], facts["matched"], facts.get("new_clusters"), facts["doubtful"]
        )
        columns = describe_columns(replace(self._saved.schema, columns=self.columns))
        return "\n".join([*columns, found, *facts["warnings"]])

    def __repr__(self) -> str:
        return f"{self._listing.describe()}\n{self.summary}"

    def _repr_html_(self) -> str:
        return notebook_view(repr(self), self.output(first_row=0))


def _beside(rows: Frame, lines: Frame) -> Frame:
    if len(lines) > len(rows):
        rows = rows[np.searchsorted(rows["row"].to_numpy(), lines["row"].to_numpy())]
    return rows.hstack(lines.drop("row"))


def _answered(layout: Layout, first_row: int, rows: Frame) -> Table:
    ours = {name: rows[name] for name in ANSWER if name in rows}
    return layout.table(rows).with_columns(ours | {"match_row": rows["match_row"] + first_row})
