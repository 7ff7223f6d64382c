"""What a review file says, in the rows of today's list."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import polars as pl

from strclust.errors import StrclustError
from strclust.fields.kinds.dates.reading import ORDERS, DateStyle, is_date
from strclust.jobs.recognition.keys import parse_key
from strclust.jobs.recognition.pairing import MOST_COPIES
from strclust.jobs.recognition.spelling import FIGURES, plain_cells
from strclust.jobs.review.contradictions import contradiction
from strclust.jobs.review.file import ReviewFile
from strclust.jobs.review.finder import Finder
from strclust.jobs.review.sheet import SIDES, Line
from strclust.matching import Marks
from strclust.tables.table import plain_name


@dataclass(eq=False)
class Pair:
    """A line about two rows, each with its copies. Neither is given unless both are certain."""

    line: Line
    left: list[int]
    right: list[int]
    answer: str | None


@dataclass(eq=False)
class ChosenValue:
    """A line that gives the `value` to keep in a `column`, for the cluster of these `rows`."""

    line: Line
    rows: list[int]
    column: str
    value: str


@dataclass(eq=False)
class Contents:
    file: ReviewFile
    pairs: list[Pair]
    choices: list[ChosenValue]
    one_table: bool

    @classmethod
    def read(cls, file: ReviewFile, finders: Sequence[Finder]) -> Contents:
        """Tie each line to its rows. `finders` has one for each list."""
        lines = file.lines()
        paired, chosen = (
            [line for line in lines if bool(line["keep_column"]) == wanted] for wanted in (False, True)
        )
        lefts, rights = [(line, "left") for line in (*paired, *chosen)], [(line, "right") for line in paired]
        batches = [lefts + rights] if len(finders) == 1 else [lefts, rights]
        rows: dict[tuple[Line, str], list[int]] = {}
        for finder, ends in zip(finders, batches, strict=True):
            rows.update(zip(ends, finder.locate(ends, file.path), strict=True))
            for line, side in ends:
                decided = line["keep_value"] or file.answer(line) in ("yes", "no")
                if decided and not rows[line, side] and not finder.is_keyed(line, side):
                    raise StrclustError(_lost(file, line, side, finder))
        pairs = [Pair(line, rows[line, "left"], rows[line, "right"], file.answer(line)) for line in paired]
        # Two rows that were marked as different may since have lost all that told them apart.
        twins = [p.left for p in pairs if len(finders) == 1 and p.answer == "no" and _were_two(p)]
        for pair in pairs:
            if not (pair.left and pair.right) or pair.left in twins or pair.right in twins:
                pair.left, pair.right = [], []
        names = {plain_name(name): name for name in finders[0].names}
        choices = [
            ChosenValue(
                line, rows[line, "left"] if name else [], name or line["keep_column"], _kept_value(line, file)
            )
            for line in chosen
            for name in [names.get(plain_name(line["keep_column"]))]
        ]
        choices.sort(key=lambda choice: choice.line.sheet is file.sheet)
        return cls(file, pairs, choices, len(finders) == 1)

    def answered(self) -> list[Pair]:
        """Return the pairs that have an answer. Our own sheet outranks another, such as a backup."""
        own = [pair for pair in self.pairs if pair.answer and pair.line.sheet is self.file.sheet]
        settled = {self.ends(pair) for pair in own}
        others = [pair for pair in self.pairs if pair.answer and pair.line.sheet is not self.file.sheet]
        return own + [pair for pair in others if pair.left and self.ends(pair) not in settled]

    def ends(self, pair: Pair) -> tuple[int, ...]:
        """Return the first copy of each of a pair's rows: in one list, the lower first."""
        ends = (*pair.left[:1], *pair.right[:1])
        return tuple(sorted(ends)) if self.one_table else ends

    def marks(self) -> Marks | None:
        """Return the answers as pairs of rows, unless they contradict each other."""
        pairs = [pair for pair in self.answered() if pair.answer != "unsure"]
        marked = [
            (place, a, b, pair.answer == "yes")
            for place, pair in enumerate(pairs)
            for a, b in _spread(pair.left, pair.right)
            if a != b or not self.one_table
        ]
        if not marked:
            return None
        if clash := [pairs[place].line for place in contradiction(marked, self.one_table)]:
            raise StrclustError(
                f"{self.file.where(*clash)} contradict each other: the yes marks join the rows that line "
                f"{clash[0].row + 1} says differ. Change or clear one of these marks."
            )
        _, left, right, same = map(np.array, zip(*marked, strict=True))
        return Marks(left, right, same)

    def picks(self) -> dict[tuple[int, str], str]:
        """Return each chosen value by its row and column, the latest last."""
        picks = dict[tuple[int, str], str]()
        for choice in self.choices:
            if choice.rows and choice.value:
                picks.pop((choice.rows[0], choice.column), None)
                picks[choice.rows[0], choice.column] = choice.value
        return picks


def _were_two(pair: Pair) -> bool:
    return bool(set(pair.left) & set(pair.right))


def _spread(left: list[int], right: list[int]) -> Iterable[tuple[int, int]]:
    if len(left) * len(right) <= MOST_COPIES:
        return product(left, right)
    return [(a, right[0]) for a in left] + [(left[0], b) for b in right[1:]]


def _kept_value(line: Line, file: ReviewFile) -> str:
    """Return the chosen value as it was chosen, if a spreadsheet has only respelt it."""
    shown = line["keep_value"]
    exact = next(iter((parse_key(line["right_key"], file.path) or {}).values()), shown)
    both = pl.Series([shown, exact])
    if exact == shown or not (both.str.contains(FIGURES) | is_date(both)).all():
        return shown
    return (
        exact
        if any(plain_cells(both, style).n_unique() == 1 for style in (None, *map(DateStyle, ORDERS)))
        else shown
    )


def _lost(file: ReviewFile, line: Line, side: str, finder: Finder) -> str:
    if any(line.shown(side).values()):
        return (
            f"{file.where(line)} has a mark but no key, and its {side}_ cells fit no single row of the list. "
            f"Clear the mark, or clear those cells and fill in {side}_row."
        )
    keys = " and ".join(f"{name}_key" for name in SIDES)
    return (
        f"{file.where(line)} has a mark, but a damaged key or no row number from 1 to "
        f"{finder.listing.size:,}. Fill in left_row and right_row, and clear {keys}."
    )
