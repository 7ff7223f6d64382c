"""The result of `link`."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import polars as pl

from strclust.engine.listing import Output
from strclust.engine.shards import Frame, Shards
from strclust.errors import StrclustError
from strclust.jobs.content import Ints
from strclust.jobs.job import Job
from strclust.jobs.results import link_lines
from strclust.jobs.results.accounts import NOT_ON_SPARK, LinkRun
from strclust.jobs.results.explaining import Account
from strclust.jobs.results.facts import column_facts, write_facts
from strclust.jobs.results.link_lines import SIDES
from strclust.jobs.results.summary import (
    DOUBTFUL,
    describe_columns,
    describe_links,
    describe_rivals,
    notebook_view,
    warnings_among,
)
from strclust.jobs.results.uncertainty import describe_uncertainty, expected
from strclust.matching import RecognisedColumn
from strclust.matching.dedupe import WORTH_KEEPING
from strclust.matching.sharded.link import LinkedRows
from strclust.tables.atomic import AnyPath
lazy from strclust.jobs.results.reporting import report_links


class Links:
    """The matched pairs of two tables' rows. On Spark, each array comes to the driver when it is first read.

    Attributes:
        pairs: n x 2 positions of a left and a right row.
        confidence: the chance that each pair is right.
        unmatched_left, unmatched_right: the positions of the rows that have no partner.
        how: how many partners a row may have, as given or inferred.
        left_columns, right_columns: what each column was taken for.
    """

    def __init__(
        self, job: Job, found: LinkedRows, notes: list[str], unmatched_sides: Sequence[str] = ()
    ) -> None:
        self._unmatched_sides = unmatched_sides
        self._job, self._found, self.notes = job, found, notes
        self._linked = found.linked.with_columns(confidence=pl.col("confidence").round(3))
        self.how: str = found.how
        self._schema = found.stacking.schema
        self.left_columns: tuple[RecognisedColumn, ...] = found.stacking.left_columns
        self.right_columns: tuple[RecognisedColumn, ...] = found.stacking.right_columns

    @cached_property
    def pairs(self) -> Ints:
        return self._linked.select("left_row", "right_row").collect().to_numpy(order="c", writable=True)

    confidence = cached_property(lambda self: self._linked.column("confidence"))
    unmatched_left = cached_property(lambda self: self._unmatched[0].column("row"))
    unmatched_right = cached_property(lambda self: self._unmatched[1].column("row"))

    @cached_property
    def _unmatched(self) -> list[Shards]:
        """The numbers of each side's rows that have no partner, beside those rows."""
        return [
            listing.rows.select("row").map(
                partial(Frame.join, on="row", how="anti", maintain_order="left"),
                self._linked.select(row=f"{side}_row").send("row", listing.home),
            )
            for side, listing in zip(SIDES, self._job.listings, strict=True)
        ]

    @cached_property
    def _contested(self) -> list[Shards]:
        """Like `_unmatched`, with each row's number of `rivals`."""
        return link_lines.count_rivals(self._found, self._unmatched, self._job.settings.threshold)

    @cached_property
    def table(self) -> Any:
        """One row a pair, with both rows' cells, in the type of the left table."""
        return self._job.engine.restore(self.output(first_row=0))

    def write(
        self,
        path: AnyPath | None = None,
        unmatched_left: AnyPath | None = None,
        unmatched_right: AnyPath | None = None,
    ) -> None:
        """Write the files that the command would: the pairs, and either side's rows that have no partner."""
        job = self._job
        job.check_outputs(path or "-", unmatched_left, unmatched_right)
        for at, target in enumerate((unmatched_left, unmatched_right)):
            if target is not None:
                alone = partial(Frame.join, on="row", how="semi", maintain_order="left")
                rows = job.listings[at].rows.map(alone, self._unmatched[at])
                job.engine.write(Output(rows, job.listings[at].layout.table), target)
        job.engine.write(self.output(), path)

    def write_report(self, path: AnyPath) -> None:
        """Write a self-contained HTML page about the run."""
        self._job.check_outputs(path)
        report_links(path, self.run.tables, self.run.found, self.notes)

    def output(self, first_row: int = 1) -> Output:
        """Return the table to write, in which rows are counted from `first_row`."""
        listings, top = self._job.listings, self._job.settings.top
        lines = self._linked if top is None else link_lines.best_candidates(self._found, self._linked, top)
        if self._unmatched_sides:
            alone = {side: self._contested[SIDES.index(side)] for side in self._unmatched_sides}
            lines = link_lines.with_unmatched(lines, alone)
        return link_lines.with_cells(lines, listings, first_row)

    @cached_property
    def run(self) -> LinkRun:
        """What `explain` and the report draw on."""
        left, right = (listing.layout.whole for listing in self._job.listings)
        if left is None or right is None or self._found.whole is None:
            raise StrclustError(NOT_ON_SPARK)
        return LinkRun((left, right), self._job.settings, self._job.marks, self._found.whole)

    def explain(self, left: int, right: int, *, first_row: int = 0) -> Account:
        """Say why a left and a right row were or were not linked, field by field."""
        return self.run.explain(left, right, first_row=first_row)

    @cached_property
    def facts(self) -> dict[str, Any]:
        """The summary, for programs."""
        links, doubtful = self._linked.total(pl.len(), pl.col("confidence") < DOUBTFUL)
        left, right = (side.total(pl.len(), pl.col("rivals") > 0) for side in self._contested)
        listings, chance = self._job.listings, pl.col("probability")
        # A pair that was linked is wrong with the chance 1 - p, and one that was not, with the chance p.
        linked = chance >= self._job.settings.threshold
        errors = expected(
            self._found.rivals, pl.when(linked).then(1 - chance).otherwise(chance * (chance > WORTH_KEEPING))
        )
        return {
            "rows": listings[0].size + listings[1].size,
            "left_rows": listings[0].size,
            "right_rows": listings[1].size,
            "links": links,
            "how": self.how,
            "unmatched_left": left[0],
            "unmatched_right": right[0],
            "doubtful": doubtful,
            "columns": column_facts(self.left_columns, side="left")
            + column_facts(self.right_columns, side="right"),
            "notes": [*(note for side in listings for note in side.layout.empty.source.remarks), *self.notes],
            "subject": self._schema.subject,
            "warnings": [
                *self._schema.warnings,
                *describe_uncertainty(errors, links, min(side.size for side in listings), "link"),
                *describe_rivals(left[1], right[1]),
                *warnings_among(self.notes),
            ],
        }

    def write_summary(self, path: AnyPath) -> None:
        """Write `facts` as JSON."""
        self._job.check_outputs(path)
        write_facts(self.facts, path)

    @property
    def summary(self) -> str:
        """What each column was taken for, and what was found."""
        counts = (self.facts[name] for name in ("links", "unmatched_left", "unmatched_right", "doubtful"))
        found = describe_links(self.how, self._job.settings.how is None, *counts)
        columns = describe_columns(self._schema, self.left_columns, self.right_columns)
        rivals = [line for line in self.facts["warnings"] if line not in warnings_among(self.notes)]
        return "\n".join([*columns, found, *rivals, *self.notes])

    def __repr__(self) -> str:
        return "\n".join([*(listing.describe() for listing in self._job.listings), self.summary])

    def _repr_html_(self) -> str:
        return notebook_view(repr(self), self.output(first_row=0))
