"""Find the rows that add up the others, and so are no records."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.tables.numbers import AMOUNT, read_numbers
from strclust.tables.text import as_text, cells_of

_WORDS = (
    "(?:sub-?|sous-)?tota(?:l|ls|le|les|li|is|ux|al|lt)|sum|summa|suma|soma|somme|"
    "(?:zwischen|gesamt|end)?summe|(?:ins)?gesamt|i ?alt|yhteensä|razem|ogółem|celkem|spolu|összesen|ukupno|"
    "skupaj|kokku|kopā|iš viso|toplam|jumlah|tổng(?: cộng)?|σύνολο|итого?|всего|разом|всього|общо|укупно|"
    "المجموع|الإجمالي|סה.כ|कुल|รวม|"
    "[合总總小総][计計]|합계|총계|소계"
)
_LABEL = rf"(?i)^\W*(?:\S+ ){{0,3}}(?:{_WORDS})\b.{{0,30}}$"  # "Grand total", "Ohio Total", "Total (12 rows)"
_BARE_LABEL = rf"(?i)^\W*(?:grand |genel )?(?:{_WORDS})(?: g[eé]n[eé]ral| geral)?(?:\W*$|\W*[:(] ?\d)"
_LABEL_COLUMNS = 3  # a label inside the table stands near its left edge
_SAMPLE_ROWS = 50
_FEWEST_UNLABELLED = 3  # numbers that must add up where no word says so
_MOST_WORDS = 2  # cells of text in a totals row, such as its label and a currency
_MOST_SUBTOTALS = 10_000


def totals_rows(columns: Sequence[pl.Series]) -> list[int]:
    """Return the places of the totals and subtotals.

    A word alone is not enough, since a firm may be called Total. Nor is a sum, which may be chance.

    >>> totals_rows([pl.Series(["Esso", "Total", "Aral", "Total"]), pl.Series(["5", "9", "2", "16"])])
    [3]
    """
    if len(columns) < 2 or (height := len(columns[0])) < 3:
        return []
    sums = _Sums(columns)
    edge = pl.DataFrame({str(at): as_text(cells) for at, cells in enumerate(columns[:_LABEL_COLUMNS])})
    labelled = edge.select(pl.any_horizontal(pl.all().str.contains(_LABEL))).to_series().arg_true().to_list()
    inner = [row for row in labelled if 0 < row < height - 1] if len(labelled) <= _MOST_SUBTOTALS else []
    ends = [0] if labelled[:1] == [0] and sums.added(0, slice(1, None), 2) else []

    # Subtotals are believed only together: nearly every labelled row must add up its run, or all above it.
    starts = [len(ends), *(row + 1 for row in inner)]
    found = [
        row
        for start, row in zip(starts, inner, strict=False)
        if sums.added(row, slice(start, row), 1 if len(inner) > 2 else 2)
        or (row == inner[-1] and sums.added(row, np.delete(np.arange(row), ends + inner[:-1]), 2))
    ]
    found = ends + (found if 5 * len(found) >= 4 * len(inner) else [])
    run = slice(found[-1] + 1, height - 1) if found else None
    return found + [height - 1] * _ends_in_total(sums, np.delete(np.arange(height - 1), found), run)


class _Sums:
    """A table's columns as numbers, each parsed when it is first needed."""

    def __init__(self, columns: Sequence[pl.Series]) -> None:
        self.columns = columns
        self._numbers: dict[int, NDArray[np.float64]] = {}

    def added(self, row: int, addends: slice | NDArray[np.int64], fewest: int) -> int:
        """Count the cells of a row that are the sum of at least `fewest` numbers."""
        cells = cells_of(self.columns, row)
        amounts = [at for at, cell in enumerate(cells) if re.fullmatch(AMOUNT, cell)]
        if len(_words(cells)) > _MOST_WORDS:
            return 0
        count = 0
        for at in amounts:
            if at not in self._numbers:
                self._numbers[at] = np.nan_to_num(read_numbers(as_text(self.columns[at])))
            total, parts = self._numbers[at][row], self._numbers[at][addends]
            decimals = len(found[1]) if (found := re.search(r"[.,](\d+)\D*$", cells[at])) else None
            rounding = 0.5 * 10.0**-decimals * len(parts) ** 0.5 if decimals else 0.0
            close = abs(parts.sum() - total) <= min(rounding, 1e-3 * abs(total)) + 1e-12 * abs(total)
            counts_on = (np.diff([*parts[-2:], total]) == 1).all()  # as ids do: 1, 2, 3
            count += bool(close and total and not counts_on and np.count_nonzero(parts) >= fewest)
        return count


def _words(cells: Sequence[str]) -> list[str]:
    """Return the cells that are neither blank, nor amounts, nor formulas."""
    return [cell for cell in cells if any(map(str.isalnum, cell)) and not re.fullmatch(f"=.*|{AMOUNT}", cell)]


def _ends_in_total(sums: _Sums, records: NDArray[np.int64], last_run: slice | None) -> bool:
    last = len(sums.columns[0]) - 1
    cells = cells_of(sums.columns, last)
    if len(words := _words(cells)) > _MOST_WORDS:
        return False
    # A record would not leave blank what nearly all the others fill.
    above = (
        as_text(column[:last].tail(_SAMPLE_ROWS))
        for column, cell in zip(sums.columns, cells, strict=True)
        if not cell
    )
    gaps = sum(10 * (column != "").sum() >= 9 * len(column) for column in above)
    if not any(re.match(_LABEL, word) for word in words):
        return len(words) < 2 and sums.added(last, records, _FEWEST_UNLABELLED) >= (
            1 if gaps and not words else 2
        )
    if len(words) == 1 and gaps and re.match(_BARE_LABEL, words[0]):
        return True  # It may hold counts, means or formulas, or nothing.
    return bool(sums.added(last, records, 2) or (last_run and sums.added(last, last_run, 1)))
