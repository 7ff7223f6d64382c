"""Weigh the evidence on a pair: Fellegi and Sunter's model, with rivals to the class of matches.

Two records are one entity, or companions (different entities at one place, such as housemates), or
namesakes (different entities of one name), or unrelated. Each class's odds against "unrelated" are its
prior odds times one likelihood ratio for each attribute.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from strclust.fields.field import MISSING, Comparisons
from strclust.fields.kinds.text.similarity import SUREST
from strclust.matching.scoring.blending import Blend
from strclust.matching.scoring.correction import Correction

MATCH, COMPANION, NAMESAKE = CLASSES = range(3)
BY_CHANCE = 0  # in place of a level: the class leaves this attribute to chance
HOUSEHOLD = 4.0  # records at one address or phone beyond which companions grow likelier
LARGEST_BLOCK = 100.0  # ... by at most this factor
ONE_NAME = 8.0  # unless they are fewer than this many times those who bear the name in hand
SLOPE = 2 * SUREST  # log odds for each unit of similarity between two names
UNNAMED = 1e-3  # the odds that are warranted where a name is missing
COMMON_NAME = 0.01  # the chance of agreeing from which a name may be that of an entity that fills the list
UNRELATED = 1e-5  # a pair that is this unlikely to be of any class is not tallied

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
    dominance: float = (
        1.0  # by which a match is likelier under a very common name, if one entity fills the list
    )


def _chance(tables: Tables, attribute: int, levels: Any, by_values: Any) -> Floats:
    """Return how often unrelated records show these levels with these values."""
    own = np.minimum(by_values, tables.commonest[attribute]) * tables.by_value[attribute].take(levels)
    return np.asarray(np.minimum(tables.chances[attribute].take(levels) + own, 1.0))


def _companions_by_place(tables: Tables, comparisons: Comparisons) -> Floats:
    """Return how much likelier companions are for the number of records at a pair's address or phone."""
    levels, chances, _ = comparisons
    place = np.where(levels[tables.gathers] == 1, chances[tables.gathers], np.inf).min(axis=0, initial=np.inf)
    name = np.where(levels[tables.names] != MISSING, chances[tables.names], np.inf).min(
        axis=0, initial=np.inf
    )
    # Where the name is about as common as the place, the block is one large entity.
    shared = np.isfinite(place) & ~(np.isfinite(name) & (place < ONE_NAME * name))
    return np.clip(np.where(shared, place * np.float64(tables.records / HOUSEHOLD), 1), 1, LARGEST_BLOCK)


def _weigh(tables: Tables, comparisons: Comparisons) -> Floats:
    levels = comparisons.levels
    odds, described = np.ones((2, len(CLASSES), levels.shape[1]))
    for attribute in np.flatnonzero(levels.any(axis=1)):
        rates, own = tables.rates[attribute].T, levels[attribute].astype(np.intp)
        # Where a value is missing, each class's ratio is 1.
        agreeing, left_to_chance = rates.copy(), rates[:, BY_CHANCE, None]
        agreeing[:, MISSING] = 1 - rates[:, BY_CHANCE]
        ratios = agreeing.take(own, axis=1)
        ratios /= _chance(tables, int(attribute), own, comparisons.chances[attribute])
        ratios += left_to_chance
        (described if tables.descriptive[attribute] else odds)[:] *= ratios
    if tables.descriptive.any():
        odds *= described ** (np.maximum(np.count_nonzero(levels[tables.descriptive], axis=0), 1) ** -0.5)
    if tables.dominance > 1:
        names, chances = levels[tables.names], comparisons.chances[tables.names]
        common = names.any(axis=0) & ((names == MISSING) | (chances >= COMMON_NAME)).all(axis=0)
        odds[MATCH, common] *= tables.dominance
    odds[COMPANION] *= _companions_by_place(tables, comparisons)
    return np.asarray(odds * tables.priors[:, None])


@dataclass(frozen=True)
class Model:
    tables: Tables
    cut: float | None = None  # where set, the odds are no higher than the similarity of the names warrants
    blend: Blend | None = None
    correction: Correction | None = None
    least_for_equals: float = 0.0  # the odds of two whole names that are equal, however common they are

    def odds(self, comparisons: Comparisons) -> Floats:
        """Return each class's odds against "unrelated", one column a pair."""
        odds = _weigh(self.tables, comparisons)
        if self.cut is not None:
            named = comparisons.levels[0] != MISSING
            warranted = np.exp(SLOPE * named * (comparisons.similarity[0].astype(np.float64) - self.cut))
            odds[MATCH] = np.minimum(
                odds[MATCH], (1 + odds[COMPANION] + odds[NAMESAKE]) * warranted * np.where(named, 1, UNNAMED)
            )
        for revision in (self.blend, self.correction):
            if revision is None:
                continue
            others = 1 + odds[COMPANION] + odds[NAMESAKE]
            corrected = revision.applied(np.log(odds[MATCH] / others + 1e-300), comparisons)
            odds[MATCH] = others * np.exp(np.minimum(corrected, 300))
        if self.least_for_equals:
            levels = comparisons.levels
            equal = (levels <= 1).all(axis=0) & (levels[self.tables.names].sum(axis=0) > 1)
            odds[MATCH, equal] = np.maximum(odds[MATCH, equal], self.least_for_equals)
        return odds

    def log_odds(self, comparisons: Comparisons) -> Floats:
        """Return the log odds of a match against all the other classes."""
        odds = self.odds(comparisons)
        return np.asarray(np.log(odds[MATCH] / (1 + odds[COMPANION] + odds[NAMESAKE]) + 1e-300))

    def no_correction(self) -> Correction:
        return Correction.none(*self.tables.chances.shape)

    def shifted(self, log_odds: float) -> Model:
        """Return the model with every pair's log odds higher by so much."""
        correction = self.correction or self.no_correction()
        return replace(self, correction=correction._replace(intercept=correction.intercept + log_odds))

    def tally(self, comparisons: Comparisons, posteriors: Floats, attributes: int | None = None) -> Floats:
        """Return how many pairs of each class are expected to show each level of the first `attributes`."""
        counts = np.zeros_like(self.tables.rates[:attributes])
        related = np.flatnonzero(posteriors.sum(axis=0) > UNRELATED)
        for attribute, (rates, count) in enumerate(zip(self.tables.rates, counts, strict=False)):
            pairs = related[comparisons.levels[attribute, related] != MISSING]
            levels = comparisons.levels[attribute, pairs]
            chance = _chance(self.tables, attribute, levels, comparisons.chances[attribute, pairs])
            for kind in CLASSES:
                own, weights = rates[:, kind].take(levels), posteriors[kind, pairs]
                shared = weights * own / (own + rates[BY_CHANCE, kind] * chance + 1e-300)
                count[:, kind] = np.bincount(levels, shared, len(count))
                count[BY_CHANCE, kind] = (weights - shared).sum()
        return counts


def posteriors(odds: Floats) -> Floats:
    """Return the probability of each class."""
    shares: Floats = odds / (1 + odds.sum(axis=0))
    return shares
