"""Models for lists in which no second field of substance can teach what a match looks like."""

import numpy as np

from strclust.arrays.pairs import unpack
from strclust.fields.kinds.text.field import Text
from strclust.matching.scoring.cuts import cut_across, cut_within
from strclust.matching.scoring.fitting import prior_tables
from strclust.matching.scoring.model import BY_CHANCE, MATCH, SLOPE, Model
from strclust.matching.scoring.training import Training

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


def fit_sole_text(field: Text, training: Training) -> Model:
    """Return a model that cuts a text's similarity."""
    tables = prior_tables(field.attributes, training.records)
    tables.by_value[:], tables.chances[:] = 0, 1
    tables.rates[:], tables.rates[:, BY_CHANCE], tables.priors[MATCH] = 0, 1, np.exp(SLOPE)
    return Model(tables, estimate_cut(training))
