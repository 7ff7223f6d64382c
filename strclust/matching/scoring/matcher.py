"""A fitted matcher: all that is needed to score any pair of records, and of a bounded size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from strclust.arrays.pairs import Pairs, unpack
from strclust.fields.field import LOOSE, Comparisons, Encoded
from strclust.fields.inference.schema import RecognisedColumn, Schema
from strclust.fields.kinds.text.field import Text
from strclust.matching.records.whole_record import WholeRecord, typed_fields
from strclust.matching.resolution.competition import MANY_TO_MANY, Sides
from strclust.matching.scoring.answers import taught
from strclust.matching.scoring.blending import fit_blend
from strclust.matching.scoring.by_similarity import estimate_cut, fit_sole_text
from strclust.matching.scoring.comparison import BATCH, compare
from strclust.matching.scoring.explanation import importance
from strclust.matching.scoring.fitting import OF_OTHERS, OF_PEOPLE, WITHOUT_NAMESAKES, WITHOUT_RIVALS, fit
from strclust.matching.scoring.lone_values import ODDS_OF_EQUALS, fit_lone_value
from strclust.matching.scoring.model import CLASSES, COMPANION, MATCH, NAMESAKE, Floats, Model
from strclust.matching.scoring.scores import Scores
from strclust.matching.scoring.training import Training
from strclust.runtime.threads import each_span

# How much likelier a match is between two records that both match a third. More lets a sparse record
# into its cluster sooner, and chains look-alikes sooner.
TIED = 50.0
UNGUARDED = 0.15  # of the namesakes that the model allows for, the share that are thought to be real


@dataclass(frozen=True)
class Matcher:
    schema: Schema
    model: Model
    importance: Mapping[str, float]  # mean bits of evidence that each field gave the likely matches
    seconds: Sides = (1.0, 1.0)  # in a link, by what the odds fall if another row of the side has the partner

    @property
    def columns(self) -> tuple[RecognisedColumn, ...]:
        return self.schema.columns

    @property
    def by_similarity(self) -> bool:
        """Whether the similarity of one text is all that it goes by."""
        return self.model.cut is not None and len(self.schema.fields) == 1

    def judge(self, pairs: Pairs, comparisons: Comparisons) -> Scores:
        """Score pairs that have been compared."""
        odds, similarity = self.model.odds(comparisons), comparisons.similarity[:1].sum(axis=0)
        if len(self.schema.fields) == 1:  # A value matches its own copies, even if it is half a name.
            copies = np.equal(*unpack(pairs)) & comparisons.levels.any(axis=0)
            odds[MATCH, copies] = np.maximum(odds[MATCH, copies], ODDS_OF_EQUALS)
        rivals = odds[COMPANION] + odds[NAMESAKE]
        tied = TIED if len(self.schema.fields) > 1 and self.model.cut is None else 1.0
        affinity = odds[MATCH] / (odds[MATCH] + rivals + 1 / tied)
        return Scores(pairs, odds[MATCH] / (rivals + 1), affinity, similarity)

    def score(
        self,
        encoded: Sequence[Encoded],
        pairs: Pairs,
        least: float = 0.0,
        label: str | None = None,
        compared: Sequence[Comparisons] = (),
    ) -> Scores:
        """Score pairs of records on all cores, and keep those whose odds are at `least` this.

        Their `first_batches` may have been `compared` already.
        """

        def work(start: int, stop: int) -> Scores:
            batch, number = pairs[start:stop], start // BATCH
            made = (
                compared[number]
                if number < len(compared)
                else compare(self.schema.fields, encoded, *unpack(batch))
            )
            scores = self.judge(batch, made)
            return scores.only(scores.odds >= least)

        return Scores.joined(each_span(work, len(pairs), BATCH, label))

    def unguarded(self, encoded: Sequence[Encoded], scores: Scores, threshold: float) -> Scores:
        """Return the scores under a lower prior on namesakes.

        People who share only a rare name are left apart, but their confidence should admit the risk.
        """
        if not (self.schema.head and self.schema.head.of_people):
            return scores
        priors = self.model.tables.priors * np.where(np.array(CLASSES) == NAMESAKE, UNGUARDED, 1)
        bolder = replace(self, model=replace(self.model, tables=self.model.tables._replace(priors=priors)))
        odds, near = scores.odds.copy(), (scores.odds > 0.1) & (scores.probability < threshold)
        odds[near] = bolder.score(encoded, scores.pairs[near]).odds
        return scores._replace(odds=odds)


def _prior_partners(schema: Schema) -> Floats:
    if any(field.of_people for field in schema.fields):
        return OF_PEOPLE if schema.head else WITHOUT_NAMESAKES
    return OF_OTHERS if schema.head else WITHOUT_RIVALS


def _fit_model(schema: Schema, training: Training, how: str) -> Model:
    if len(schema.fields) == 1:
        (field,) = schema.fields
        return (
            fit_sole_text(field, training)
            if isinstance(field, Text)
            else fit_lone_value(field, training, how)
        )
    attributes = [attribute for field in schema.fields for attribute in field.attributes]
    further = [attribute for field in typed_fields(schema) for attribute in field.attributes][1:]
    if not (isinstance(schema.head, Text) and all(attribute.descriptive for attribute in further)):
        return fit(attributes, training, _prior_partners(schema), how)
    # Things with only a name and a description, such as products, are alike to their siblings in everything.
    if training.contest:  # Competition tells siblings apart, so the data may be trusted.
        return fit([replace(attributes[0], firmness=LOOSE), *attributes[1:]], training, WITHOUT_RIVALS, how)
    return replace(fit(attributes, training, OF_OTHERS), cut=estimate_cut(training))


def fit_matcher(schema: Schema, training: Training, how: str = MANY_TO_MANY) -> Matcher:
    """Fit the model that suits the schema. `how` says how many partners a row may have."""
    model = _fit_model(schema, training, how)
    if how == MANY_TO_MANY and isinstance(schema.head, Text) and isinstance(schema.fields[-1], WholeRecord):
        model = replace(model, blend=fit_blend(model.log_odds(training.candidates), training.candidates))
    if len(schema.fields) > 1 and how == MANY_TO_MANY:
        model = taught(model, training)
    return Matcher(schema, model, importance(schema, model, training.candidates))
