"""A fitted matcher: all that is needed to score any pair of records, and of a bounded size."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from strclust.fields.field import Comparisons, Encoded
from strclust.fields.schema import Column, Schema
from strclust.matching.candidates import Clues, Pairs, unpack
from strclust.matching.comparison import BATCH, compare
from strclust.matching.competition import MANY_TO_MANY
from strclust.matching.explanation import importance
from strclust.matching.fitting import OF_OTHERS, OF_PEOPLE, OF_UNNAMED, fit
from strclust.matching.model import COMPANION, MATCH, NAMESAKE, Floats, Model
from strclust.matching.resolution import Scores
from strclust.matching.sole_field import fit_sole_field
from strclust.matching.training import Training
from strclust.runtime.threads import each, each_span

TIED = float(
    os.environ.get("TIED", 300.0)
)  # how much likelier a match is between two records that both match a third


@dataclass(frozen=True)
class Matcher:
    schema: Schema
    model: Model
    importance: Mapping[str, float]  # mean bits of evidence that each field gave the likely matches

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.schema.columns

    def judge(self, comparisons: Comparisons) -> tuple[Floats, Floats]:
        """Return each pair's odds of a match, and its affinity."""
        odds = self.model.odds(comparisons)
        rivals = odds[COMPANION] + odds[NAMESAKE]
        tied = 1.0 if len(self.schema.fields) == 1 else TIED
        return odds[MATCH] / (rivals + 1), odds[MATCH] / (odds[MATCH] + rivals + 1 / tied)

    def score(self, encoded: Sequence[Encoded], pairs: Pairs, label: str | None = None) -> Scores:
        """Score pairs of records, on all cores."""
        scores = Scores(pairs, np.empty(len(pairs)), np.empty(len(pairs)))

        def work(start: int, stop: int) -> None:
            comparisons = compare(self.schema.fields, encoded, *unpack(pairs[start:stop]))
            scores.odds[start:stop], scores.affinity[start:stop] = self.judge(comparisons)

        each_span(work, len(pairs), BATCH, label)
        return scores


def weigh_words(schema: Schema, encoded: Sequence[Encoded]) -> list[Clues]:
    """Count and weigh each field's words over a whole list, and return its clues."""

    def weigh(index: int) -> Clues:
        field, records = schema.fields[index], encoded[index]
        counts, filled = records.tally()
        field.weigh(records.vocabulary.words, counts, filled)
        return Clues(
            np.ascontiguousarray(field.clues(records)), records.vocabulary.hashes, counts.astype(np.float32)
        )

    return each(weigh, range(len(encoded)))


def fit_matcher(schema: Schema, training: Training, how: str = MANY_TO_MANY) -> Matcher:
    """Fit the model that suits the schema. `how` says how many partners a row may have."""
    if len(schema.fields) == 1:
        model = fit_sole_field(schema.fields[0], training, how)
    else:
        attributes = [attribute for field in schema.fields for attribute in field.attributes]
        partners = OF_UNNAMED if schema.head is None else OF_PEOPLE if schema.head.of_people else OF_OTHERS
        model = fit(attributes, training, partners, how)
    return Matcher(schema, model, importance(schema, model, training.candidates))
