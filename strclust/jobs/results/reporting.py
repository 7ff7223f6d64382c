"""Choose what the report shows."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from strclust.jobs.content import Ints
from strclust.jobs.results.lineup import Lineup
from strclust.jobs.results.summary import DOUBTFUL
from strclust.matching import Clusters, Matches, ScoredPairs
from strclust.report.page import Page, Section, render
from strclust.report.records import Group, Row
from strclust.tables import Table, atomic_write
from strclust.tables.atomic import AnyPath
from strclust.tables.source import counted

# How many groups each section holds. More makes the search more useful, and the page slower to write.
MOST_DOUBTFUL, LARGEST, OTHERS = 150, 30, 500
ROWS_A_CLUSTER = 12


def report_duplicates(path: AnyPath, table: Table, found: Clusters, ids: Ints, notes: Sequence[str]) -> None:
    """Write the page for what the matcher `found`. `ids` are the clusters' own."""
    labels, confidence = found.labels, np.round(found.confidence.astype(np.float64), 3)
    sizes, lowest = np.bincount(labels), np.ones(len(ids))
    np.minimum.at(lowest, labels, confidence)
    doubtful = _least(lowest, (lowest < DOUBTFUL) & (sizes > 1), MOST_DOUBTFUL)
    alone = _least(lowest, (lowest < DOUBTFUL) & (sizes == 1), MOST_DOUBTFUL)
    rivals = nearest_outsiders(found.pairs, labels, np.concatenate([doubtful, alone]))
    mirrors = [_is_mirror(cluster, rivals, labels) for cluster in alone]
    alone = np.delete(alone, np.flatnonzero(mirrors))
    largest = _least(-sizes, sizes > 2, LARGEST)
    unlisted = sizes > 1
    unlisted[doubtful] = unlisted[largest] = False
    others = np.flatnonzero(unlisted)[:OTHERS]
    shown = np.flatnonzero(np.isin(labels, np.concatenate([doubtful, alone, largest, others])))
    shown_labels, lineup = labels[shown], Lineup([table], [found.matcher.columns], found.matcher)

    def record(row: int, remark: str, outside: bool = False) -> Row:
        return Row(row, str(row + 1), remark, lineup.cells(0, row), outside)

    def groups(clusters: Ints) -> Iterator[Group]:
        for cluster in clusters:
            members = shown[shown_labels == cluster]
            members = np.sort(members[np.argsort(confidence[members], kind="stable")[:ROWS_A_CLUSTER]])
            rows = [record(row, f"{confidence[row]:.3f}") for row in members]
            detail = counted(sizes[cluster], "row")
            detail += f", of which these are the {len(rows)} least sure" if len(rows) < sizes[cluster] else ""
            if cluster in rivals:
                remark = f"in cluster {ids[labels[rivals[cluster]]]}"
                rows.append(record(rivals[cluster], remark, outside=True))
            yield Group(f"Cluster {ids[cluster]}", detail, lineup.headings, rows)

    figures = [
        ("rows", len(labels)),
        ("clusters", len(ids)),
        ("duplicates", len(labels) - len(ids)),
        ("clusters of two or more", int((sizes > 1).sum())),
        *([] if found.households is None else [("households", int(found.households.max(initial=-1)) + 1)]),
        ("doubtful rows", int((confidence < DOUBTFUL).sum())),
    ]
    sections = [
        Section(
            "Most doubtful",
            "Joined, the least sure first. In italics, the likeliest row left out.",
            groups(doubtful),
        ),
        Section("Near misses", "Rows left alone, each above the row that it is most like.", groups(alone)),
        Section("Largest", "Clusters of three rows or more, the largest first.", groups(largest)),
        Section("Other clusters", _extent(len(others), int(unlisted.sum())), groups(others)),
    ]
    page = Page(
        f"Duplicates in {file_names(table)}",
        figures,
        [*table.describe().splitlines(), *notes],
        {file_names(table): lineup.uses(0)},
        confidence,
        "Rows, by the chance that they belong in their cluster or, if alone, have no duplicate. "
        f"Under {DOUBTFUL} is doubtful.",
        sections,
    )
    _write(path, page)


