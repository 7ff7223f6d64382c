"""Let the candidates for one partner compete, and infer whether a row may have several."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.hashing import intern
from strclust.arrays.pairs import Pairs, unpack
from strclust.arrays.runs import positions
from strclust.matching.resolution.linkage import Floats, Nodes

ONE_TO_ONE, MANY_TO_MANY = "one-to-one", "many-to-many"
ROUNDS = 6  # of messages between the two sides
GREATEST_ODDS = 1e13  # beyond this, a sum loses its smaller terms
SURE_ODDS = 4.0
RIVALRY = 12.0  # log odds lost for each unit of similarity by which a pair trails the best of each record
WEAKEST = 0.25  # this share of the best pairs is too weak to show a second partner
FAINTEST_WINNERS = 0.05  # the same for a surplus, which allows for look-alikes

type Sides = tuple[float, float]  # a figure for the left table, and for the right


@dataclass(frozen=True)
class Contest:
    """Candidate pairs across two tables, by their left and right records, numbered densely."""

    left: Nodes
    right: Nodes
    left_copies: Nodes  # for each pair, how many rows its left record stands for
    right_copies: Nodes

    @staticmethod
    def among(left: Nodes, right: Nodes, copies: Nodes) -> Contest:
        dense = (intern(side.astype(np.uint64))[0].astype(np.int64) for side in (left, right))
        return Contest(next(dense), next(dense), copies[left], copies[right])

    def only(self, pairs: NDArray[np.bool_]) -> Contest:
        return Contest(self.left[pairs], self.right[pairs], self.left_copies[pairs], self.right_copies[pairs])

    def uncopied(self) -> Contest:
        """Return the contest in which a record's copies are not its rivals."""
        return Contest(self.left, self.right, *np.ones((2, len(self.left)), np.int64))

    def ranks(self, values: NDArray[np.floating]) -> Nodes:
        """Return each pair's place, from 0 for the greatest value, among its left and its right row's."""
        ranks, descending = np.empty((2, len(values)), np.int64), np.argsort(-values, kind="stable")
        for own, owners in zip(ranks, (self.left, self.right), strict=True):
            own[descending[np.argsort(owners[descending], kind="stable")]] = positions(np.bincount(owners))
        return ranks

    def settle(self, odds: Floats, how: str, seconds: Sides = (1.0, 1.0)) -> Floats:
        """Return each pair's probability, by belief propagation, if rows have the partners that `how` allows.

        On a side of many, a row's odds of sharing a partner are `seconds` times those of being the first.

        >>> contest = Contest.among(np.array([0, 0]), np.array([1, 2]), np.ones(3, int))
        >>> contest.settle(np.array([8.0, 1.0]), "one-to-one").round(1).tolist()
        [0.8, 0.1]
        """
        # Squeeze the greatest odds rather than clip them, so that they keep their order.
        odds = np.where(odds > 1e6, np.minimum(1e3 * np.sqrt(odds), GREATEST_ODDS), odds)
        left_free = right_free = np.ones(len(odds))
        lefts, rights = (own * (word == "many") for own, word in zip(seconds, how.split("-to-"), strict=True))
        for _ in range(ROUNDS if max(lefts, rights) < 1 else 1):
            if rights < 1:
                left_free = rights + (1 - rights) * _unclaimed(
                    self.left, odds * right_free, self.right_copies
                )
            if lefts < 1:
                right_free = lefts + (1 - lefts) * _unclaimed(self.right, odds * left_free, self.left_copies)
        odds = odds * left_free * right_free
        return odds / (1 + odds)

    def ranked(self, odds: Floats, similarity: NDArray[np.floating], how: str) -> Floats:
        """Return odds that are lower for a pair whose records each have a partner with a closer name."""
        single = compress((self.right, self.left), (word == "one" for word in how.split("-to-")))
        behind = sum(_greatest(owners, similarity)[owners] - similarity for owners in single)
        lowered: Floats = odds * np.exp(-RIVALRY * behind)
        return lowered

    def foremost(self, probability: Floats, how: str) -> NDArray[np.bool_]:
        """Say which pairs are the one best of each row that may have only one partner."""
        chosen = np.ones(len(probability), np.bool_)
        for word, owners, copies in zip(
            how.split("-to-"), (self.right, self.left), (self.left_copies, self.right_copies), strict=True
        ):
            if word == "one":
                best = probability >= _greatest(owners, probability)[owners]
                chosen &= best & (np.bincount(owners, best * copies)[owners] == 1)
        return chosen

    def several(self, odds: Floats, eligible: NDArray[np.bool_] | None = None) -> Floats:
        """Return, for each side, the share of the other's linked rows that are the best partner of several.

        Only strong pairs count: those with the odds of most winners, or nearly so if they are `eligible`.
        """
        bests = [odds >= _greatest(owners, odds)[owners] for owners in (self.left, self.right)]
        mutual = odds[bests[0] & bests[1] & (odds > SURE_ODDS)]
        least = np.quantile(mutual, WEAKEST) if len(mutual) else np.inf
        strong = odds >= least if eligible is None else eligible & (odds >= max(least / SURE_ODDS, SURE_ODDS))
        shares = []
        for best, owners, copies in zip(
            bests, (self.right, self.left), (self.left_copies, self.right_copies), strict=True
        ):
            suitors = np.bincount(owners[best & strong], copies[best & strong])
            shares.append(np.count_nonzero(suitors > 1) / max(int(np.count_nonzero(suitors)), 1))
        return np.array(shares)

    def surplus(self, odds: Floats, rows: Floats) -> Floats:
        """Return, for each side of so many `rows`, its second partners beyond what look-alikes explain.

        They are counted per pair of mutual best partners. A row with no partner has a look-alike as often
        as a row with one has a runner-up, so runners-up show how many seconds to expect.
        """
        ranks = self.ranks(odds)
        mutual = (ranks == 0).all(axis=0) & (odds > 1)
        if not mutual.any():
            return np.zeros(2)
        likely = odds >= min(np.quantile(odds[mutual], FAINTEST_WINNERS), SURE_ODDS**2)
        firsts, surplus = mutual & likely, np.zeros(2)
        for side, owners in enumerate((self.left, self.right)):
            seconds = np.count_nonzero(likely & (ranks[side] == 0) & ~firsts)
            runners_up = np.count_nonzero(likely & (ranks[side] == 1) & np.isin(owners, owners[firsts]))
            expected = runners_up * (rows[side] / firsts.sum() - 1)
            surplus[side] = max(seconds - 2 * np.sqrt(seconds) - expected, 0) / firsts.sum()
        return surplus


def _greatest(owners: Nodes, values: NDArray[np.floating]) -> Floats:
    greatest = np.zeros(owners.max(initial=0) + 1)
    np.maximum.at(greatest, owners, values.astype(np.float64, copy=False))  # Mixed types are slow.
    return greatest


def _unclaimed(owners: Nodes, claims: Floats, copies: Nodes) -> Floats:
    """Return, for each pair, the odds that no other pair takes its row."""
    totals = np.bincount(owners, claims * copies)
    unclaimed: Floats = 1 / (1 + np.maximum(totals[owners] - claims, 0))
    return unclaimed


def oriented(pairs: Pairs, sides: NDArray[np.uint8]) -> tuple[Nodes, Nodes]:
    """Return each pair's left and right record."""
    first, second = unpack(pairs)
    flipped = sides[first] > 0
    return np.where(flipped, second, first), np.where(flipped, first, second)
