"""Weigh the evidence on a pair: Fellegi and Sunter's model, with rivals to the class of matches.

Two records are one entity, or companions (different entities at one place, such as housemates), or
namesakes (different entities of one name), or unrelated. Each class's odds against "unrelated" are its
prior odds times one likelihood ratio for each attribute.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from strclust.fields.field import MISSING, Comparisons
from strclust.runtime.jit import kernel, subkernel

MATCH, COMPANION, NAMESAKE = CLASSES = range(3)
BY_CHANCE = 0  # in place of a level: the class leaves this attribute to chance
HOUSEHOLD = 4.0  # records at one address or phone beyond which companions grow likelier
LARGEST_CROWD = 100.0  # ... by at most this factor
ONE_NAME = 8.0  # unless they are fewer than this many times those who bear the name in hand
SLOPE = 20.0  # log odds for each unit of similarity between two names
UNNAMED = 1e-3  # the odds that are warranted where a name is missing

Floats = NDArray[np.float64]


class Tables(NamedTuple):
    """The model's figures, by attribute, level and class."""

    rates: Floats  # how often a class shows a level
    chances: Floats  # how often unrelated records do, beside what their values add
    by_value: Floats  # 1 where the values add to it
    commonest: Floats
    gathers: NDArray[np.bool_]
    names: NDArray[np.bool_]  # the attributes that namesakes share
    descriptive: NDArray[np.bool_]
    priors: Floats  # odds of each class against "unrelated"
    records: float


@subkernel
def _chance(tables: Tables, attribute: int, level: int, by_values: float) -> float:
    own = min(by_values, tables.commonest[attribute]) * tables.by_value[attribute, level]
    return float(min(tables.chances[attribute, level] + own, 1.0))


@kernel
def _weigh(tables: Tables, levels: Any, chances: Any, odds: Floats) -> None:
    rates = tables.rates
    for pair in range(levels.shape[1]):
        match, companion, namesake = tables.priors[MATCH], tables.priors[COMPANION], tables.priors[NAMESAKE]
        for_match = for_companion = for_namesake = 1.0
        crowd, named, described = np.inf, np.inf, 0
        for attribute in range(len(levels)):
            level = levels[attribute, pair]
            if level == MISSING:
                continue
            rarity = 1 / _chance(tables, attribute, level, chances[attribute, pair])
            a = rates[attribute, level, MATCH] * rarity + rates[attribute, BY_CHANCE, MATCH]
            b = rates[attribute, level, COMPANION] * rarity + rates[attribute, BY_CHANCE, COMPANION]
            c = rates[attribute, level, NAMESAKE] * rarity + rates[attribute, BY_CHANCE, NAMESAKE]
            if tables.descriptive[attribute]:
                for_match, for_companion, for_namesake = for_match * a, for_companion * b, for_namesake * c
                described += 1
            else:
                match, companion, namesake = match * a, companion * b, namesake * c
            if level == 1 and tables.gathers[attribute]:
                crowd = min(crowd, chances[attribute, pair])
            elif tables.names[attribute]:
                named = min(named, chances[attribute, pair])
        # Where the name is about as common as the place, the crowd is one large entity.
        crowd = (
            1.0
            if crowd == np.inf or crowd < ONE_NAME * named < np.inf
            else crowd * tables.records / HOUSEHOLD
        )
        if described > 1:
            power = described**-0.5
            for_match, for_companion, for_namesake = (
                for_match**power,
                for_companion**power,
                for_namesake**power,
            )
        odds[MATCH, pair], odds[NAMESAKE, pair] = match * for_match, namesake * for_namesake
        odds[COMPANION, pair] = companion * for_companion * min(max(crowd, 1.0), LARGEST_CROWD)


@kernel
def _tally(tables: Tables, levels: Any, chances: Any, posteriors: Floats, counts: Floats) -> None:
    for attribute in range(len(levels)):
        for pair in range(levels.shape[1]):
            level = levels[attribute, pair]
            if level != MISSING:
                chance = _chance(tables, attribute, level, chances[attribute, pair])
                for kind in range(len(posteriors)):
                    own = tables.rates[attribute, level, kind]
                    shared = own / (own + tables.rates[attribute, BY_CHANCE, kind] * chance + 1e-300)
                    counts[attribute, level, kind] += posteriors[kind, pair] * shared
                    counts[attribute, BY_CHANCE, kind] += posteriors[kind, pair] * (1 - shared)


@dataclass(frozen=True)
class Model:
    tables: Tables
    cut: float | None = None  # where set, the odds are no higher than the similarity of the names warrants

    def odds(self, comparisons: Comparisons) -> Floats:
        """Return each class's odds against "unrelated", one column a pair."""
        odds = np.empty((len(CLASSES), comparisons.levels.shape[1]))
        _weigh(self.tables, comparisons.levels, comparisons.chances, odds)
        if self.cut is not None:
            named = comparisons.levels[0] != MISSING
            warranted = np.exp(SLOPE * named * (comparisons.similarity[0].astype(np.float64) - self.cut))
            odds[MATCH] = np.minimum(
                odds[MATCH], (1 + odds[COMPANION] + odds[NAMESAKE]) * warranted * np.where(named, 1, UNNAMED)
            )
        return odds

    def tally(self, comparisons: Comparisons, posteriors: Floats) -> Floats:
        """Return how many pairs of each class are expected to show each level."""
        counts = np.zeros_like(self.tables.rates)
        _tally(self.tables, comparisons.levels, comparisons.chances, posteriors, counts)
        return counts


def posteriors(odds: Floats) -> Floats:
    """Return the probability of each class."""
    shares: Floats = odds / (1 + odds.sum(axis=0))
    return shares
