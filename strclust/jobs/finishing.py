"""The steps of `dedupe` that follow the matching: lasting ids, survivors and the next questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from strclust.engine.interface import Engine, Input
from strclust.engine.listing import Listing, Output
from strclust.engine.shards import Shards
from strclust.errors import StrclustError
from strclust.jobs.choices import Kinds, Names
from strclust.jobs.content import compared_names
from strclust.jobs.job import Job
from strclust.jobs.recognition.hints import Hints
from strclust.jobs.results.duplicates import Duplicates, Outcome
from strclust.jobs.survivorship.plan import plan_lines
from strclust.jobs.survivorship.rules import Survivorship
from strclust.jobs.survivorship.stage import Merger, Survivors
from strclust.matching import Settings
from strclust.matching.sharded.dedupe import ClusteredRows
from strclust.runtime import memory
from strclust.tables import Reading, Table, check_format
from strclust.tables.atomic import AnyPath
from strclust.tables.loading import check_exists, paths_of
lazy from strclust.jobs.index.archive import as_result, revision_of
lazy from strclust.jobs.review.marks import Review
lazy from strclust.jobs.review.questions import duplicate_doubts
lazy from strclust.jobs.stable_ids.keeping import KnownRows, keep_ids


@dataclass(frozen=True, eq=False)
class Steps:
    """The options that ask for these steps."""

    merge: bool
    canonical: bool
    plan: AnyPath | None
    prefer: Names
    combine: Kinds
    review: AnyPath | None
    ask: bool
    previous: Any
    id: str | None
    changes: AnyPath | None

    def __post_init__(self) -> None:
        if (self.prefer or self.combine) and not self.choose_survivors:
            raise StrclustError(
                "--prefer and --combine say which values survive. Add --merge, --canonical or --plan."
            )
        if self.previous is None and self.changes is not None:
            raise StrclustError("--changes compares with an earlier result. Name it with --previous.")
        if (
            self.id is not None
            and self.previous is None
            and self.review is None
            and not self.choose_survivors
        ):
            raise StrclustError(
                "--id names each row for --previous, --review, --merge or --plan. Add one of them."
            )
        for path in filter(None, (self.changes, self.plan)):
            check_format(path)
        for path in paths_of(self.previous):
            check_exists(path)

    @property
    def choose_survivors(self) -> bool:
        return self.merge or self.canonical or self.plan is not None

    def inputs(self) -> list[Input]:
        """Return the earlier result, if there is one, as a table to read."""
        earlier = self.previous.as_stored() if isinstance(self.previous, Duplicates) else self.previous
        if len(paths := paths_of(earlier)) == 1 and revision_of(paths[0]):
            earlier = as_result(paths[0])
        return [] if earlier is None else [Input(earlier, Reading(), "the previous result", "cluster_id")]


class Finisher:
    """It is made before the matching, so that a wrong file or column is refused at once."""

    def __init__(
        self, steps: Steps, engine: Engine, listing: Listing, earlier: Sequence[Listing], settings: Settings
    ) -> None:
        self._steps, self._listing = steps, listing
        hints = Hints.of([listing.layout.empty], settings, steps.id)
        self._rules = Survivorship.read(listing, steps.prefer, steps.combine, hints.id)
        self._seen = KnownRows.find(earlier[0], listing, hints) if earlier else None
        self._answers = None if steps.review is None else Review(steps.review, [listing], hints)
        marks = self._answers.marks if self._answers else None
        self.job = Job(engine, (listing,), settings, marks, steps.review)

    def finish(self, found: ClusteredRows) -> Duplicates:
        picks, compared = self._answers.picks if self._answers else {}, compared_names(found.matcher.columns)
        merger = partial(
            Merger.prepare, self._listing, found.matcher.schema, self.job.settings, self._rules, picks
        )
        outcome = Outcome(found, found.rows, cache(merger))
        if self._seen:
            kept = keep_ids(self._seen, found.rows, compared)
            outcome.ours, outcome.changes = kept.rows, kept.changes
            outcome.notes += kept.notes
        if self._steps.choose_survivors:
            self._choose_survivors(outcome)
        memory.release()
        if self._answers and self._steps.ask:
            outcome.notes += self._answers.ask(duplicate_doubts(found, self._listing), [compared])
        elif self._answers:
            outcome.notes += self._answers.describe()
        if self._steps.changes is not None and outcome.changes is not None:
            self._write(outcome.changes, self._steps.changes)
        return Duplicates(self.job, outcome)

    def _choose_survivors(self, outcome: Outcome) -> None:
        steps, listing = self._steps, self._listing
        survivors = Survivors.choose(
            outcome.merger(), outcome.beside(listing), outcome.found.count, steps.merge
        )
        outcome.keep_survivors(survivors, merge=steps.merge, canonical=steps.canonical)
        if steps.plan is not None:
            self._write(plan_lines(survivors, outcome.beside(listing)), steps.plan)

    def _write(self, lines: Shards, path: AnyPath) -> None:
        """Write a table of our own, spelled like the list."""
        self.job.engine.write(
            Output(lines, partial(Table.of, source=self._listing.layout.empty.source)), path
        )
