"""What the page shows of a cluster."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from strclust.jobs.content import Ints
from strclust.report.records import Group
from strclust.web.decided import Decided
from strclust.web.grouping import Grouping
from strclust.web.library import Pair, Snapshot

FEW_ROWS, MANY_ROWS = 15, 200  # that a card shows at first, and on request
OPTIONS = 8  # of a column's values, the commonest are offered


class Value(NamedTuple):
    """What survives in a column, whether a person `chose` it, and the cluster's own values."""

    column: str
    text: str
    chose: bool
    options: Sequence[str]


class Card(NamedTuple):
    """The cluster of row `anchor`. It shows `rows`, and `seen` sums up the decisions on them."""

    anchor: int
    rows: Sequence[int]
    counts: Mapping[int, int]  # how many rows each of its lines stands for, shown or not
    expanded: bool
    group: Group
    survivors: Sequence[Value]
    accepted: bool
    seen: str


def describe(
    grouping: Grouping, decided: Decided, anchors: Sequence[int], expanded: bool = False
) -> list[Card]:
    """Return a card for the cluster of each of these rows."""
    run, cards = grouping.run, []
    clusters = [grouping.members(anchor, decided) for anchor in anchors]
    merged = run.surviving_values(clusters) if clusters and not run.job.is_link else [{}] * len(clusters)
    for anchor, members, surviving in zip(anchors, clusters, merged, strict=True):
        counts = grouping.variants(members)
        rows = _least_sure(run, list(counts), MANY_ROWS if expanded else FEW_ROWS)
        records = [run.record(row, f"{run.confidence[row]:.2f}") for row in rows]
        refused = {*decided.marked(members.tolist(), "no")}
        for other in grouping.candidates(members):
            if refused.isdisjoint(decided.distinct([other])):
                records.append(run.record(other, "left out", outside=True))
                break
        group = Group(run.title(rows[0]), "", run.lineup.headings, records)
        values = _values(grouping, decided, members, surviving) if surviving else []
        ruled_on = decided.marked(rows, "yes") or any(value.chose for value in values)
        accepted = bool(ruled_on) and not accepting(run, decided, rows)
        cards.append(Card(anchor, rows, counts, expanded, group, values, accepted, decided.digest(rows)))
    return cards


def accepting(run: Snapshot, decided: Decided, rows: Sequence[int]) -> dict[Pair, str | None]:
    """Return the marks that accepting a card's rows would add."""
    if not run.job.is_link:
        return decided.accepting(rows)
    links = [decided.pair(a, b) for a, b in run.links[np.isin(run.links, rows).all(axis=1)].tolist()]
    return {pair: "yes" for pair in links if decided.answers.get(pair) != "yes"}


def _least_sure(run: Snapshot, rows: list[int], most: int) -> list[int]:
    """Return the first row, for comparison, and the least sure of the others."""
    unsure = 1 + np.argsort(run.confidence[rows[1:]], kind="stable")[: most - 1]
    return [rows[at] for at in (0, *np.sort(unsure))]


def _values(grouping: Grouping, decided: Decided, members: Ints, surviving: Mapping[str, str]) -> list[Value]:
    """Return what survives in each column where there is a choice."""
    run, values = grouping.run, []
    chosen = {column: text for (_, column), text in decided.chosen(members.tolist()).items()}
    names = [grouping.spelled] if grouping.spelled else [slot.names[0][0] for slot in run.lineup.slots]
    cells = run.job.tables[0].text[members]
    for name in names:
        counts = Counter(filter(str.strip, cells[name]))
        if len(counts) > 1 or name in chosen or grouping.spelled:
            options = [text for text, _ in counts.most_common(OPTIONS)]
            values.append(Value(name, chosen.get(name, surviving[name]), name in chosen, options))
    return values
