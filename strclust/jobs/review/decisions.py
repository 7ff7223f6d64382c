"""Record, change and withdraw decisions in a review file at once, as the review page does."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

import numpy as np
import polars as pl

from strclust.engine.interface import Input
from strclust.engine.local import LocalEngine
from strclust.errors import StrclustError
from strclust.jobs.content import exact_hashes
from strclust.jobs.recognition.hints import Hints
from strclust.jobs.recognition.keys import spell_key
from strclust.jobs.recognition.pairing import MOST_COPIES
from strclust.jobs.review.file import ReviewFile
from strclust.jobs.review.finder import Finder
from strclust.jobs.review.reading import ChosenValue, Contents, Pair
from strclust.jobs.review.sheet import SIDES, Line
from strclust.jobs.review.writing import lay_out, refresh, show
from strclust.tables import Reading, Table
from strclust.tables.atomic import AnyPath
from strclust.tables.locking import locked

type Rows = tuple[int, int]
type Cell = tuple[int, str]  # a row and a column


class Decisions:
    """The review file of one table, or of two. Every call reads the file afresh; rows count from 0.

    `id` and `ignored` are the run's `--id` and its ignored columns. A new file shows the `compared` first.
    """

    def __init__(
        self,
        path: AnyPath,
        *tables: Table,
        id: str | None = None,
        compared: Collection[str] | None = None,
        ignored: Collection[str] = (),
    ) -> None:
        self._path, self._tables, self._compared = path, tables, compared or ()
        listings = LocalEngine().read(*(Input(table, Reading()) for table in tables))
        self._finders = [Finder(listing, Hints(id, tuple(ignored))) for listing in listings]
        self._listed: list[dict[int, int]] = [{} for _ in tables]
        self._hashes = [
            exact_hashes(table.text, f.names) for table, f in zip(tables, self._finders, strict=True)
        ]

    def answers(self) -> dict[Rows, str]:
        """Return "yes", "no" or "unsure" for each pair of representatives: in one table, the lower first."""
        contents = self._read()
        self._listed = [{} for _ in self._tables]
        for pair in contents.pairs:
            for listed, group in ((self._listed[0], pair.left), (self._listed[-1], pair.right)):
                listed |= dict.fromkeys(group, group[0]) if group else {}
        ends = ((contents.ends(pair), pair.answer) for pair in contents.answered())
        return {(rows[0], rows[1]): answer for rows, answer in ends if rows and answer}

    def choices(self) -> dict[Cell, str]:
        """Return the value chosen for a column in the cluster of a representative, the latest last."""
        return self._read().picks()

    def representatives(self, rows: Iterable[int], side: int = 0) -> list[int]:
        """Return the first copy of each row, under which the latest `answers` list its decisions."""
        listed, firsts = self._listed[-side], self._first_copies[-side]
        return [listed[row] if row in listed else int(firsts[row]) for row in rows]

    @cached_property
    def _first_copies(self) -> list[np.ndarray]:
        first = pl.col("row").min().over("hash")
        rows = (pl.DataFrame({"hash": hashes}).with_row_index("row") for hashes in self._hashes)
        return [own.select(first).to_series().to_numpy() for own in rows]

    def record(
        self,
        answers: Mapping[Rows, str | None] | None = None,
        choices: Mapping[Cell, str | None] | None = None,
        expected: Mapping[Rows, str | None] | None = None,
    ) -> None:
        """Save all of these or, with a `StrclustError`, none. None withdraws a decision.

        They are refused if they contradict the file's marks, or a pair's mark is not the `expected` one.
        """
        with locked(self._path):
            contents = self._read()
            folded = lay_out(contents.file, self._finders, [self._compared])
            refresh(contents, self._finders)
            for rows, answer in (expected or {}).items():
                if next((pair.answer for pair in _about(contents, rows) if pair.answer), None) != answer:
                    raise StrclustError(
                        f"The mark on rows {rows[0] + 1} and {rows[1] + 1} was changed elsewhere. Look again."
                    )
            for rows, answer in (answers or {}).items():
                self._mark(contents, rows, answer)
            for cell, value in (choices or {}).items():
                self._choose(contents, cell, value or "")
            contents.marks()
            contents.file.save(folded)

    def _read(self) -> Contents:
        return Contents.read(ReviewFile.open(self._path, self._tables[0].source), self._finders)

    def _copies(self, side: int, row: int) -> list[int]:
        hashes = self._hashes[-side]
        if not 0 <= row < len(hashes):
            raise StrclustError(f"{self._tables[-side].source.name} has no row {row + 1}.")
        copies: list[int] = np.flatnonzero(hashes == hashes[row])[:MOST_COPIES].tolist()
        return copies

    def _show(self, line: Line, side: int, row: int) -> list[int]:
        copies, finder = self._copies(side, row), self._finders[-side]
        show(line, SIDES[side], row, finder.cells([row])[row])
        finder.remember(line[f"{SIDES[side]}_key"], copies)
        return copies

    def _mark(self, contents: Contents, rows: Rows, answer: str | None) -> None:
        if answer not in ("yes", "no", "unsure", None):
            raise StrclustError(f'"{answer}" is no answer. Give yes, no or unsure.')
        if answer == "no" and contents.one_table and self._copies(0, rows[0]) == self._copies(0, rows[1]):
            raise StrclustError(
                f"Rows {rows[0] + 1} and {rows[1] + 1} are the same in every cell, so no later run could "
                "tell which is which. Give the list a column that differs, such as a number."
            )
        pairs = _about(contents, rows)
        own = [pair for pair in pairs if pair.line.sheet is contents.file.sheet]
        if answer and not own:
            line = contents.file.sheet.add_line()
            own = [Pair(line, self._show(line, 0, rows[0]), self._show(line, 1, rows[1]), None)]
            contents.pairs += own
        for pair in own if answer else pairs:  # A mark that is withdrawn must not live on in another sheet.
            if pair.answer != answer:
                pair.answer, pair.line["same"] = answer, answer or ""

    def _choose(self, contents: Contents, cell: Cell, value: str) -> None:
        row, column = cell[0], self._tables[0].find(cell[1])
        rivals = [choice for choice in contents.choices if choice.column == column]
        earlier = [choice for choice in rivals if row in choice.rows]
        for choice in earlier:
            choice.value, choice.line["keep_value"] = "", ""
        if not value:
            return
        if earlier and earlier[-1] is rivals[-1] and earlier[-1].line.sheet is contents.file.sheet:
            choice = earlier[-1]
        else:  # The later line wins, should two clusters become one.
            line = contents.file.sheet.add_line()
            contents.choices.append(choice := ChosenValue(line, self._show(line, 0, row), column, value))
        choice.line["keep_column"], choice.line["keep_value"] = column, value
        choice.line["right_key"] = spell_key({column: value})


def _about(contents: Contents, rows: Rows) -> list[Pair]:
    orders = [rows, rows[::-1]] if contents.one_table else [rows]
    return [pair for pair in contents.pairs if any(a in pair.left and b in pair.right for a, b in orders)]
