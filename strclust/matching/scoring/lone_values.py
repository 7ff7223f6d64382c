"""The model of a list whose only field is a person's name, an address, a date or a code."""

from dataclasses import replace

import numpy as np

from strclust.fields.field import IMAGINED_RECORDS, Field
from strclust.fields.kinds.address.field import Address
from strclust.fields.kinds.codes import Code
from strclust.fields.kinds.person.field import Person
from strclust.matching.resolution.competition import MANY_TO_MANY
from strclust.matching.scoring.fitting import WITHOUT_NAMESAKES, WITHOUT_RIVALS, fit, prior_tables
from strclust.matching.scoring.model import BY_CHANCE, COMPANION, MATCH, Model
from strclust.matching.scoring.training import Training

APART = 1e-4  # the odds where a value is blank, and what is left of them where values differ
ODDS_OF_EQUALS = 12.0  # of a match, for two values that agree wholly; a slip costs most of this
ODDS_OF_NAMESAKES = 2.0  # A name joins its own copies, so it joins them in another order or script too.


def _fit_name(field: Person, training: Training, how: str) -> Model:
    """Nothing could tell namesakes apart, so they are no rivals. Relatives with other given names are.

    Without them EM takes a family for one person, unless competition or a short list's priors prevent it.
    """
    if how != MANY_TO_MANY or training.records <= IMAGINED_RECORDS:
        return fit(field.attributes, training, WITHOUT_RIVALS, how)
    model = fit(field.attributes, training, WITHOUT_NAMESAKES)
    given, different = model.tables.rates[0, :, COMPANION], len(field.attributes[0].levels)
    given[different] += given[BY_CHANCE]
    given[: different - 1] = 0  # The last two levels are those of other names.
    return model


def fit_lone_value(field: Field, training: Training, how: str) -> Model:
    """Return the model. Only a name says more the rarer it is; other values must all but agree."""
    if isinstance(field, Person):
        return replace(_fit_name(field, training, how), least_for_equals=ODDS_OF_NAMESAKES)
    tables = prior_tables(field.attributes, training.records)
    tables.by_value[:], tables.chances[:] = 0, 1
    for rates, attribute in zip(tables.rates, field.attributes, strict=True):
        ratios = np.array([level.match / level.chance for level in attribute.levels])
        ratios /= ratios[0]
        ratios[1 if isinstance(field, Code) else -1 :] = APART
        if attribute.companions == 1 or not isinstance(field, Address):  # A flat alone is no match.
            ratios *= ODDS_OF_EQUALS / APART
        rates[1 : len(ratios) + 1, MATCH] = ratios
    tables.priors[MATCH] = APART
    return Model(tables)
