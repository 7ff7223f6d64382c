"""What a sample of a column looks like."""

import re
from collections.abc import Callable, Iterable, Set
from functools import cache, cached_property
from string import punctuation

import polars as pl

from strclust.fields.inference.classifier import MOST_VALUES, classify
from strclust.fields.tokens.transliteration import to_ascii
from strclust.fields.tokens.wordlists import words_of
from strclust.folding import fold

PROFILED = 4000  # rows of the sample from which a column's kind is recognised
SHORT_LIST = 30  # fewer rows show too little to overrule what a header or a kind suggests
# Values that are read closely, in the table and in each column. More is surer and slower.
INSPECTED, FEWEST_INSPECTED, MOST_INSPECTED = 6000, 40, 200
LONGEST_INSPECTED = 300  # characters
MOST_LABELS = 12
FEW_NAMES = 10  # under which their looks say little
SPARSE = 0.25  # the share of rows that a column must fill to speak for the list
LONGEST_BLANK = 40  # characters of a phrase for "no value"
_MARKS = punctuation + "–—‐…·•×−。－／"


@cache
def _blanks() -> pl.Series:
    return pl.Series([*words_of("placeholders", "always"), "null", ""]).implode()


class Profile:
    """Measures of a column's filled cells, each taken on first use."""

    def __init__(self, cells: pl.Series, rows: int, width: int = 2) -> None:
        """Profile a sample of a column in a table of so many `rows` and so much `width`."""
        cells = cells.head(PROFILED)
        self.header, self.rows, self.sampled, self.alone = cells.name, rows, len(cells), width == 1
        self.inspected = min(max(INSPECTED // width, FEWEST_INSPECTED), MOST_INSPECTED)
        self.recurs = False  # another table's column has some of the same values
        cells = cells.str.strip_chars().drop_nulls()
        bare = cells.str.head(LONGEST_BLANK).str.to_lowercase().str.replace_all(" ", "", literal=True)
        self.cells = cells.filter(~bare.str.strip_chars(_MARKS).is_in(_blanks()))
        self.filled = len(self.cells)

    @cached_property
    def distinct(self) -> int:
        return self.cells.str.to_lowercase().n_unique()

    @cached_property
    def values(self) -> list[str]:
        return self.cells.head(self.inspected).str.head(LONGEST_INSPECTED).to_list()

    @cached_property
    def looks(self) -> dict[str, float]:
        """The probability of each of the classifier's classes."""
        distinct = self.cells.head(10 * MOST_VALUES).str.head(LONGEST_INSPECTED).unique(maintain_order=True)
        return classify(distinct.head(MOST_VALUES).to_list())

    def look(self, *classes: str) -> float:
        """Return the probability that the values are of one of these classes."""
        return sum(self.looks[name] for name in classes) if self.filled else 0.0

    def passing(self, test: Callable[[pl.Series], pl.Series]) -> float:
        """Return the share of values that pass a test."""
        return _share(test(pl.Series(self.values, dtype=pl.String)))

    @property
    def is_constant(self) -> bool:
        return self.distinct == 1 and self.filled > 2

    @property
    def is_sparse(self) -> bool:
        return self.filled < SPARSE * self.sampled

    @property
    def is_label(self) -> bool:
        """Whether a few values fill the column, as with a status or a plan."""
        return not self.alone and self.distinct <= min(MOST_LABELS, 0.1 * self.filled)

    @cached_property
    def words(self) -> list[list[str]]:
        """The folded ASCII words of each value."""
        return [fold(value).split() for value in to_ascii(pl.Series(self.values, dtype=pl.String))]

    @cached_property
    def vocabulary(self) -> set[str]:
        return {word for words in self.words for word in words}

    @cached_property
    def integers(self) -> list[int]:
        """The values that are whole numbers, if nearly all are."""
        found = [
            int(value.removesuffix(".0")) for value in self.values if re.fullmatch(r"[0-9]+(\.0)?", value)
        ]
        return found if len(found) >= 0.9 * len(self.values) else []

    @cached_property
    def mean_words(self) -> float:
        return self.mean(len)

    def mean(self, measure: Callable[[list[str]], float]) -> float:
        """Return the mean of a measure of each value's words."""
        return sum(map(measure, self.words)) / max(len(self.words), 1)

    def matching(self, pattern: str) -> float:
        """Return the share of values that match a pattern whole."""
        match = re.compile(pattern, re.IGNORECASE).fullmatch
        return _share(map(match, self.values))

    def containing(self, pattern: str) -> float:
        """Return the share of values in which a pattern occurs."""
        return _share(map(re.compile(pattern).search, self.values))

    def mentioning(self, listed: Set[str]) -> float:
        """Return the share of values that hold one of these words."""
        return self.mean(lambda words: not listed.isdisjoint(words))

    def within(self, low: int, high: int) -> float:
        """Return the share of values that are whole numbers in a range."""
        return _share(low <= number <= high for number in self.integers)


def _share(outcomes: Iterable[object]) -> float:
    found = [bool(outcome) for outcome in outcomes]
    return sum(found) / max(len(found), 1)
