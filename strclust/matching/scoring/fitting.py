"""Fit the model without labels, by EM anchored to what is known of each kind of field."""

from collections.abc import Sequence

import numpy as np

from strclust.fields.field import IMAGINED_RECORDS, Attribute, Comparisons
from strclust.matching.resolution.competition import GREATEST_ODDS, MANY_TO_MANY
from strclust.matching.scoring.model import (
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
from strclust.matching.scoring.training import Training
from strclust.runtime.threads import each

ROUNDS = 15
PAIRS_AT_ONCE = 13_000  # to a thread: a quarter of a full sample
# Priors before the data: the matches, companions and namesakes that a record has.
OF_PEOPLE, WITHOUT_NAMESAKES = np.array([0.3, 0.35, 0.04]), np.array([0.3, 0.35, 0.0])
OF_OTHERS, WITHOUT_RIVALS = np.array([0.3, 0.3, 0.2]), np.array([0.3, 0.0, 0.0])
# A short list is judged as part of one this long, or any two of its rows would seem made for each other.
POPULATION = 5000
IMAGINED_PAIRS = 30.0  # what the priors about a class are worth in pairs; fewer lets EM drift
IMAGINED_STRANGERS = 1000.0  # what the priors about chance agreement are worth in random pairs
STILL_FREE = 0.15  # of a table's rows, at least, are thought to have no partner in the other
STILL_POSSIBLE = 0.2  # of its prior rate, a level keeps though the list has not shown it
OWN_PAIRS = 2.0  # taken off every count, or a few odd pairs would vouch for themselves
DOMINANT = 0.05  # the share of random pairs that match, from which one entity is taken to fill the list
ANSWER_WEIGHT = 3.0  # a person's answer counts as this many pairs


def _prior_m(attributes: Sequence[Attribute]) -> Floats:
    rates = np.zeros((len(attributes), 1 + max((len(a.levels) for a in attributes), default=0), len(CLASSES)))
    for table, attribute in zip(rates, attributes, strict=True):
        total = sum(level.match for level in attribute.levels)
        for row, level in zip(table[1:], attribute.levels, strict=False):
            rate = row[MATCH] = level.match / total
            row[COMPANION] = level.companions or attribute.companions * rate
            row[NAMESAKE] = level.namesakes or attribute.namesakes * rate
        table[BY_CHANCE, 1:] = np.maximum(1 - table[:, 1:].sum(axis=0), 0)
    rates /= rates.sum(axis=1, keepdims=True)
    return rates


def prior_tables(
    attributes: Sequence[Attribute], records: int, strangers: Comparisons | None = None
) -> Tables:
    """Return the model that priors alone give, with chance agreement taken from `strangers`."""
    rates = _prior_m(attributes)
    chances, by_value = np.ones(rates.shape[:2]), np.zeros(rates.shape[:2])
    imagined = IMAGINED_RECORDS / (records + IMAGINED_RECORDS)
    for index, attribute in enumerate(attributes):
        seen = np.bincount(strangers.levels[index] if strangers else [], minlength=rates.shape[1])
        # The pairs of a short list are not independent, so they count for no more than its records.
        trust = min(1 - imagined, seen[1:].sum() / (seen[1:].sum() + IMAGINED_STRANGERS))
        for number, level in enumerate(attribute.levels, 1):
            by_value[index, number] = level.by_value
            if level.by_value:
                chances[index, number] = level.chance * imagined
            else:
                measured = seen[number] / max(seen[1:].sum(), 1)
                chances[index, number] = level.chance + trust * level.measured * (measured - level.chance)
    return Tables(
        rates,
        chances,
        by_value,
        np.array([attribute.commonest for attribute in attributes], np.float64),
        np.array([attribute.gathers for attribute in attributes], np.bool_),
        np.array([attribute.namesakes == 1 for attribute in attributes], np.bool_),
        np.array([attribute.descriptive for attribute in attributes], np.bool_),
        np.zeros(len(CLASSES)),
        float(records),
    )


def _prior_odds(training: Training, partners: Floats, found: Floats, how: str) -> Floats:
    """Return each class's odds for one pair, given how many pairs of it the list is thought to hold."""
    records = max(training.records, 1)
    imagined = IMAGINED_RECORDS / (records + IMAGINED_RECORDS)
    counts = (found + partners * IMAGINED_PAIRS) * records / (records + IMAGINED_PAIRS)
    if training.sides is None:
        odds: Floats = counts / (records * (records + POPULATION * imagined) / 2)
        return odds
    # A row with room for one partner can only match while it is free, so the fewer are left, the likelier.
    free = [
        max(size - found[MATCH], STILL_FREE * size + IMAGINED_PAIRS * imagined) if word == "one" else size
        for size, word in zip(training.sides, reversed(how.split("-to-")), strict=True)
    ]
    pairs = np.full(len(CLASSES), float(np.prod(training.sides)))
    pairs[MATCH] = min(np.prod(free), pairs[MATCH])
    return np.asarray(counts / (pairs + records * POPULATION * imagined**2 / 2))


def _with_dominance(model: Model, training: Training) -> Model:
    """Allow for an entity that fills the list. Few of its pairs are candidates, but random pairs show it."""
    tables = model.tables
    for _ in range(ROUNDS if training.records > IMAGINED_RECORDS else 0):
        matched = float(posteriors(model.odds(training.strangers))[MATCH].mean())
        if matched < DOMINANT:
            break
        model = Model(tables._replace(dominance=matched / (1 + DOMINANT - matched) / tables.priors[MATCH]))
    return model


def fit(
    attributes: Sequence[Attribute], training: Training, partners: Floats, how: str = MANY_TO_MANY
) -> Model:
    """Return the fitted model. `partners` are the priors that suit what the records are."""
    prior = prior_tables(attributes, training.records, training.strangers)
    firmness = np.array([attribute.firmness for attribute in attributes]).reshape(-1, 1, len(CLASSES))
    # Where pairs compete, their rivals keep look-alikes out.
    named = training.candidates.similarity[:1].any() and not training.contest
    verdicts = training.answers + training.labels.verdicts
    yes, no = verdicts > 0, verdicts < 0
    model = Model(
        prior._replace(priors=_prior_odds(training, partners, partners * training.records, MANY_TO_MANY))
    )
    ranks = (
        training.contest.ranked(np.ones(len(yes)), training.candidates.similarity[0], how)
        if training.contest and attributes
        else 1.0
    )
    # Pairs that compete must be weighed together.
    step = max(len(yes), 1) if training.contest else PAIRS_AT_ONCE
    spans = [slice(start, start + step) for start in range(0, max(len(yes), 1), step)]
    batches = [(span, training.candidates.only(span)) for span in spans]

    def expect(batch: tuple[slice, Comparisons]) -> tuple[Floats, Floats]:
        """Return how many of these pairs each class has, and how many of them show each level."""
        span, comparisons = batch
        classes = model.odds(comparisons)
        others = 1 + classes[COMPANION] + classes[NAMESAKE]
        odds = np.where(yes[span], GREATEST_ODDS, classes[MATCH] / others * ~no[span] * ranks)
        classes[MATCH] = training.contest.settle(odds, how) if training.contest else odds / (1 + odds)
        classes[[COMPANION, NAMESAKE]] *= (1 - classes[MATCH]) / others
        found = classes.sum(axis=1) / training.share
        classes[:, training.answers[span] != 0] *= ANSWER_WEIGHT
        counts = model.tally(comparisons, classes)
        if named:
            # A text that names is taught only by the pairs that the other fields single out, or else every
            # look-alike that it let in would vouch for the next.
            unnamed = comparisons._replace(levels=comparisons.levels * (np.arange(len(counts)) > 0)[:, None])
            related = posteriors(model.odds(unnamed)).sum(axis=0)
            counts[0] = model.tally(comparisons, classes * related, attributes=1)[0]
        return found, counts

    for _ in range(ROUNDS):
        found, counts = (np.sum(parts, axis=0) for parts in zip(*each(expect, batches), strict=True))
        counts = np.maximum(counts - OWN_PAIRS, 0)
        counts += prior.rates * (IMAGINED_PAIRS + firmness * counts.sum(axis=1, keepdims=True))
        rates = np.maximum(counts / counts.sum(axis=1, keepdims=True), STILL_POSSIBLE * prior.rates)
        model = Model(prior._replace(rates=rates, priors=_prior_odds(training, partners, found, how)))
    return model if training.contest else _with_dominance(model, training)
