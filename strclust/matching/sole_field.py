"""The model for a list with a single field, where no second field can teach what a match looks like."""

import os

import numpy as np

from strclust.fields.field import Field
from strclust.fields.text import Text
from strclust.matching.fitting import prior_tables
from strclust.matching.model import BY_CHANCE, MATCH, Model
from strclust.matching.training import Training

ODDS_OF_EQUALS = 12.0  # of a match, for two values that agree wholly; a slip costs most of this
SLOPE = 14.0  # log odds for each unit of likeness between two texts


def fit_sole_field(field: Field, training: Training, how: str) -> Model:
    tables = prior_tables(field.attributes, training.records)
    tables.by_value[:], tables.chances[:], tables.priors[MATCH] = 0, 1, 1
    if isinstance(field, Text):
        tables.rates[:] = 0
        tables.rates[:, BY_CHANCE] = 1
        return Model(tables, 0, SLOPE, float(os.environ.get("CUT", 0.88 if training.records < 50 else 0.6)))
    # Each level counts by how far it falls short of full agreement, however rare the value is.
    for rates, attribute in zip(tables.rates, field.attributes, strict=True):
        ratios = np.array([level.match / level.chance for level in attribute.levels])
        rates[1 : len(ratios) + 1, MATCH] = ratios / ratios[0]
    tables.priors[MATCH] = ODDS_OF_EQUALS
    return Model(tables)
