"""Say why two rows were or were not joined."""

import html
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from strclust.errors import StrclustError
from strclust.jobs.content import Hashes, Ints
from strclust.matching import Explanation, Marks, ScoredPairs, Settings
from strclust.matching.records.rules import id_codes
from strclust.tables import Table
from strclust.tables.source import counted, excerpt

_COLUMN_WIDTH = 32  # characters, before a value wraps
# The bits of evidence from which each word is used: odds of 1.4, 4 and 32 to one.
_FAINT, _CLEAR, _STRONG = 0.5, 2.0, 5.0


class Finding(NamedTuple):
    """How two rows compared in one attribute of a field. `weight` is in bits: each doubles the odds."""

    attribute: str
    field: str
    left: str
    right: str
    verdict: str
    weight: float

    @property
    def sway(self) -> str:
        """The weight in words.

        >>> Finding("phone", "phone", "555 0101", "555 0199", "different", -1.2).sway
        'slightly against'
        """
        if (size := abs(self.weight)) < _FAINT:
            return "neither way"
        degree = "slightly " if size < _CLEAR else "strongly " if size >= _STRONG else ""
        return degree + ("for" if self.weight > 0 else "against")


@dataclass(frozen=True)
class Account:
    """Why two rows were or were not joined. Print it, or let a notebook show it.

    The `prior` and the findings' weights add up to the log2 odds of `probability`. Rows that were joined
    `through` others have an account of each step.
    """

    rows: tuple[int, int]
    joined: bool
    probability: float
    prior: float
    findings: tuple[Finding, ...]
    conclusion: str
    labels: tuple[str, str]
    through: tuple[Account, ...] = ()

    def _grid(self) -> list[tuple[str, ...]]:
        total = self.prior + sum(finding.weight for finding in self.findings)
        lines, before = [], None
        for finding in self.findings:
            attribute, field, left, right, verdict, weight = finding
            values = ("", "") if field == before else (left or "(blank)", right or "(blank)")
            lines.append((attribute, *values, verdict, finding.sway, f"{weight:+.1f}"))
            before = field
        return [
            ("", *self.labels, "how they compare", "speaks", "weight"),
            *lines,
            ("any two rows", "", "", "before looking", "", f"{self.prior:+.1f}"),
            ("total", "", "", f"probability {self.probability:.3f}", "", f"{total:+.1f}"),
        ]

    def __str__(self) -> str:
        parts = [part for step in (self, *self.through) for part in (step.conclusion, _align(step._grid()))]
        return "\n\n".join([*parts, "Each point of weight doubles the odds that the rows are the same."])

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return "".join(
            f"<p>{html.escape(step.conclusion)}</p>{html_table(step._grid())}"
            for step in (self, *self.through)
        )


def html_table(grid: Sequence[Sequence[str]]) -> str:
    """Return rows of text, the first of them headers, as a table for a notebook."""
    rows = [
        "".join(f"<{tag} style='text-align:left'>{html.escape(cell)}</{tag}>" for cell in cells)
        for cells, tag in zip(grid, ["th"] + ["td"] * len(grid), strict=False)
    ]
    return f"<table class='tex2jax_ignore mathjax_ignore'><tr>{'</tr><tr>'.join(rows)}</tr></table>"


def _align(grid: Sequence[Sequence[str]]) -> str:
    wrapped = [[textwrap.wrap(excerpt(cell, 300), _COLUMN_WIDTH) or [""] for cell in row] for row in grid]
    widths = [max(len(line) for cell in column for line in cell) for column in zip(*wrapped, strict=True)]
    lines = []
    for row in wrapped:
        for at in range(max(map(len, row))):
            *cells, weight = (cell[at] if at < len(cell) else "" for cell in row)
            padded = [*map(str.ljust, cells, widths, strict=False), weight.rjust(widths[-1])]
            lines.append(f"  {'  '.join(padded)}".rstrip())
    return "\n".join(lines)


def check_row(table: Table, row: int, first_row: int) -> int:
    """Return the position of the row that the user calls `row`, counting from `first_row`."""
    if not isinstance(row, int | np.integer) or not 0 <= row - first_row < len(table):
        raise StrclustError(
            f"There is no row {row}: {table.source.name} has {counted(len(table), 'row')}, and the first "
            f"record is row {first_row}."
        )
    return int(row) - first_row


def findings(
    explanation: Explanation,
    tables: Sequence[Table],
    rows: Sequence[int],
    right_names: Mapping[str, str] | None = None,
) -> tuple[Finding, ...]:
    """Put each row's cells beside the evidence. In a link, it knows the right columns by `right_names`."""

    def cells(side: int, wanted: Sequence[str]) -> str:
        table, known = tables[side], (side and right_names) or {}
        names = [name for name in table.names if known.get(name, name) in wanted]
        return ", ".join(filter(None, (table.text[name][rows[side]].strip() for name in names)))

    found = []
    for item in explanation.evidence:
        left, right = cells(0, item.columns), cells(1, item.columns)
        # Such as a placeholder, or a phone that is too short.
        verdict = "no usable value" if item.verdict == "missing" and left and right else item.verdict
        found.append(Finding(item.attribute, item.field, left, right, verdict, float(item.weight)))
    return tuple(found)


def overruling(
    tables: Sequence[Table], rows: Sequence[int], settings: Settings, marks: Marks | None, joined: bool
) -> str | None:
    """Return the mark or the hard rule that decided a pair, if one did."""
    if marks is not None:
        marked = (marks.left == rows[0]) & (marks.right == rows[1])
        if tables[0] is tables[1]:
            marked |= (marks.left == rows[1]) & (marks.right == rows[0])
        if marked.any():
            return f"they are marked {'yes' if marks.same[marked][0] else 'no'} in the review file"
    if settings.known is not None:
        ids = id_codes(tables[0].text[settings.known].gather(list(rows)))
        if ids.all():
            return f'they {"agree" if joined else "differ"} in "{settings.known}", the true id'
    for option, names in (("within", settings.within), ("distinct", settings.distinct)):
        for name in () if joined else names:
            sides = zip(tables, rows, strict=True)
            values = {table.text[name][row].strip().casefold() for table, row in sides if name in table.names}
            if len(values if option == "within" else values - {""}) > 1:
                return f'they differ in "{name}", which --{option} forbids'
    return None


def likeliest_chain(pairs: ScoredPairs, members: Ints, content: Hashes, ends: tuple[int, int]) -> list[int]:
    """Return the rows of the likeliest chain of pairs between two `members` of a cluster, or none.

    `content` is a hash of every row: exact copies stand for each other.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    distinct, firsts = np.unique(content[members], return_index=True)
    inside = np.flatnonzero(np.isin(pairs.left, members) & np.isin(pairs.right, members))
    inside = inside[np.argsort(-pairs.probability[inside], kind="stable")]
    nodes = np.sort(
        np.searchsorted(distinct, content[np.stack([pairs.left[inside], pairs.right[inside]])]), 0
    )
    nodes, best = np.unique(nodes, axis=1, return_index=True)
    lengths = 0.01 - np.log(pairs.probability[inside][best])  # The constant favours short chains.
    graph = csr_array((lengths, tuple(nodes)), shape=(len(distinct),) * 2)
    start, node = np.searchsorted(distinct, content[list(ends)])
    _, before = dijkstra(graph, directed=False, indices=start, return_predecessors=True)
    between = []
    while (node := before[node]) >= 0 and node != start:
        between.append(int(members[firsts[node]]))
    return [ends[0], *reversed(between), ends[1]] if between else []
