"""Average link on a sparse graph, merging all mutually nearest groups at once, round by round."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.components import components
from strclust.arrays.hashing import mix
from strclust.arrays.pairs import pack, unpack

Nodes = NDArray[np.int64]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Graph:
    """Edges between groups. A pair of groups without one has the affinity 0."""

    left: Nodes
    right: Nodes
    totals: Floats  # affinity, summed over the pairs of their members; minus infinity forbids a merge
    bests: Floats  # the probability of the likeliest such pair

    def contracted(self, into: Nodes) -> Graph:
        """Return the graph in which each group has become part of `into[group]`."""
        left, right = into[self.left], into[self.right]
        between = np.flatnonzero(left != right)
        pairs = pack(left[between], right[between])
        order = np.argsort(pairs, kind="stable")
        pairs, edges = pairs[order], between[order]
        starts = np.flatnonzero(np.diff(pairs, prepend=-1))
        if not len(starts):
            return self.only(starts)
        totals, bests = (
            np.add.reduceat(self.totals[edges], starts),
            np.maximum.reduceat(self.bests[edges], starts),
        )
        return Graph(*unpack(pairs[starts]), totals, bests)

    def only(self, edges: NDArray[np.bool_] | Nodes) -> Graph:
        return Graph(self.left[edges], self.right[edges], self.totals[edges], self.bests[edges])


def average_link(
    graph: Graph,
    sizes: Floats,
    cut: float,
    threshold: float,
    codes: NDArray[np.int64],
    numbers: Nodes | None = None,
) -> Nodes:
    """Return the least group that each ends up with.

    Two groups merge while their mean affinity reaches `cut` and some pair of members `threshold`. Each row
    of `codes` gives every group a code, or 0; groups whose codes differ never merge. Where the groups are
    some of a longer list, their `numbers` in it break ties.
    """
    sizes, codes, into = sizes.copy(), codes.copy(), np.arange(len(sizes))
    nearest = np.empty(len(sizes), np.int64)
    while True:
        means = graph.totals / (sizes[graph.left] * sizes[graph.right])
        allowed = (means >= cut) & (graph.bests >= threshold)
        for row in codes:
            allowed &= (
                (row[graph.left] == row[graph.right]) | (row[graph.left] == 0) | (row[graph.right] == 0)
            )
        if not allowed.any():
            return components(len(into), np.arange(len(into)), into)
        left, right = graph.left[allowed], graph.right[allowed]
        # Ties are broken by a hash, not in order, or a clique of equals would merge one pair a round.
        named = pack(left, right) if numbers is None else pack(numbers[left], numbers[right])
        luck = mix(named.view(np.uint64), 0) >> np.uint64(28)
        ranks = (np.clip(means[allowed], 0, 1) * (1 << 26)).astype(np.int64) << 36 | luck.view(np.int64)
        nearest[left] = nearest[right] = -1
        np.maximum.at(nearest, left, ranks)
        np.maximum.at(nearest, right, ranks)
        mutual = (nearest[left] == ranks) & (nearest[right] == ranks)
        kept, gone = left[mutual], right[mutual]
        into[gone] = kept
        sizes[kept] += sizes[gone]
        codes[:, kept] = np.maximum(codes[:, kept], codes[:, gone])
        graph = graph.contracted(into)
