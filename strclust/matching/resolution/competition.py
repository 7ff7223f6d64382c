"""Let the candidates for one partner compete, and infer whether a row may have several."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.hashing import intern
from strclust.arrays.pairs import Pairs, unpack
from strclust.matching.resolution.linkage import Floats, Nodes
from strclust.matching.scoring.scores import Scores

ONE_TO_ONE, MANY_TO_MANY = "one-to-one", "many-to-many"
ROUNDS = 6  # of messages between the two sides
GREATEST_ODDS = 1e13  # beyond this, a sum loses its smaller terms
SURE_ODDS = 4.0
# A side holds duplicates once this share of the other side's linked rows are the best partner of several
# of its rows. Lower finds rarer duplicates, but takes look-alikes for them sooner.
SEVERAL = 0.012

NEARLY_EQUAL = 0.93  # where texts name the rows, a second partner must be this alike
RIVALRY = 12.0  # log odds lost for each unit of similarity by which a pair trails the best of each record
WEAKEST = 0.25  # this share of the best pairs is too weak to show a second partner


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

    def settle(self, odds: Floats, how: str) -> Floats:
        """Return each pair's probability, by prior propagation, if rows have the partners that `how` allows.

        >>> contest = Contest.among(np.array([0, 0]), np.array([1, 2]), np.ones(3, int))
        >>> contest.settle(np.array([8.0, 1.0]), "one-to-one").round(1).tolist()
        [0.8, 0.1]
        """
        # Squeeze the greatest odds rather than clip them, so that they keep their order.
        odds = np.where(odds > 1e6, np.minimum(1e3 * np.sqrt(odds), GREATEST_ODDS), odds)
        left_free = right_free = np.ones(len(odds))
        for _ in range(ROUNDS if how == ONE_TO_ONE else 1):
            if how.endswith("one"):
                left_free = _unclaimed(self.left, odds * right_free, self.right_copies)
            if how.startswith("one"):
                right_free = _unclaimed(self.right, odds * left_free, self.left_copies)
        odds = odds * left_free * right_free
        return odds / (1 + odds)

    def ranked(self, odds: Floats, similarity: NDArray[np.floating]) -> Floats:
        """Return odds that are lower for a pair whose records each have a partner with a closer name."""
        behind = sum(_greatest(owners, similarity)[owners] - similarity for owners in (self.left, self.right))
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

    def infer_how(self, scores: Scores) -> str:
        """Say which sides hold several rows whose best partner is one row of the other."""
        odds = self.ranked(scores.odds, scores.similarity)
        bests = [odds >= _greatest(owners, odds)[owners] for owners in (self.left, self.right)]
        mutual = odds[bests[0] & bests[1] & (odds > SURE_ODDS)]
        strong = odds >= (np.quantile(mutual, WEAKEST) / SURE_ODDS if len(mutual) else np.inf)
        if scores.similarity.any():
            strong &= scores.similarity >= NEARLY_EQUAL
        sides = []
        for best, owners, copies in zip(
            bests, (self.right, self.left), (self.left_copies, self.right_copies), strict=True
        ):
            chosen = best & strong & (odds > SURE_ODDS)
            suitors = np.bincount(owners[chosen], copies[chosen])
            sides.append("many" if (suitors > 1).sum() > SEVERAL * (suitors > 0).sum() else "one")
        return "-to-".join(sides)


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
