"""Records laid out to be compared by eye: what differs is marked, and wide rows are cut into bands."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from markupsafe import Markup

from strclust.folding import fold

OPEN_CHARACTERS = 600  # of a cell; the rest is folded away
CELL_CHARACTERS = 10_000  # beyond these a cell is only counted
BAND_CHARACTERS = 120  # what a laptop shows across
_WIDEST = 32  # characters that a column claims of its band; longer text wraps
_HEADER, _SHORT = 18, 24  # characters of a header, and of a cell, that stay on one line
_SIGNS = r"\u3040-\u30ff\u3400-\u9fff"  # scripts without spaces, in which each sign is a word
_ACCENTS = r"\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e4e"  # not \w
_WORD = re.compile(rf"([{_SIGNS}]|(?:[^\W{_SIGNS}]|[{_ACCENTS}])+)")


class Heading(NamedTuple):
    """What stands over a cell, and the field that it is compared in, if any."""

    name: str
    field: str | None


class Row(NamedTuple):
    """A record: its position, what people call it, a remark such as its confidence, and its cells."""

    position: int
    label: str
    remark: str
    cells: Sequence[str]
    outside: bool = False  # shown for comparison, but not joined


class Group(NamedTuple):
    """A cluster or a pair. The compared `headings` come first."""

    title: str
    detail: str
    headings: Sequence[Heading]
    rows: Sequence[Row]

    def marked(self) -> list[list[Markup]]:
        """Return each cell as HTML, marking the words of a compared field that most other rows lack.

        >>> rows = [Row(0, "1", "", ["Jon <Lee>", "7"]), Row(1, "2", "", ["John LEE", "8"])]
        >>> Group("", "", [Heading("name", "name"), Heading("id", None)], rows).marked()[0]
        [Markup('<mark>Jon</mark> &lt;Lee&gt;'), Markup('7')]
        """
        fields = [heading.field for heading in self.headings]
        pieces = [[_WORD.split(cell[:CELL_CHARACTERS]) for cell in row.cells] for row in self.rows]
        holders: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
        filled = Counter[str | None]()
        for cells in pieces:
            found = {(f, fold(w)) for f, cell in zip(fields, cells, strict=True) if f for w in cell[1::2]}
            filled.update({field for field, _ in found})
            for field, word in found:
                holders[field][word] += 1

        def html(cell: list[str], field: str | None, length: int) -> Markup:
            differs = [False] * len(cell)
            if field:
                differs[1::2] = [2 * holders[field][fold(word)] <= filled[field] for word in cell[1::2]]
                differs[2:-1:2] = map(all, pairwise(differs[1::2]))  # One mark spans a run of words.
            return _folded(zip(cell, differs, strict=True), length)

        return [
            [html(*cell) for cell in zip(cells, fields, map(len, row.cells), strict=True)]
            for cells, row in zip(pieces, self.rows, strict=True)
        ]

    def filled(self) -> list[int]:
        """Return the places of the columns in which some row has text."""
        return [at for at in range(len(self.headings)) if any(row.cells[at].strip() for row in self.rows)]

    def is_short(self, at: int) -> bool:
        """Say whether a column's cells need no wrapping."""
        return self._longest(at) <= _SHORT

    def _longest(self, at: int) -> int:
        return max(len(row.cells[at]) for row in self.rows)

    def bands(self) -> list[list[int]]:
        """Cut the filled columns into runs that fit across a screen."""
        bands, room = [list[int]()], BAND_CHARACTERS
        for at in self.filled():
            width = min(max(self._longest(at), min(len(self.headings[at].name), _HEADER)), _WIDEST) + 2
            if width > room:
                bands.append([])
                room = BAND_CHARACTERS
            bands[-1].append(at)
            room -= width
        return bands


def _folded(parts: Iterable[tuple[str, bool]], length: int) -> Markup:
    """Join the pieces of a cell of this `length`, marking those that differ, and fold a long end away."""
    head, tail, used = list[tuple[str, bool]](), list[tuple[str, bool]](), 0
    for part in parts:
        used += len(part[0])
        (head if used <= OPEN_CHARACTERS else tail).append(part)
    if not tail:
        return _joined(head)
    beyond = Markup(" <i>and {:,} more characters</i>").format(length - used) if length > used else ""
    rest = Markup("{}<details><summary>The rest</summary>{}{}</details>")
    return rest.format(_joined(head), _joined(tail), beyond)


def _joined(parts: Iterable[tuple[str, bool]]) -> Markup:
    runs = ((differs, "".join(piece for piece, _ in run)) for differs, run in groupby(parts, itemgetter(1)))
    return Markup().join(Markup("<mark>%s</mark>") % text if differs else text for differs, text in runs)
