"""Models for lists in which no second field of substance can teach what a match looks like."""

import numpy as np

from strclust.fields.codes import Code
from strclust.fields.field import Field
from strclust.fields.text import Text
from strclust.matching.candidates import unpack
from strclust.matching.cuts import cut_across, cut_within
from strclust.matching.fitting import prior_tables
from strclust.matching.model import BY_CHANCE, MATCH, SLOPE, Model
from strclust.matching.training import Training

APART = 1e-4  # what is left of the odds when values differ, or codes do at all
ODDS_OF_EQUALS = 12.0  # of a match, for two values that agree wholly; a slip costs most of this
# How far answers may move an estimated cut. Little, since the pairs that are asked about are the exceptions.
DOUBT = 0.008


def _taught(cut: float, training: Training) -> float:
    """Return the cut that best squares the estimate with a person's answers."""
    answered = training.answers != 0
    cuts = cut + np.linspace(-0.4, 0.4, 81)
    margins = (training.candidates.likeness[0, answered] - cuts[:, None]) * training.answers[answered]
    # An answer far on the wrong side is an exception, not a lesson.
    surprise = -np.log(0.05 + 1 / (1 + np.exp(-SLOPE * margins))).sum(axis=1)
    return float(min(cuts[np.argmin(surprise + ((cuts - cut) / DOUBT) ** 2 / 2)], 0.97))


def estimate_cut(training: Training) -> float:
    """Return the likeness from which the texts that name two records are more likely a match than not."""
    likeness = training.candidates.likeness[0]
    if training.contest and training.sides:
        owners = training.contest.left if training.sides[0] < training.sides[1] else training.contest.right
        return _taught(cut_across(likeness, owners, round(min(training.sides) * training.share)), training)
    copies = np.equal(*unpack(training.pairs))
    return _taught(cut_within(likeness[~copies], training.share, training.records), training)


def fit_sole_field(field: Field, training: Training) -> Model:
    """Return a model that cuts a text's likeness, or else joins values that all but agree."""
    tables = prior_tables(field.attributes, training.records)
    tables.by_value[:], tables.chances[:] = 0, 1
    if isinstance(field, Text):
        tables.rates[:], tables.rates[:, BY_CHANCE], tables.priors[MATCH] = 0, 1, np.exp(SLOPE)
        return Model(tables, estimate_cut(training))
    # Each level counts by how far it falls short of full agreement, however rare the value is.
    for rates, attribute in zip(tables.rates, field.attributes, strict=True):
        ratios = np.array([level.match / level.chance for level in attribute.levels])
        rates[1 : len(ratios) + 1, MATCH] = ratios / ratios[0]
        rates[2 if isinstance(field, Code) else len(ratios) :, MATCH] = APART
    tables.priors[MATCH] = ODDS_OF_EQUALS
    return Model(tables)
