"""A fitted matcher: all that is needed to score any pair of records, and of a bounded size."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from strclust.fields.field import Attribute, Comparisons, Encoded
from strclust.fields.interning import mix
from strclust.fields.schema import Column, Schema
from strclust.matching.candidates import Clues, Pairs, distinct, pack, unpack
from strclust.matching.comparison import BATCH, compare, compare_many
from strclust.matching.explanation import importance
from strclust.matching.fitting import Training, fit
from strclust.matching.model import COMPANION, MATCH, NAMESAKE, Floats, Model, posteriors
from strclust.matching.resolution import Rules, Scores
from strclust.matching.sole_field import fit_sole_field
from strclust.runtime.threads import each, each_span

TRAINING_PAIRS = 40_000  # candidates that the model is fitted on; more is steadier and slower
STRANGERS = 10_000  # random pairs that show how often values agree by chance
import os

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
        """Return each pair's probability and affinity."""
        odds = self.model.odds(comparisons)
        rivals = odds[COMPANION] + odds[NAMESAKE]
        tied = 1.0 if len(self.schema.fields) == 1 else TIED
        return odds[MATCH] / (odds[MATCH] + rivals + 1), odds[MATCH] / (odds[MATCH] + rivals + 1 / tied)

    def score(self, encoded: Sequence[Encoded], pairs: Pairs, label: str | None = None) -> Scores:
        """Score pairs of records, on all cores."""
        scores = Scores(pairs, np.empty(len(pairs)), np.empty(len(pairs)))

        def work(start: int, stop: int) -> None:
            comparisons = compare(self.schema.fields, encoded, *unpack(pairs[start:stop]))
            scores.probability[start:stop], scores.affinity[start:stop] = self.judge(comparisons)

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


def draw_training(
    schema: Schema,
    encoded: Sequence[Encoded],
    size: int,
    candidates: Pairs,
    rules: Rules,
    sides: NDArray[np.uint8],
) -> tuple[Training, Pairs]:
    """Compare a sample of the candidates, the marked pairs and some random ones. Return the sample too."""
    share = min(1.0, TRAINING_PAIRS / max(len(candidates), 1))
    if share < 1:
        # A record's candidates are drawn together, so that they can compete.
        left, right = unpack(candidates)
        owners = np.where(sides[left] == (2 * sides.sum() < size), left, right) if len(sides) else left
        luck = mix((owners if len(sides) else candidates).view(np.uint64), 1)
        candidates = candidates[luck < np.uint64(share * 2.0**64)]
    sample = distinct(np.concatenate([candidates, rules.together, rules.apart]))
    answers = np.isin(sample, rules.together).astype(np.int8) - np.isin(sample, rules.apart)
    # Records are in the order of their hashes, so those a fixed distance apart are a random pair.
    draws = np.arange(min(STRANGERS, size * (size - 1) // 2))
    lefts, rights = draws % max(size, 1), (draws + 1 + draws // max(size, 1)) % max(size, 1)
    if len(sides):
        lefts, rights = lefts[sides[lefts] != sides[rights]], rights[sides[lefts] != sides[rights]]
    pairs = float(sides.sum()) * float(size - sides.sum()) if len(sides) else size * (size - 1) / 2
    return Training(
        compare_many(schema.fields, encoded, *unpack(sample)),
        share,
        compare_many(schema.fields, encoded, lefts, rights),
        size,
        pairs,
        answers,
    ), sample


def attributes_of(schema: Schema) -> list[Attribute]:
    return [attribute for field in schema.fields for attribute in field.attributes]


def fit_matcher(
    schema: Schema,
    training: Training,
    sample: Pairs,
    sides: NDArray[np.uint8],
    settle: Callable[[Floats], Floats] = posteriors,
) -> Matcher:
    """Fit the model that suits the schema."""
    attributes = attributes_of(schema)
    if len(schema.fields) == 1:
        model = fit_sole_field(schema.fields[0], training, sample, sides)
    else:
        model = fit(
            attributes, training, np.array([True, schema.head is not None, schema.head is not None]), settle
        )
    return Matcher(schema, model, importance(schema, model, training.candidates))
