"""Take a pair's score apart into its evidence."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from strclust.fields.field import MISSING, Attribute, Comparisons, Field
from strclust.fields.inference.schema import Schema
from strclust.fields.kinds.person.field import Person
from strclust.matching.records.whole_record import WholeRecord, typed_fields
from strclust.matching.scoring.model import COMPANION, MATCH, NAMESAKE, Floats, Model, posteriors

SAMPLE = 2000  # likely matches over which a field's importance is averaged


@dataclass(frozen=True)
class Evidence:
    attribute: str
    field: str
    columns: tuple[str, ...]
    verdict: str
    weight: float  # in bits: by how much it moved the log odds, after the evidence before it


@dataclass(frozen=True)
class Explanation:
    """The prior and the weights sum to the base-2 log of the odds of a match."""

    probability: float
    prior: float
    evidence: tuple[Evidence, ...]
    rival: str  # what else the two records most probably are

    def in_context(self, probability: float) -> Explanation:
        """Add the evidence of the other records, which brought the pair to this probability."""
        bits = self.prior + sum(evidence.weight for evidence in self.evidence)
        weight = float(np.log2(max(probability, 1e-9) / (1 - probability)) - bits)
        verdict = "speaks for them" if weight > 0 else "speaks against them"
        context = Evidence("the rest of the list", self.evidence[0].field, (), verdict, weight)
        return replace(self, probability=probability, evidence=(*self.evidence, context))


def _attributes(schema: Schema) -> Iterator[tuple[Field, Attribute]]:
    return ((field, attribute) for field in schema.fields for attribute in field.attributes)


def _running_log_odds(model: Model, comparisons: Comparisons) -> Floats:
    """Return the log odds of each pair before any attribute, and after each in turn."""
    levels, steps = np.zeros_like(comparisons.levels), []
    for shown in range(len(levels) + 1):
        levels[:shown] = comparisons.levels[:shown]
        odds = model.odds(comparisons._replace(levels=levels))
        steps.append(np.log2(odds[MATCH] + 1e-300) - np.log2(1 + odds[COMPANION] + odds[NAMESAKE]))
    return np.array(steps)


def explain(schema: Schema, model: Model, comparison: Comparisons) -> Explanation:
    """Explain the comparison of one pair."""
    steps, odds = _running_log_odds(model, comparison)[:, 0], model.odds(comparison)
    evidence = []
    for (field, attribute), level, weight in zip(
        _attributes(schema), comparison.levels[:, 0], np.diff(steps), strict=True
    ):
        if isinstance(field, WholeRecord) and abs(weight) < 1e-9:
            continue
        # A field with several attributes shows those that both records have, or else that it is missing.
        own = [index for index, (owner, _) in enumerate(_attributes(schema)) if owner is field]
        if level != MISSING or (attribute == field.attributes[0] and not comparison.levels[own].any()):
            verdict = attribute.levels[level - 1].name if level != MISSING else "missing"
            columns = tuple(source.column for source in field.sources)
            evidence.append(Evidence(attribute.name, field.name, columns, verdict, float(weight)))
    companions = "housemates or colleagues" if isinstance(schema.head, Person) else "neighbours"
    _, rival = max((1, "unrelated"), (odds[COMPANION, 0], companions), (odds[NAMESAKE, 0], "namesakes"))
    return Explanation(float(posteriors(odds)[MATCH, 0]), float(steps[0]), tuple(evidence), rival)


def importance(schema: Schema, model: Model, comparisons: Comparisons) -> dict[str, float]:
    """Return the mean bits by which each field raised the likely matches above unrelated records."""
    likely = np.flatnonzero(posteriors(model.odds(comparisons))[MATCH] > 0.5)[:SAMPLE]
    shown = comparisons.only(likely)
    model = model if len(schema.fields) == 1 else replace(model, cut=None, blend=None)
    prior = model.odds(shown._replace(levels=np.zeros_like(shown.levels)))[MATCH]
    bits, start = {}, 0
    for field in typed_fields(schema):
        own, levels = slice(start, start := start + len(field.attributes)), np.zeros_like(shown.levels)
        levels[own] = shown.levels[own]
        gains = np.log2(model.odds(shown._replace(levels=levels))[MATCH] / prior)
        bits[field.name] = float(gains.mean()) if len(likely) else 0.0
    return bits
