"""From scored pairs to clusters: score what is missing inside each tentative group, then average link."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strclust.matching.candidates import Pairs, distinct, pack, unpack
from strclust.matching.linkage import Floats, Graph, Nodes, average_link, components
from strclust.matching.runs import crossed, grouped, positions

WHOLLY_SCORED = 48  # in a tentative group of up to this many parts, every two are compared
DELEGATES = 3  # records that stand for a part in later rounds
LIKELY = 0.5  # the mean affinity at which two parts merge


class Scores(NamedTuple):
    pairs: Pairs
    odds: Floats  # of a match
    affinity: Floats  # the probability, were the two already tied through a third: it counts only conflicts

    @property
    def probability(self) -> Floats:
        return 1 - 1 / (1 + self.odds)

    def only(self, chosen: NDArray[np.bool_] | Nodes) -> "Scores":
        return Scores(self.pairs[chosen], self.odds[chosen], self.affinity[chosen])


@dataclass(frozen=True)
class Rules:
    """What binds absolutely."""

    together: Pairs
    apart: Pairs
    codes: NDArray[np.int64]  # one row a rule; records whose codes differ, and are not 0, stay apart


def _neighbours(labels: Nodes, strong: Pairs) -> tuple[Pairs, Nodes]:
    """Return the pairs of parts to compare, and the parts in groups too large to compare whole."""
    left, right = (labels[side] for side in unpack(strong))
    left, right = left[left != right], right[left != right]
    groups = components(len(labels), left, right)
    parts = distinct(np.concatenate([left, right]))
    order, starts, sizes = grouped(groups[parts], len(labels))
    parts = parts[order]
    whole = sizes[groups[parts]] <= WHOLLY_SCORED
    later = ((starts + sizes)[groups[parts]] - np.arange(len(parts)) - 1) * whole
    firsts = np.repeat(np.arange(len(parts)), later)
    inside = pack(parts[firsts], parts[firsts + 1 + positions(later)])
    large = sizes[groups[left]] > WHOLLY_SCORED
    return np.concatenate([inside, distinct(pack(left[large], right[large]))]), parts[~whole]


def _delegates(labels: Nodes, parts: Pairs) -> tuple[Pairs, Nodes]:
    """Return pairs of records that stand for each pair of parts, and how many do."""
    members, starts, sizes = grouped(labels, len(labels))
    left, right = unpack(parts)
    down, across = np.minimum(sizes[left], DELEGATES), np.minimum(sizes[right], DELEGATES)
    a, b, edges = crossed(down, across)
    return pack(members[starts[left][edges] + a], members[starts[right][edges] + b]), down * across


def look_up(known: Scores, pairs: Pairs, score: Callable[[Pairs], Scores]) -> Scores:
    """Return the scores of `pairs`, working out those that are not among the sorted `known` ones."""
    found = known.only(np.minimum(np.searchsorted(known.pairs, pairs), len(known.pairs) - 1))
    new = found.pairs != pairs
    found.pairs[new], found.odds[new], found.affinity[new] = score(pairs[new])
    return found


def resolve(
    size: int, scores: Scores, score: Callable[[Pairs], Scores], threshold: float, rules: Rules
) -> Nodes:
    """Return the least record of each record's cluster. `scores` is sorted, and `score` gives more."""
    labels = components(size, *unpack(rules.together))
    strong = scores.only(scores.probability >= threshold)
    veto = Graph(*unpack(rules.apart), np.full(len(rules.apart), -np.inf), np.zeros(len(rules.apart)))
    while len(strong.pairs):
        parts, crowded = _neighbours(labels, strong.pairs)
        if not len(parts):
            break
        sizes = np.bincount(labels, minlength=size).astype(np.float64)
        pairs, counts = _delegates(labels, parts) if sizes.max() > 1 else (parts, np.ones_like(parts))
        found, (left, right) = look_up(scores, pairs, score), unpack(parts)
        means = np.add.reduceat(found.affinity, np.cumsum(counts) - counts) / counts
        edges = [
            (left, right, means * sizes[left] * sizes[right], np.zeros(len(parts))),
            (*unpack(strong.pairs), np.zeros(len(strong.pairs)), strong.probability),
            (veto.left, veto.right, veto.totals, veto.bests),
        ]
        graph = Graph(*map(np.concatenate, zip(*edges, strict=True))).contracted(labels)
        codes = np.zeros_like(rules.codes)
        for merged, own in zip(codes, rules.codes, strict=True):
            np.maximum.at(merged, labels, own)
        into = average_link(graph, sizes, LIKELY, threshold, codes)
        labels = into[labels]
        if np.array_equal(into[crowded], crowded):
            break
        # Groups that were compared whole are settled.
        unsettled = np.zeros(size, np.bool_)
        unsettled[into[crowded]] = True
        strong = strong.only(unsettled[labels[unpack(strong.pairs)[0]]])
    return labels
