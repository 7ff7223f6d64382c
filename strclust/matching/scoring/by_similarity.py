"""Models for lists in which no second field of substance can teach what a match looks like."""

import numpy as np

from strclust.fields.inference.schema import Schema
from strclust.fields.kinds.text.field import Text
from strclust.matching.scoring.fitting import prior_tables
from strclust.matching.scoring.model import BY_CHANCE, MATCH, SLOPE, Model
from strclust.matching.scoring.prior import answers_shift
from strclust.matching.scoring.training import Training
from strclust.matching.settings import WHOLE_LIST

# The trees learned on lists of up to about so many records. In a longer one more strangers look alike, so
# the log odds fall for each tenfold. An estimate from the list itself, by EM, runs away in both directions.
TRAINED_RECORDS, PER_TENFOLD = 5000, 0.7


def is_short_column(schema: Schema, records: int) -> bool:
    """Say whether the list is one column of texts, few enough to judge each pair by all the others."""
    return len(schema.fields) == 1 and isinstance(schema.head, Text) and 0 < records <= WHOLE_LIST


def estimate_cut(training: Training) -> float:
    """Return the similarity from which the texts that name two records are more likely a match than not."""
    log_odds = SLOPE * (training.candidates.similarity[0].astype(np.float64) - 0.5)
    shift = -PER_TENFOLD * float(np.log10(max(training.records / TRAINED_RECORDS, 1)))
    answered = training.answers != 0
    return 0.5 - (shift + answers_shift(log_odds[answered] + shift, training.answers[answered] > 0)) / SLOPE


def fit_sole_text(field: Text, training: Training) -> Model:
    """Return a model that cuts a text's similarity."""
    tables = prior_tables(field.attributes, training.records)
    tables.by_value[:], tables.chances[:] = 0, 1
    tables.rates[:], tables.rates[:, BY_CHANCE], tables.priors[MATCH] = 0, 1, np.exp(SLOPE)
    return Model(tables, estimate_cut(training))
