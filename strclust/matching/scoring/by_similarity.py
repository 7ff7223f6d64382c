"""Models for lists in which no second field of substance can teach what a match looks like."""

import numpy as np

from strclust.arrays.pairs import unpack
from strclust.fields.field import Field
from strclust.fields.kinds.codes import Code
from strclust.fields.kinds.text.field import Text
from strclust.matching.scoring.cuts import cut_across, cut_within
from strclust.matching.scoring.fitting import prior_tables
from strclust.matching.scoring.model import BY_CHANCE, MATCH, SLOPE, Model
from strclust.matching.scoring.training import Training

APART = 1e-4  # the odds where a value is blank, and what is left of them where values differ
ODDS_OF_EQUALS = 12.0  # of a match, for two values that agree wholly; a slip costs most of this
# How far answers may move an estimated cut. Little, since the pairs that are asked about are the exceptions.
DOUBT = 0.008


def _taught(cut: float, training: Training) -> float:
    """Return the cut that best squares the estimate with a person's answers."""
    # A "no" is left out: the pairs that are asked about are look-alikes, which would push the cut too high.
    answered = training.answers > 0
    cuts = cut + np.linspace(-0.4, 0.4, 81)
    margins = training.candidates.similarity[0, answered] - cuts[:, None]
    # An answer far on the wrong side is an exception, not a lesson.
    surprise = -np.log(0.05 + 1 / (1 + np.exp(-SLOPE * margins))).sum(axis=1)
    return float(min(cuts[np.argmin(surprise + ((cuts - cut) / DOUBT) ** 2 / 2)], 0.97))


def estimate_cut(training: Training) -> float:
    """Return the similarity from which the texts that name two records are more likely a match than not."""
    similarity = training.candidates.similarity[0]
    if training.contest and training.sides:
        owners = training.contest.left if training.sides[0] < training.sides[1] else training.contest.right
        return _taught(cut_across(similarity, owners, round(min(training.sides) * training.share)), training)
    copies = np.equal(*unpack(training.pairs))
    return _taught(cut_within(similarity[~copies], training.share, training.records), training)


def fit_sole_field(field: Field, training: Training) -> Model:
    """Return a model that cuts a text's similarity, or else joins values that all but agree."""
    tables = prior_tables(field.attributes, training.records)
    tables.by_value[:], tables.chances[:] = 0, 1
    if isinstance(field, Text):
        tables.rates[:], tables.rates[:, BY_CHANCE], tables.priors[MATCH] = 0, 1, np.exp(SLOPE)
        return Model(tables, estimate_cut(training))
    # Each level counts by how far it falls short of full agreement, however rare the value is.
    parts = sum(attribute.namesakes == 1 for attribute in field.attributes)  # of a name, that must all agree
    for rates, attribute in zip(tables.rates, field.attributes, strict=True):
        ratios = np.array([level.match / level.chance for level in attribute.levels])
        ratios /= ratios[0]
        ratios[1 if isinstance(field, Code) else -1 :] = APART
        if attribute.namesakes == 1 or attribute.companions == 1 or len(field.attributes) == 1:
            ratios *= (ODDS_OF_EQUALS / APART) ** (1 / max(parts, 1))
        rates[1 : len(ratios) + 1, MATCH] = ratios
    tables.priors[MATCH] = APART
    return Model(tables)
