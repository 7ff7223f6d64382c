"""The few lines that say what a run did."""

import html
import sys
from collections import defaultdict
from collections.abc import Sequence

import polars as pl

from strclust.engine.listing import Output
from strclust.fields.inference.schema import Schema
from strclust.fields.inference.subject import ORGANISATION, PERSON, THING
from strclust.jobs.choices import is_ours
from strclust.jobs.results.explaining import html_table
from strclust.matching import RecognisedColumn
from strclust.tables.source import counted, excerpt

DOUBTFUL = 0.9  # confidence under which a row is worth a look
PREVIEW_ROWS = 12
_WARNING = "  Warning: "
_NAMES_A_LINE = 8
_SUBJECTS = {PERSON: "a person", ORGANISATION: "an organisation or a place", THING: "a named thing"}


def announced[Result](result: Result, quiet: bool) -> Result:
    """Return a result, after printing its summary unless `quiet`."""
    if not quiet:
        print(result, file=sys.stderr)
    return result


def describe_columns(schema: Schema, *sides: Sequence[RecognisedColumn]) -> list[str]:
    """Say what a row was taken to be and by which columns. Two linked tables' columns are its `sides`."""
    lines = [f"Each row was taken for {_SUBJECTS[schema.subject]}."] if schema.subject else []
    titles = ("Left columns", "Right columns") if sides else ("Columns",)
    for title, columns in zip(titles, sides or [schema.columns], strict=True):
        by_kind = defaultdict(list)
        for column in sorted(columns, key=lambda c: not schema.head or c.field != schema.head.name):
            if column.field:
                by_kind[column.kind].append(excerpt(column.name, 30))
        listed = {kind: _some(names) for kind, names in by_kind.items()}
        width = min(max(map(len, listed.values()), default=0), 40)
        lines += [f"{title} compared:"] * bool(listed)
        lines += [f"  {names:{width}}  {kind}" for kind, names in listed.items()]
        if rest := [
            f"{excerpt(c.name, 30)} ({c.kind})" for c in columns if not c.field and not is_ours(c.name)
        ]:
            lines.append(f"  Not compared: {_some(rest)}.")
    return lines


def _some(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_A_LINE
    return ", ".join(names[:_NAMES_A_LINE]) + (f" and {more} more" if more > 0 else "")


def describe_clusters(rows: int, clusters: int, several: int, households: int | None, doubtful: int) -> str:
    """Say what `dedupe` found. `several` clusters have more than one row."""
    found = f"{counted(rows, 'row')}, {counted(clusters, 'cluster')}: {counted(rows - clusters, 'duplicate')}"
    found += f" in {counted(several, 'cluster')} of two or more." if several else "."
    if households is not None:
        found += f" {counted(households, 'household')}."
    return found + _doubts(doubtful, "row")


def describe_links(how: str, inferred: bool, links: int, left: int, right: int, doubtful: int) -> str:
    """Say what `link` found. `left` and `right` rows have no partner."""
    return (
        f"{counted(links, 'link')}, {how}{' (inferred; --how sets it)' * inferred}. Without a partner: "
        f"{counted(left, 'left row')} and {counted(right, 'right row')}.{_doubts(doubtful, 'link')}"
    )


def describe_rivals(left: int, right: int) -> list[str]:
    """Say how many rows of each side lack a partner only because no candidate stands out."""
    rows = " and ".join(counted(n, f"{side} row") for n, side in ((left, "left"), (right, "right")) if n)
    return [f"Left unlinked among rival candidates: {rows}. --top lists them."] if rows else []


def describe_assignments(rows: int, matched: int, new_clusters: int | None, doubtful: int) -> str:
    """Say what `match` found. With `new_clusters`, the rows were added."""
    found = f"{counted(rows, 'row')}: {matched:,} in clusters of the index, and {rows - matched:,} not"
    added = "." if new_clusters is None else f". All were added, with {counted(new_clusters, 'new id')}."
    return found + added + _doubts(doubtful, "row")


def describe_bridges(changes: pl.DataFrame) -> list[str]:
    """Say which saved clusters lost their ids, because new rows joined them to others."""
    lost = changes.filter(pl.col("old_cluster_id") != pl.col("cluster_id"))
    moves = [f"{old} is now {new}" for old, new in lost["old_cluster_id", "cluster_id"].iter_rows()]
    said = f"New rows bridged saved clusters, which changed {counted(len(moves), 'id')}: {_some(moves)}."
    return [f"{said} --changes lists them."] if moves else []


def _doubts(count: int, noun: str) -> str:
    return f" Confidence is under {DOUBTFUL} for {counted(count, noun)}." if count else ""


def warning(text: str) -> str:
    """Return a line of a stage's notes that programs are to see among the warnings too."""
    return _WARNING + text


def warnings_among(notes: Sequence[str]) -> list[str]:
    return [note.removeprefix(_WARNING) for note in notes if note.startswith(_WARNING)]


def notebook_view(summary: str, output: Output) -> str:
    """Return a summary and the first few rows of a result as HTML."""
    preview = output.table_of(output.rows.reduce(lambda rows: rows.head(PREVIEW_ROWS)))
    rows = [[excerpt(cell, 80) for cell in row] for row in preview.text.iter_rows()]
    return f"<pre>{html.escape(summary)}</pre>{html_table([preview.names, *rows]) if rows else ''}"
