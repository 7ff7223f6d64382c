"""Every call that the page makes into the library.

The page numbers the rows of a link through both tables, the right ones after the left, so that a link is a
cluster like any other. Only this module knows better.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from strclust import jobs
from strclust.arrays.components import components
from strclust.fields import KINDS
from strclust.jobs.choices import is_ours, settings_for
from strclust.jobs.content import Ints, compared_names
from strclust.jobs.recognition.hints import Hints
from strclust.jobs.results.explaining import Finding, findings
from strclust.jobs.results.lineup import Lineup
from strclust.jobs.results.reporting import file_names
from strclust.jobs.results.summary import DOUBTFUL
from strclust.jobs.review.decisions import Decisions
from strclust.jobs.review.questions import doubtful_duplicates, doubtful_links
from strclust.matching import RecognisedColumn, ScoredPairs, Settings
from strclust.report.page import ColumnUse
from strclust.report.records import Row
from strclust.tables import Table, write
from strclust.tables.atomic import AnyPath

__all__ = [
    "DOUBTFUL",
    "KIND_NAMES",
    "Answers",
    "Choices",
    "Ledger",
    "Pair",
    "Question",
    "ReviewJob",
    "Snapshot",
]

type Pair = tuple[int, int]
type Answers = Mapping[Pair, str | None]  # yes, no, unsure or unanswered
type Choices = Mapping[tuple[int, str], str | None]  # the value to keep, by a row of the cluster and a column

KIND_NAMES = sorted(KINDS)
QUESTIONS = 2_000  # kept of a run: more than a person answers before the next
_WRITTEN_AFTER = ("output", "unmatched_left", "unmatched_right")  # by the result, not by the job
_SHAPES = {"merge": False, "canonical": False, "top": None, "keep_unmatched": None}
_SURVIVORSHIP = ("prefer", "combine")


@dataclass(frozen=True)
class ReviewJob:
    """One table to dedupe or two to link, with the command's `options` and the `outputs` that it names."""

    tables: tuple[Table, ...]
    options: Mapping[str, Any]
    outputs: Mapping[str, str] = field(default_factory=dict)
    spell: Callable[[Mapping[str, Any]], str] = str  # options as a command line

    @property
    def is_link(self) -> bool:
        return len(self.tables) == 2

    @property
    def names(self) -> list[str]:
        return [file_names(table) for table in self.tables]

    @property
    def review(self) -> Path:
        return Path(self.options["review"]).expanduser()

    def command_line(self, **changed: Any) -> str:
        return self.spell(_consistent({**self.options, **self.outputs, **changed}))

    def with_options(self, **changed: Any) -> ReviewJob:
        return replace(self, options={**self.options, **changed})

    def settings(self) -> Settings:
        """Return the options about columns, with the names spelled as in the tables."""
        columns, ignore, kind = map(self.options.get, ("columns", "ignore", "kind"))
        given = settings_for(self.tables, columns, ignore, kind, (), ())
        return replace(given, ignore=tuple(name for name in given.ignore if not is_ours(name)))

    def run(self) -> Snapshot:
        """Run the job for the page, which needs no output in any shape."""
        plain = {name: off for name, off in _SHAPES.items() if name in self.options}
        if any(self.options.get(name) for name in _SURVIVORSHIP):  # These need values to be chosen.
            plain["canonical"] = True
        return Snapshot(self, self._result({**self.options, **plain}))

    def write(self, outputs: Mapping[str, AnyPath]) -> None:
        """Run the job as the command would, with these of its output options."""
        own = {name: path for name, path in outputs.items() if name not in _WRITTEN_AFTER}
        result = self._result(_consistent({**self.options, **own}))
        if "output" in outputs:
            result.write(outputs["output"])
        for side, name in enumerate(_WRITTEN_AFTER[1:]):
            if name in outputs:
                write(self.tables[side].take(getattr(result, name)), outputs[name])

    def _result(self, options: Mapping[str, Any]) -> Any:
        run: Callable[..., Any] = jobs.link if self.is_link else jobs.dedupe
        return run(*self.tables, ask=False, **options)


def _consistent(options: Mapping[str, Any]) -> dict[str, Any]:
    """Leave out the rules of survivorship where no output has surviving values."""
    chooses = any(options.get(name) for name in ("merge", "canonical", "plan"))
    return {name: () if name in _SURVIVORSHIP and not chooses else value for name, value in options.items()}


class Question(NamedTuple):
    row: int
    other: int


