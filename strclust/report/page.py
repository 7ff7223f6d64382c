"""One self-contained HTML page about a run."""

import base64
import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import numpy as np
from markupsafe import Markup

from strclust import __version__
from strclust.folding import fold

GROUP_BYTES = 3_500_000  # for all the groups together: keeps the page light enough to mail
CELL_CHARACTERS = 200
BANDS = 20
_WORD = re.compile(r"(\w+)")


class Row(NamedTuple):
    """A record: its number, a remark such as its confidence, and its cells under `names`."""

    label: str
    remark: str
    names: Sequence[str]
    cells: Sequence[str]
    outside: bool = False  # shown for comparison, but not joined


class Group(NamedTuple):
    """A cluster or a linked pair."""

    title: str
    detail: str
    rows: Sequence[Row]


class Section(NamedTuple):
    title: str
    lead: str
    groups: Iterable[Group]


class ColumnUse(NamedTuple):
    """How a column was read. `weight` is the mean evidence of its `field`, in bits."""

    name: str
    kind: str
    field: str | None
    weight: float
    filled: float
    example: str


@dataclass(frozen=True)
class Page:
    title: str
    figures: Sequence[tuple[str, int]]
    notes: Sequence[str]
    columns: Sequence[ColumnUse]
    confidence: np.ndarray
    confidence_lead: str
    sections: Sequence[Section]


def render(page: Page) -> str:
    """Return the page. It loads nothing, and all the user's text in it is escaped."""
    folder = Path(__file__).parent
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["shorten"] = _shorten
    script = (folder / "page.js").read_text(encoding="utf-8")
    card = environment.get_template("group.html")
    sections, room = [], GROUP_BYTES
    for place, section in enumerate(page.sections):
        cards, share = [], room // (len(page.sections) - place)
        for group in section.groups:
            html = card.render(group=group, rows=zip(group.rows, highlight(group.rows), strict=True))
            if (size := len(html.encode())) > share:
                break
            cards.append(Markup(html))
            share, room = share - size, room - size
        sections += [(section, cards)] if cards else []
    return environment.get_template("page.html").render(
        page=page,
        sections=sections,
        shown=sum(len(cards) for _, cards in sections),
        bands=_bands(page.confidence),
        heaviest=max([1.0, *(column.weight for column in page.columns)]),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=__version__,
    )


def highlight(rows: Sequence[Row]) -> list[list[Markup]]:
    """Return each cell as HTML, marking the words that most of the other rows lack.

    >>> highlight([Row("1", "", ["name"], ["Jon <Lee>"]), Row("2", "", ["name"], ["John LEE"])])[0]
    [Markup('<mark>Jon</mark> &lt;Lee&gt;')]
    """
    pieces = [[_WORD.split(_shorten(cell)) for cell in row.cells] for row in rows]
    by_column = all(row.names == rows[0].names for row in rows)  # Or else a word may be in any column.
    words, filled = Counter[tuple[int, str]](), Counter[int]()
    for cells in pieces:
        found = {(at * by_column, fold(word)) for at, cell in enumerate(cells) for word in cell[1::2]}
        words.update(found)
        filled.update({at for at, _ in found})

    def marked(cell: list[str], at: int) -> Markup:
        return Markup().join(
            Markup("<mark>%s</mark>") % piece
            if place % 2 and 2 * words[at, fold(piece)] <= filled[at]
            else piece
            for place, piece in enumerate(cell)
        )

    return [[marked(cell, at * by_column) for at, cell in enumerate(cells)] for cells in pieces]


def _shorten(text: str) -> str:
    return text if len(text) <= CELL_CHARACTERS else text[:CELL_CHARACTERS] + "…"


def _bands(confidence: np.ndarray) -> list[dict[str, Any]]:
    """Return the bars of the plot. Heights are logarithmic, or the sure rows would hide the rest."""
    thousandths = np.round(confidence * 1000).astype(np.int64)
    counts = np.bincount(np.minimum(thousandths * BANDS // 1000, BANDS - 1), minlength=BANDS)
    heights = np.log1p(counts) / max(np.log1p(counts.max()), 1)
    return [
        {"low": at / BANDS, "high": (at + 1) / BANDS, "count": int(count), "height": float(height)}
        for at, (count, height) in enumerate(zip(counts, heights, strict=True))
    ]
