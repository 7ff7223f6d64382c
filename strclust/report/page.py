"""One self-contained HTML page about a run."""

import base64
import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from strclust.report.records import Group
from strclust.report.templating import environment, static_text
from strclust.version import __version__

GROUP_BYTES = 3_500_000  # for all the groups together: keeps the page light enough to mail
BARS = 20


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
    examples: Sequence[str]


@dataclass(frozen=True)
class Page:
    title: str
    figures: Sequence[tuple[str, int]]
    notes: Sequence[str]
    columns: Mapping[str, Sequence[ColumnUse]]  # of each table, by its name
    confidence: np.ndarray
    confidence_lead: str
    sections: Sequence[Section]


def render(page: Page) -> str:
    """Return the page. It loads nothing, and all the user's text in it is escaped."""
    templates, script = environment(), static_text("report.js")
    card = templates.get_template("card.html")
    sections, room = [], GROUP_BYTES
    for place, section in enumerate(page.sections):
        cards, share = [], room // (len(page.sections) - place)
        for group in section.groups:
            html = card.render(group=group)
            if (size := len(html.encode())) > share:
                break
            cards.append(Markup(html))
            share, room = share - size, room - size
        sections += [(section, cards)] if cards else []
    return templates.get_template("report.html").render(
        page=page,
        sections=sections,
        shown=sum(len(cards) for _, cards in sections),
        bars=_bars(page.confidence),
        style=Markup(static_text("shared.css") + static_text("report.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=__version__,
    )


def _bars(confidence: np.ndarray) -> list[dict[str, Any]]:
    """Return the bars of the plot. Heights are logarithmic, or the sure rows would hide the rest."""
    thousandths = np.round(confidence * 1000).astype(np.int64)
    counts = np.bincount(np.minimum(thousandths * BARS // 1000, BARS - 1), minlength=BARS)
    heights = np.log1p(counts) / max(np.log1p(counts.max()), 1)
    return [
        {"low": at / BARS, "high": (at + 1) / BARS, "count": int(count), "height": float(height)}
        for at, (count, height) in enumerate(zip(counts, heights, strict=True))
    ]