class Snapshot:
    """What a job found.

    Attributes:
        labels: each row's cluster or, in a link, the group of rows that links connect.
        confidence: the chance that each row is rightly placed.
        pairs: the scored pairs.
        questions: the pairs to ask about, in order.
        errors: how many decisions are expected to be wrong.
    """

    def __init__(self, job: ReviewJob, result: Any) -> None:
        self.job, self._result, self._found = job, result, result.run.found
        self.left_rows = len(job.tables[0])
        self.summary: str = result.summary
        self.notes = [line.strip() for table in job.tables for line in table.describe().splitlines()]
        self.notes += result.notes
        self.warnings: list[str] = result.facts["warnings"]
        self.settings: Settings = result.run.settings
        found, shift = self._found, self.left_rows * job.is_link
        self.pairs = ScoredPairs(found.pairs.left, found.pairs.right + shift, found.pairs.probability)
        if job.is_link:
            self.columns: tuple[Sequence[RecognisedColumn], ...] = (result.left_columns, result.right_columns)
            self._right_names = found.stacking.right_names
            self.links: Ints = result.pairs + np.array([0, shift])
            self.labels, self.confidence = self._link_groups(shift + len(job.tables[1]))
            doubts = doubtful_links(found.pairs, found.linked)
        else:
            self.columns, self._right_names = (result.columns,), None
            self.labels, self.confidence = found.labels, result.confidence
            doubts = doubtful_duplicates(found.pairs, found.labels)
        self.questions = [Question(int(a), int(b) + shift) for a, b, _ in islice(doubts, QUESTIONS)]
        self.one_partner = job.is_link and result.how.endswith("-one")  # for each left row
        self.errors = float((1 - self.confidence[: self.left_rows]).sum())
        self.lineup = Lineup(job.tables, self.columns, found.matcher, self._right_names)
        self.compared = compared_names(self.columns[0])

    def _link_groups(self, rows: int) -> tuple[Ints, Any]:
        confidence = np.ones(rows)
        alone = np.bincount(self.links.ravel(), minlength=rows) == 0
        for ends in (self.pairs.left, self.pairs.right):
            np.minimum.at(confidence, ends[alone[ends]], 1 - self.pairs.probability[alone[ends]])
        for ends in self.links.T:
            np.minimum.at(confidence, ends, self._result.confidence)
        return components(rows, self.links[:, 0], self.links[:, 1]), confidence

    @property
    def figures(self) -> list[tuple[str, int]]:
        if self.job.is_link:
            alone = (len(self._result.unmatched_left), len(self._result.unmatched_right))
            return [("links", len(self.links)), ("left rows alone", alone[0]), ("right rows alone", alone[1])]
        clusters = int(self.labels.max(initial=-1)) + 1
        return [("rows", self.left_rows), ("clusters", clusters), ("duplicates", self.left_rows - clusters)]

    def uses(self) -> list[list[ColumnUse]]:
        return [self.lineup.uses(side) for side in range(len(self.job.tables))]

    def place(self, row: int) -> tuple[int, int]:
        """Return a row's table, and its position there."""
        return (0, row) if row < self.left_rows else (1, row - self.left_rows)

    def name(self, row: int) -> str:
        """Return what the files and commands call a row."""
        side, position = self.place(row)
        return f"{('left ', 'right ')[side] * self.job.is_link}{position + 1}"

    def record(self, row: int, remark: str = "", outside: bool = False) -> Row:
        return Row(row, self.name(row), remark, self.lineup.cells(*self.place(row)), outside)

    def title(self, row: int) -> str:
        """Return a row's text in the field that names it."""
        slots, cells = self.lineup.slots, self.lineup.cells(*self.place(row))
        naming = (cell for slot, cell in zip(slots, cells, strict=True) if slot.fields == slots[0].fields)
        return " ".join(filter(None, naming))

    def evidence(self, row: int, other: int) -> tuple[float, tuple[Finding, ...]]:
        """Return the probability that two rows are the same, by themselves, and what speaks for it."""
        rows = self.place(row)[1], self.place(other)[1]
        explanation, tables = self._found.explain(*rows), (self.job.tables[0], self.job.tables[-1])
        return float(explanation.probability), findings(explanation, tables, rows, self._right_names)

    def surviving_values(self, clusters: Sequence[Ints]) -> list[dict[str, str]]:
        """Return the row into which each of these sets of rows would be merged."""
        labels = np.repeat(np.arange(len(clusters)), [len(rows) for rows in clusters])
        merged: pl.DataFrame = self._result.surviving_values(np.concatenate(clusters), labels)
        return merged.to_dicts()


class Ledger:
    """The review file of a run's job."""

    def __init__(self, run: Snapshot) -> None:
        self._path, self._shift = run.job.review, run.left_rows * run.job.is_link
        self._is_link = run.job.is_link
        tables, given = run.job.tables, run.job.options.get("id")
        hints = Hints.of(tables, run.settings, given)
        compared = [name for columns in run.columns for name in compared_names(columns)]
        self._book = Decisions(self._path, *tables, id=hints.id, compared=compared, ignored=hints.ignored)

    def stamp(self) -> tuple[int, ...]:
        """Return what changes whenever the file does."""
        try:
            status = self._path.stat()
        except OSError:
            return ()
        return status.st_ino, status.st_mtime_ns, status.st_size

    def read(self) -> tuple[dict[Pair, str], dict[tuple[int, str], str]]:
        answers = {(a, b + self._shift): word for (a, b), word in self._book.answers().items()}
        return answers, self._book.choices()

    def record(self, answers: Answers, choices: Choices, expected: Answers) -> None:
        """Save all of these or, if an answer is no longer as `expected` or they contradict others, none."""
        self._book.record(
            answers=self._unshifted(answers), choices=choices, expected=self._unshifted(expected)
        )

    def representatives(self, rows: Iterable[int]) -> list[int]:
        """Return for each row the one that stands for it and its copies in the file."""
        if not self._is_link:
            return self._book.representatives(rows)
        first = self._book.representatives
        return [
            first([r])[0] if r < self._shift else first([r - self._shift], 1)[0] + self._shift for r in rows
        ]

    def may_pair(self, a: int, b: int) -> bool:
        """Say whether two rows can be marked: in a link, only a left one with a right one."""
        return a != b and (not self._is_link or (a < self._shift) != (b < self._shift))

    def _unshifted(self, answers: Answers) -> dict[Pair, str | None]:
        return {(a, b - self._shift): word for (a, b), word in answers.items()}
