"""The pairs of a known list that the trees learn from, with their features."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from strclust.arrays.components import components
from strclust.arrays.pairs import Pairs, distinct, pack, unpack
from strclust.arrays.runs import grouped
from strclust.arrays.trees import Features, Trees
from strclust.fields.kinds.text.features import pair_features
from strclust.fields.kinds.text.similarity import PAIRS_AT_ONCE
from strclust.matching.blocking.neighbours import row_products
from strclust.matching.context.features import Context
from training.texts.boosting import Examples
from training.texts.lists import KnownList

MOST_PAIRS = {"pair": 3000, "context": 6000}  # of a list of full weight
BALANCE = (
    0.6  # a list weighs its number of matches to the power of 1 less this, so that long ones do not rule
)


class Lesson(NamedTuple):
    source: str
    names: list[str]
    examples: Examples


def _lesson(known: KnownList, pairs: Pairs, appeal: np.ndarray, most: int, describe, rng) -> Lesson | None:
    """Draw pairs by their `appeal`, and weigh them so that they still stand for all."""
    truth = known.truth(pairs)
    appeal = np.maximum(appeal, truth)
    chance = np.minimum(appeal * max(most * known.weight, 300) / max(appeal.sum(), 1), 1)
    if not (drawn := np.flatnonzero(rng.random(len(pairs)) < chance)).size:
        return None
    features, start = describe(drawn)
    weights = known.weight * (truth.sum() + 20) ** -BALANCE / chance[drawn]
    values = np.array(list(features.values()), np.float32).T
    return Lesson(known.source, list(features), Examples(values, truth[drawn], weights, start))


def log_odds_by(trees: Trees, known: KnownList, pairs: Pairs) -> np.ndarray:
    batches = (pairs[start : start + PAIRS_AT_ONCE] for start in range(0, len(pairs), PAIRS_AT_ONCE))
    found = (trees.log_odds(pair_features(known.listed.aligned(batch))) for batch in batches)
    return np.concatenate([np.zeros(0), *found])


def pair_lesson(known: KnownList, rng: np.random.Generator) -> Lesson | None:
    pairs = known.neighbours[known.listed.rivals(known.neighbours)]
    appeal = 0.01 + row_products(known.listed.vectors.trigrams, *unpack(pairs)) ** 2

    def describe(drawn: np.ndarray) -> tuple[Features, np.ndarray]:
        return pair_features(known.listed.aligned(pairs[drawn])), np.zeros(len(drawn))

    return _lesson(known, pairs, appeal, MOST_PAIRS["pair"], describe, rng)


def _further(size: int, likely: Pairs, rng: np.random.Generator) -> Pairs:
    """Return random pairs of texts that likely pairs connect: clustering asks about these too."""
    groups = components(size, *unpack(likely))
    members, starts, sizes = grouped(groups, size)
    texts = np.repeat(np.arange(size), np.minimum((sizes[groups] - 1) // 2, 6))
    others = members[starts[groups[texts]] + rng.integers(sizes[groups[texts]])]
    return distinct(pack(texts, others)[texts != others])


def context_lesson(known: KnownList, trees: Trees, rng: np.random.Generator) -> Lesson | None:
    pairs = known.neighbours
    log_odds = log_odds_by(trees, known, pairs)
    context = Context(known.listed, pairs, log_odds)
    open_ = context.undecided(pairs, log_odds)
    further = _further(len(known.listed), pairs[log_odds > 0], rng) if known.right is None else pairs[:0]
    further = np.setdiff1d(further, pairs[open_])
    pairs = np.concatenate([pairs[open_], further])
    log_odds = np.concatenate([log_odds[open_], log_odds_by(trees, known, further)])

    def describe(drawn: np.ndarray) -> tuple[Features, np.ndarray]:
        return context.features(pairs[drawn], log_odds[drawn]), log_odds[drawn]

    appeal = 0.1 + np.sqrt(expit(log_odds))
    if known.right is not None:
        best = (
            context.ranking.partners[side, 0] == other for side, other in (unpack(pairs), unpack(pairs)[::-1])
        )
        appeal += np.logical_and(*best)
    return _lesson(known, pairs, appeal, MOST_PAIRS["context"], describe, rng)
