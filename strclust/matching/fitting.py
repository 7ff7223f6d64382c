"""Fit the model without labels, by EM anchored to what is known of each kind of field."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from strclust.fields.field import IMAGINED_RECORDS, Attribute, Comparisons
from strclust.matching.model import (
    BY_CHANCE,
    CLASSES,
    COMPANION,
    MATCH,
    NAMESAKE,
    Floats,
    Model,
    Tables,
    posteriors,
)

ROUNDS = 15
# Beliefs before the data: the matches, companions and namesakes that a record has.
PARTNERS = np.array([0.3, 0.35, 0.04])
# A short list is judged as part of one this long, or any two of its rows would seem made for each other.
POPULATION = 5000
IMAGINED_PAIRS = 30.0  # what the beliefs about a class are worth in pairs; fewer lets EM drift
FIRMNESS = np.array([0.15, 5.0, 5.0])  # for a firm attribute, imagined pairs for each real one of a class
IMAGINED_STRANGERS = 2000.0  # what the beliefs about chance agreement are worth in random pairs
ANSWER_WEIGHT = 3.0  # a person's answer counts as this many pairs


@dataclass(frozen=True)
class Training:
    """A bounded sample of a list's comparisons."""

    candidates: Comparisons
    share: float  # of all candidates, that the sample holds
    strangers: Comparisons  # random pairs
    records: int
    pairs: float  # that the list holds in all
    answers: NDArray[np.int8]  # for each candidate, 1 if marked the same, -1 if different, else 0


def _believed_rates(attributes: Sequence[Attribute]) -> Floats:
    rates = np.zeros((len(attributes), 1 + max((len(a.levels) for a in attributes), default=0), len(CLASSES)))
    for table, attribute in zip(rates, attributes, strict=True):
        total = sum(level.match for level in attribute.levels)
        for row, level in zip(table[1:], attribute.levels, strict=False):
            row[:] = np.array([1, attribute.companions, attribute.namesakes]) * level.match / total
            if level.rivals is not None:
                row[[COMPANION, NAMESAKE]] = level.rivals
        table[BY_CHANCE, 1:] = np.maximum(1 - table[:, 1:].sum(axis=0), 0)
    return rates / rates.sum(axis=1, keepdims=True)


def prior_tables(
    attributes: Sequence[Attribute], records: int, strangers: Comparisons | None = None
) -> Tables:
    """Return the model that beliefs alone give, with chance agreement taken from `strangers`."""
    rates = _believed_rates(attributes)
    chances, by_value = np.ones(rates.shape[:2]), np.zeros(rates.shape[:2])
    imagined = IMAGINED_RECORDS / (records + IMAGINED_RECORDS)
    for index, attribute in enumerate(attributes):
        seen = np.bincount(strangers.levels[index] if strangers else [], minlength=rates.shape[1])
        # The pairs of a short list are not independent, so they count for no more than its records.
        worth = IMAGINED_STRANGERS / max(IMAGINED_STRANGERS, seen.sum()) * imagined / (1 - imagined + 1e-9)
        trust = 1 / (1 + max(worth, IMAGINED_STRANGERS / (seen[1:].sum() + 1), imagined))
        for number, level in enumerate(attribute.levels, 1):
            by_value[index, number] = level.by_value
            measured = trust * seen[number] / max(seen[1:].sum(), 1) + (1 - trust) * level.chance
            chances[index, number] = level.chance * imagined if level.by_value else measured
    return Tables(
        rates,
        chances,
        by_value,
        np.array([attribute.commonest for attribute in attributes], np.float64),
        np.array([attribute.gathers for attribute in attributes], np.bool_),
        np.array([attribute.descriptive for attribute in attributes], np.bool_),
        np.zeros(len(CLASSES)),
        float(records),
    )


def fit(
    attributes: Sequence[Attribute],
    training: Training,
    rivals: NDArray[np.bool_],
    settle: Callable[[Floats], Floats] = posteriors,
) -> Model:
    """Return the fitted model. `rivals` says which classes can occur; `settle` turns odds into probabilities."""
    believed = prior_tables(attributes, training.records, training.strangers)
    records = training.records
    pairs = training.pairs + records / 2 * POPULATION * IMAGINED_RECORDS / (records + IMAGINED_RECORDS)
    firm = np.array([attribute.firm for attribute in attributes])[:, None, None]
    yes, no = training.answers > 0, training.answers < 0

    def priors(found: Floats) -> Floats:
        partners = (found + PARTNERS * IMAGINED_PAIRS) / (records + IMAGINED_PAIRS)
        odds: Floats = rivals * np.minimum(partners * records / max(pairs, 1), 0.5)
        return odds

    model = Model(believed._replace(priors=priors(PARTNERS * records)))
    for _ in range(ROUNDS):
        odds = model.odds(training.candidates)
        odds[MATCH, no] = 0
        classes = settle(odds)
        classes[:, yes] = np.eye(len(CLASSES))[MATCH, :, None]
        found = classes.sum(axis=1) / training.share
        classes[:, yes | no] *= ANSWER_WEIGHT
        counts = model.tally(training.candidates, classes)
        counts += believed.rates * (IMAGINED_PAIRS + firm * FIRMNESS * counts.sum(axis=1, keepdims=True))
        tables = model.tables._replace(rates=counts / counts.sum(axis=1, keepdims=True), priors=priors(found))
        model = replace(model, tables=tables)
    return model
