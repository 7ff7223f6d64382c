"""The result of `link`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strclust import matching
from strclust.jobs.content import Ints
from strclust.jobs.results.explaining import Account, check_row, findings, overruling
from strclust.jobs.results.summary import DOUBTFUL, describe_columns, describe_links, notebook_view
from strclust.matching import Column, Marks, Settings
from strclust.tables import Table, check_outputs, restore, write
from strclust.tables.atomic import AnyPath
from strclust.tables.stacking import shared_dialect

SIDES = ("left", "right")


def pair_table(tables: Sequence[Table], numbers: Ints, confidence: NDArray[np.float64]) -> Table:
    """Put the left and the right row of each pair side by side, after their `numbers` and the confidence."""
    cells = [
        replace(column, header=f"{side}_{name}")
        for side, table in zip(SIDES, tables, strict=True)
        for name, column in zip(table.names, table.columns, strict=True)
    ]
    ours = {f"{side}_row": numbers[:, at] for at, side in enumerate(SIDES)}
    source = replace(tables[0].source, dialect=shared_dialect(tables))
    columns = Table(tuple(cells)).with_columns(ours | {"confidence": confidence}).columns
    return Table(columns[-3:] + columns[:-3], source)


class Links:
    """The matched pairs of two tables' rows.

    Attributes:
        pairs: n x 2 positions of a left and a right row.
        confidence: the chance that each pair is right.
        how: how many partners a row may have, as given or inferred.
        left_columns, right_columns: what each column was taken for.
    """

    def __init__(
        self, tables: tuple[Table, Table], settings: Settings, marks: Marks | None, found: matching.Links
    ) -> None:
        self._tables, self._settings, self._marks, self._found = tables, settings, marks, found
        self._paths = [path for table in tables for path in table.source.paths]
        self.pairs: Ints = found.linked
        self.confidence: NDArray[np.float64] = found.confidence.round(3)
        self.how: str = found.how
        self.left_columns: tuple[Column, ...] = found.left_columns
        self.right_columns: tuple[Column, ...] = found.right_columns
        self.notes: list[str] = []

    @cached_property
    def table(self) -> Any:
        """One row a pair, with both rows' cells, in the type of the left table."""
        return restore(self.output(first_row=0), same_rows=False)

    @cached_property
    def unmatched_left(self) -> Ints:
        """The positions of the left rows that have no partner."""
        return np.flatnonzero(np.bincount(self.pairs[:, 0], minlength=len(self._tables[0])) == 0)

    @cached_property
    def unmatched_right(self) -> Ints:
        """The positions of the right rows that have no partner."""
        return np.flatnonzero(np.bincount(self.pairs[:, 1], minlength=len(self._tables[1])) == 0)

    def write(
        self,
        path: AnyPath | None = None,
        unmatched_left: AnyPath | None = None,
        unmatched_right: AnyPath | None = None,
    ) -> None:
        """Write the files that the command would: the pairs, and either side's rows that have no partner."""
        check_outputs([path, unmatched_left, unmatched_right], self._paths)
        if unmatched_left is not None:
            write(self._tables[0].take(self.unmatched_left), unmatched_left)
        if unmatched_right is not None:
            write(self._tables[1].take(self.unmatched_right), unmatched_right)
        write(self.output(), path)

    def write_report(self, path: AnyPath) -> None:
        """Write a self-contained HTML page about the run."""
        from strclust.jobs.results.reporting import report_links

        check_outputs([path], self._paths)
        report_links(path, self._tables, self._found, self.notes)

    def output(self, first_row: int = 1) -> Table:
        """Return the table to write, in which rows are counted from `first_row`."""
        tables = [table.take(self.pairs[:, at]) for at, table in enumerate(self._tables)]
        return pair_table(tables, self.pairs + first_row, self.confidence)

    def explain(self, left: int, right: int, *, first_row: int = 0) -> Account:
        """Say why a left and a right row were or were not linked, field by field."""
        rows = check_row(self._tables[0], left, first_row), check_row(self._tables[1], right, first_row)
        explanation, mine = self._found.explain(*rows), self.pairs == rows
        chance, linked = float(explanation.probability), mine.all(axis=1)
        alone = f"by themselves they are the same with probability {chance:.3f}"
        if why := overruling(self._tables, rows, self._settings, self._marks, linked.any()):
            why = f"{why}; {alone}"
        elif linked.any():
            why = f"{alone}; given their other candidates, {self.confidence[linked][0]:.3f}"
        elif chance < self._settings.threshold:
            why = f"{alone}, under the threshold of {self._settings.threshold:g}"
        elif mine.any():
            a, b = self.pairs[mine.any(axis=1)][0] + first_row
            why = f"{alone}, but left row {a} and right row {b} fit better, and the link is {self.how}"
        else:
            why = f"{alone}, but other rows fit as well, and the link is {self.how}"
        return Account(
            (left, right),
            bool(linked.any()),
            chance,
            float(explanation.prior),
            findings(explanation, self._tables, rows, self._found.right_names),
            f"Left row {left} and right row {right} are {'' if linked.any() else 'not '}linked: {why}.",
            (f"left row {left}", f"right row {right}"),
        )

    @property
    def summary(self) -> str:
        """What each column was taken for, and what was found."""
        counts = len(self.pairs), len(self.unmatched_left), len(self.unmatched_right)
        doubtful = int(np.count_nonzero(self.confidence < DOUBTFUL))
        found = describe_links(self.how, self._settings.how is None, *counts, doubtful)
        left = describe_columns(self.left_columns, "Left columns")
        return "\n".join([*left, *describe_columns(self.right_columns, "Right columns"), found, *self.notes])

    def __repr__(self) -> str:
        return "\n".join([*(table.describe() for table in self._tables), self.summary])

    def _repr_html_(self) -> str:
        return notebook_view(repr(self), self.output(first_row=0))
