"""Let the candidates for one partner compete, and infer whether a row may have several."""

import numpy as np

from strclust.matching.linkage import Floats, Nodes

ROUNDS = 8  # of messages between the two sides
SURE = 0.9
# A side holds duplicates once this share of the other side's linked rows have several sure partners in it.
SEVERAL = 0.1


def _unclaimed(owners: Nodes, claims: Floats) -> Floats:
    """Return, for each pair, the odds that no other pair takes its row."""
    totals = np.bincount(owners, claims)
    unclaimed: Floats = 1 / (1 + np.maximum(totals[owners] - claims, 0))
    return unclaimed


def compete(left: Nodes, right: Nodes, odds: Floats, how: str) -> Floats:
    """Return each pair's probability, by belief propagation, when rows may have only the partners `how` allows.

    >>> compete(np.array([0, 0]), np.array([0, 1]), np.array([8.0, 1.0]), "one-to-one").round(1).tolist()
    [0.8, 0.1]
    """
    odds = np.minimum(odds, 1e12)  # beyond this, a sum loses its smaller terms
    one_left, one_right = how.startswith("one"), how.endswith("one")
    left_free = right_free = np.ones(len(odds))
    for _ in range(ROUNDS if one_left and one_right else 1):
        if one_right:
            left_free = _unclaimed(left, odds * right_free)
        if one_left:
            right_free = _unclaimed(right, odds * left_free)
    odds = odds * left_free * right_free
    return odds / (1 + odds)


def infer_how(left: Nodes, right: Nodes, alike: Floats, left_copies: Nodes, right_copies: Nodes) -> str:
    """Say how many partners rows have, from the pairs that are each row's best or as good."""
    sure = alike >= SURE
    left, right = left[sure], right[sure]
    sides = []
    for owners, copies in ((right, left_copies[sure]), (left, right_copies[sure])):
        partners = np.bincount(owners, copies)
        sides.append("many" if (partners > 1).sum() > SEVERAL * (partners > 0).sum() else "one")
    return "-to-".join(sides)
