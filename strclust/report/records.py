"""Records laid out to be compared by eye: what differs is marked, and wide rows are cut into bands."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from strclust.folding import fold

OPEN_CHARACTERS = 600  # of a cell; the rest is folded away
CELL_CHARACTERS = 10_000  # beyond these a cell is only counted
BAND_CHARACTERS = 125  # what a laptop shows across
_WIDEST = 32  # characters that a column claims of its band; longer text wraps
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
            parts = [
                (piece, bool(field and place % 2) and 2 * holders[field][fold(piece)] <= filled[field])
                for place, piece in enumerate(cell)
            ]
            return _folded(parts, length)

        return [
            [html(*cell) for cell in zip(cells, fields, map(len, row.cells), strict=True)]
            for cells, row in zip(pieces, self.rows, strict=True)
        ]

    def filled(self) -> list[int]:
        """Return the places of the columns in which some row has text."""
        return [at for at in range(len(self.headings)) if any(row.cells[at].strip() for row in self.rows)]

    def bands(self) -> list[list[int]]:
        """Cut the filled columns into runs that fit across a screen."""
        bands, room = [list[int]()], BAND_CHARACTERS
        for at in self.filled():
            longest = max(len(self.headings[at].name) // 2, *(len(row.cells[at]) for row in self.rows))
            width = min(max(longest, 8), _WIDEST) + 2
            if width > room:
                bands.append([])
                room = BAND_CHARACTERS
            bands[-1].append(at)
            room -= width
        return bands


def _folded(parts: Sequence[tuple[str, bool]], length: int) -> Markup:
    """Join the pieces of a cell of this `length`, marking those that differ, and fold a long end away."""
    head, tail, used = list[str](), list[str](), 0
    for piece, differs in parts:
        used += len(piece)
        (head if used <= OPEN_CHARACTERS else tail).append(
            Markup("<mark>%s</mark>") % piece if differs else piece
        )
    if not tail:
        return Markup().join(head)
    if length > used:
        tail.append(Markup(" <i>and {:,} more characters</i>").format(length - used))
    rest = Markup("{}<details><summary>The rest</summary>{}</details>")
    return rest.format(Markup().join(head), Markup().join(tail))
