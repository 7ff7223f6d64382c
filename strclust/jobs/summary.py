"""The few lines that say what a run did."""

import html
from collections import defaultdict
from collections.abc import Sequence

from strclust.jobs.choices import is_ours
from strclust.jobs.explaining import html_table
from strclust.matching import Column
from strclust.tables import Table
from strclust.tables.source import excerpt

DOUBTFUL = 0.9  # confidence under which a row is worth a look
PREVIEW_ROWS = 12
_NAMES_A_LINE = 8


def describe_columns(columns: Sequence[Column], title: str = "Columns") -> list[str]:
    """Say what each column was taken for, those of one kind on one line."""
    by_kind = defaultdict(list)
    for column in columns:
        if column.field or not is_ours(column.name):
            kind = column.kind if column.field else f"not compared: {column.kind}"
            by_kind[kind].append(excerpt(column.name, 30))
    listed = {kind: _some(names) for kind, names in by_kind.items()}
    width = min(max(map(len, listed.values()), default=0), 40)
    return [f"{title}:", *(f"  {names:{width}}  {kind}" for kind, names in listed.items())] if listed else []


def _some(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_A_LINE
    return ", ".join(names[:_NAMES_A_LINE]) + (f" and {more} more" if more > 0 else "")


def notebook_view(summary: str, preview: Table) -> str:
    """Return a summary and a few rows as HTML."""
    rows = [[excerpt(cell, 80) for cell in row] for row in preview.text.head(PREVIEW_ROWS).iter_rows()]
    return f"<pre>{html.escape(summary)}</pre>{html_table([preview.names, *rows]) if rows else ''}"