def report_links(path: AnyPath, tables: Sequence[Table], found: Matches, notes: Sequence[str]) -> None:
    """Write the page for the links that the matcher `found`."""
    linked, confidence = found.linked, np.round(found.confidence.astype(np.float64), 3)
    stacking = found.stacking
    lineup = Lineup(
        tables, (stacking.left_columns, stacking.right_columns), found.matcher, stacking.right_names
    )

    def groups(links: Ints) -> Iterator[Group]:
        for link in links:
            left, right = linked[link]
            rows = [
                Row(left, f"left {left + 1}", f"{confidence[link]:.3f}", lineup.cells(0, left)),
                Row(right, f"right {right + 1}", "", lineup.cells(1, right)),
            ]
            yield Group(f"Left row {left + 1}, right row {right + 1}", "", lineup.headings, rows)

    doubtful = _least(confidence, confidence < DOUBTFUL, MOST_DOUBTFUL)
    unlisted = np.delete(np.arange(len(linked)), doubtful)
    figures = [("links", len(linked)), ("doubtful links", int((confidence < DOUBTFUL).sum()))]
    uses = {}
    for at, (side, table) in enumerate(zip(("left", "right"), tables, strict=True)):
        alone = len(table) - np.count_nonzero(np.bincount(linked[:, at]))
        figures += [(f"{side} rows", len(table)), (f"{side} rows with no partner", int(alone))]
        uses[f"{side.title()}: {file_names(table)}"] = lineup.uses(at)
    sections = [
        Section("Most doubtful", "The least sure first.", groups(doubtful)),
        Section("Other links", _extent(min(len(unlisted), OTHERS), len(unlisted)), groups(unlisted[:OTHERS])),
    ]
    read = [line for table in tables for line in table.describe().splitlines()]
    page = Page(
        f"Links between {file_names(tables[0])} and {file_names(tables[1])}",
        figures,
        [*read, f"The link is {found.how}.", *notes],
        uses,
        confidence,
        f"Links, by the chance that they are right. Under {DOUBTFUL} is doubtful.",
        sections,
    )
    _write(path, page)


def _write(path: AnyPath, page: Page) -> None:
    html = render(page).encode(errors="replace")
    with atomic_write(path) as file:
        file.write(html)


def _least(values: np.ndarray, wanted: np.ndarray, count: int) -> Ints:
    places = np.flatnonzero(wanted)
    return places[np.argsort(values[places], kind="stable")[:count]]


def nearest_outsiders(pairs: ScoredPairs, labels: Ints, clusters: Ints) -> dict[int, int]:
    """Map each of `clusters` to the likeliest row that it does not hold."""
    wanted = np.zeros(len(labels), bool)
    wanted[clusters] = True
    left, right = labels[pairs.left], labels[pairs.right]
    across = np.flatnonzero((wanted[left] | wanted[right]) & (left != right))
    nearest = {}
    for at in across[np.argsort(pairs.probability[across], kind="stable")]:
        nearest[left[at]], nearest[right[at]] = pairs.right[at], pairs.left[at]
    return {cluster: row for cluster, row in nearest.items() if wanted[cluster]}


def _is_mirror(cluster: int, rivals: Mapping[int, int], labels: Ints) -> bool:
    """Say whether an earlier cluster shows the same doubt from the other side."""
    other = labels[rivals[cluster]] if cluster in rivals else cluster
    return bool(other < cluster and other in rivals and labels[rivals[other]] == cluster)


def _extent(shown: int, total: int) -> str:
    return "All the rest, in order." if shown == total else f"The first of {total:,} more, in order."


def file_names(table: Table) -> str:
    return ", ".join(Path(path).name for path in table.source.paths) or table.source.name
