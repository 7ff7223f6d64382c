"""From scored pairs to clusters: score what is missing inside each tentative group, then average link."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.components import components
from strclust.arrays.pairs import NO_PAIRS, Pairs, distinct, pack, renumbered, unpack
from strclust.arrays.runs import crossed, grouped, positions
from strclust.matching.resolution.linkage import Floats, Graph, Nodes, average_link
from strclust.matching.scoring.scores import Scores
from strclust.runtime.threads import each

# In a tentative group of up to EFFORT / records parts, every two are compared; in a larger one, only those
# that a strong pair ties. More effort is closer to exact average link, and slower.
EFFORT, WHOLE_RANGE = 1_200_000, (32, 1000)
SAMPLE = 5  # records that stand for a part in later rounds
# In a dense group, where both parts have more than so many neighbours, so few stand for each. More is slower.
DENSE_TIES, DENSE_SAMPLE = 12, 2
LOT_PAIRS, MOST_LOTS = 1 << 17, 16  # strong pairs that are worth a thread; each lot scans the whole list


class Cuts(NamedTuple):
    """When two groups merge."""

    threshold: float  # some pair of their members reaches this probability
    affinity: float  # and the pairs average this affinity
    records: int  # in the whole list


@dataclass(frozen=True)
class Rules:
    """What binds absolutely."""

    together: Pairs
    apart: Pairs
    codes: NDArray[np.int64]  # one row a rule; records whose codes differ, and are not 0, stay apart
    numbers: Nodes | None = None  # in the whole list, if these are only some of its records
    true_ids: Nodes | None = None  # a code for each record's, or 0. They bind once they are `enforced`
    as_wholes: bool = False  # `together` holds finished clusters, which others must fit as wholes


def _neighbours(labels: Nodes, strong: Pairs, most: int) -> tuple[Pairs, Nodes]:
    """Return the pairs of parts to compare, and the parts in groups too large to compare whole."""
    left, right = (labels[side] for side in unpack(strong))
    left, right = left[left != right], right[left != right]
    groups = components(len(labels), left, right)
    parts = distinct(np.concatenate([left, right]))
    order, starts, sizes = grouped(groups[parts], len(labels))
    parts = parts[order]
    whole = sizes[groups[parts]] <= most
    later = ((starts + sizes)[groups[parts]] - np.arange(len(parts)) - 1) * whole
    firsts = np.repeat(np.arange(len(parts)), later)
    inside = pack(parts[firsts], parts[firsts + 1 + positions(later)])
    large = sizes[groups[left]] > most
    return np.concatenate([inside, distinct(pack(left[large], right[large]))]), parts[~whole]


def _sampled_pairs(labels: Nodes, parts: Pairs) -> tuple[Pairs, Nodes]:
    """Return pairs of records that stand for each pair of parts, and how many do."""
    members, starts, sizes = grouped(labels, len(labels))
    left, right = unpack(parts)
    ties = np.bincount(np.concatenate([left, right]))
    most = np.where(np.minimum(ties[left], ties[right]) > DENSE_TIES, DENSE_SAMPLE, SAMPLE)
    down, across = np.minimum(sizes[left], most), np.minimum(sizes[right], most)
    a, b, edges = crossed(down, across)
    return pack(members[starts[left][edges] + a], members[starts[right][edges] + b]), down * across


def resolve(size: int, scores: Scores, score: Callable[[Pairs], Scores], cuts: Cuts, rules: Rules) -> Nodes:
    """Return the least record of each record's cluster. `scores` is sorted, and `score` gives more."""
    strong = scores.only(scores.probability >= cuts.threshold)
    groups = components(size, *unpack(np.concatenate([strong.pairs, rules.together])))
    # No cluster reaches beyond its tentative group, so the groups are dealt into lots, one to a thread.
    count = min(1 << (len(strong.pairs) // LOT_PAIRS).bit_length(), MOST_LOTS)  # Odd lots would idle a core.
    lots = np.where(np.bincount(groups)[groups] > 1, groups % count, -1).astype(np.int8)
    labels, places = np.arange(size), np.empty(size, np.int64)

    def resolve_lot(lot: int) -> None:
        records = np.flatnonzero(lots == lot)
        places[records] = np.arange(len(records))

        def inside(pairs: Pairs) -> NDArray[np.bool_]:
            return np.asarray(np.logical_and(*(lots[side] == lot for side in unpack(pairs))))

        def affinity(pairs: Pairs) -> Floats:
            return scores.affinity_of(renumbered(pairs, records), score)

        own = strong.only(inside(strong.pairs))
        own_rules = Rules(
            renumbered(rules.together[inside(rules.together)], places),
            renumbered(rules.apart[inside(rules.apart)], places),
            rules.codes[:, records],
            records if rules.numbers is None else rules.numbers[records],
            as_wholes=rules.as_wholes,
        )
        own = own._replace(pairs=renumbered(own.pairs, places))
        labels[records] = records[_merge(len(records), own, affinity, cuts, own_rules)]

    each(resolve_lot, range(count))
    return labels


def torn(groups: Nodes, rules: Rules) -> Nodes:
    """Return records that the rules keep from some other record of their group."""
    left, right = unpack(rules.apart)
    found = [left[groups[left] == groups[right]]]
    for row in rules.codes:
        highest = np.zeros_like(row)
        np.maximum.at(highest, groups, row)
        found.append(np.flatnonzero((row != 0) & (row != highest[groups])))
    return np.concatenate(found)


def _merge(size: int, strong: Scores, affinity: Callable[[Pairs], Floats], cuts: Cuts, rules: Rules) -> Nodes:
    """Cluster the records, and then unite the clusters that are tied `together`.

    Tied records may be wholly unlike. Joined first, they would halve each other's pull on their own variants.
    That is done only where the union would break a rule.
    """
    if rules.as_wholes or not len(rules.together):
        return _merge_in_rounds(size, strong, affinity, cuts, rules)
    free = _merge_in_rounds(size, strong, affinity, cuts, replace(rules, together=NO_PAIRS))
    united = components(size, *unpack(np.append(pack(free, np.arange(size)), rules.together)))
    again = np.isin(united, united[torn(united, rules)])
    left, right = unpack(strong.pairs)
    inside = strong.only(again[left] & (united[left] == united[right]))
    return np.where(again, _merge_in_rounds(size, inside, affinity, cuts, rules), united)


def _merge_in_rounds(
    size: int, strong: Scores, affinity: Callable[[Pairs], Floats], cuts: Cuts, rules: Rules
) -> Nodes:
    labels = components(size, *unpack(rules.together))
    veto = Graph(*unpack(rules.apart), np.full(len(rules.apart), -np.inf), np.zeros(len(rules.apart)))
    while len(strong.pairs):
        parts, oversized = _neighbours(
            labels, strong.pairs, int(np.clip(EFFORT // cuts.records, *WHOLE_RANGE))
        )
        if not len(parts):
            break
        sizes = np.bincount(labels, minlength=size).astype(np.float64)
        pairs, counts = _sampled_pairs(labels, parts) if sizes.max() > 1 else (parts, np.ones_like(parts))
        left, right = unpack(parts)
        means = np.add.reduceat(affinity(pairs), np.cumsum(counts) - counts) / counts
        edges = [
            (left, right, means * sizes[left] * sizes[right], np.zeros(len(parts))),
            (*unpack(strong.pairs), np.zeros(len(strong.pairs)), strong.probability),
            (veto.left, veto.right, veto.totals, veto.bests),
        ]
        graph = Graph(*map(np.concatenate, zip(*edges, strict=True))).contracted(labels)
        codes = np.zeros_like(rules.codes)
        for merged, own in zip(codes, rules.codes, strict=True):
            np.maximum.at(merged, labels, own)
        into = average_link(graph, sizes, cuts.affinity, cuts.threshold, codes, rules.numbers)
        labels = into[labels]
        if np.array_equal(into[oversized], oversized):
            break
        # Groups that were compared whole are settled.
        unsettled = np.zeros(size, np.bool_)
        unsettled[into[oversized]] = True
        strong = strong.only(unsettled[labels[unpack(strong.pairs)[0]]])
    return labels
