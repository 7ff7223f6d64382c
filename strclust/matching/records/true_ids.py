"""A partly filled column of true ids. Equal ids are one entity, and different ones never are."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.components import components
from strclust.arrays.pairs import Pairs, distinct, pack, unpack
from strclust.errors import StrclustError
from strclust.matching.resolution.clusters import Rules, torn
from strclust.matching.resolution.linkage import Nodes


def verdicts_of(true_ids: Nodes | None, pairs: Pairs) -> NDArray[np.int8]:
    """Return 1 for a pair with equal ids, -1 for one with different ids, and 0 where one is blank.

    >>> verdicts_of(np.array([7, 7, 9, 0]), pack(np.zeros(3, int), np.array([1, 2, 3]))).tolist()
    [1, -1, 0]
    """
    if true_ids is None:
        return np.zeros(len(pairs), np.int8)
    left, right = (true_ids[side] for side in unpack(pairs))
    return np.asarray(np.where(left == right, 1, -1) * ((left != 0) & (right != 0)), np.int8)


def undecided(rules: Rules, pairs: Pairs) -> Pairs:
    """Return the pairs that the ids leave open."""
    return pairs if rules.true_ids is None else pairs[verdicts_of(rules.true_ids, pairs) == 0]


def same_id_pairs(true_ids: Nodes, copies: Nodes) -> Pairs:
    """Pair each record with the first of its id. One that stands for several rows is paired with itself."""
    filled = np.flatnonzero(true_ids)
    _, firsts, groups = np.unique(true_ids[filled], return_index=True, return_inverse=True)
    leaders = filled[firsts[groups]]
    wanted = (leaders != filled) | (copies[filled] > 1)
    return pack(leaders[wanted], filled[wanted])


def enforced(rules: Rules, copies: Nodes) -> Rules:
    """Return rules in which the ids bind. Until then they only label the pairs that teach the model."""
    if rules.true_ids is None:
        return rules
    together = distinct(np.concatenate([rules.together, same_id_pairs(rules.true_ids, copies)]))
    return replace(rules, together=together, codes=np.vstack([rules.codes, rules.true_ids]), true_ids=None)


def check_rules(rules: Rules, rows: Nodes) -> None:
    """Refuse marks and ids that join what another of them, or a rule, keeps apart.

    `rows` holds a row of each record.
    """
    bound = enforced(rules, np.ones_like(rows))
    if not len(bound.together):
        return
    if len(broken := torn(components(len(rows), *unpack(bound.together)), bound)):
        row = rows[broken].min() + 1
        raise StrclustError(
            f"The review marks join row {row} to one that --within or --distinct keeps it from. "
            "Change the mark, or drop the rule."
            if rules.true_ids is None
            else f"The ids in --known contradict a review mark, --within or --distinct at row {row}. "
            "Change the id or the mark, or drop the rule."
        )
