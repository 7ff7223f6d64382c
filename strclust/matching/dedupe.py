"""Find the duplicates in one table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.labels import number_clusters
from strclust.arrays.pairs import Pairs, pack, unpack
from strclust.fields.field import Encoded
from strclust.fields.inference.schema import Schema, draw_sample
from strclust.matching.blocking.candidates import find_candidates, plan, weigh_words
from strclust.matching.layout import table_schema
from strclust.matching.records.collapsing import Records
from strclust.matching.records.preparation import prepare
from strclust.matching.records.rules import permitted, table_codes
from strclust.matching.records.true_ids import enforced, undecided
from strclust.matching.resolution.aliases import united_by_aliases
from strclust.matching.resolution.clusters import Cuts, Rules, resolve
from strclust.matching.resolution.confidence import Verdicts, judge_clusters
from strclust.matching.resolution.households import choose_homes, find_homes, street_address
from strclust.matching.scoring.by_similarity import is_short_column
from strclust.matching.scoring.comparison import compare
from strclust.matching.scoring.explanation import Explanation, explain
from strclust.matching.scoring.matcher import Matcher, fit_matcher
from strclust.matching.scoring.scores import Scores
from strclust.matching.scoring.training import draw_training
from strclust.matching.settings import NO_MARKS, Marks, Settings
lazy from strclust.matching.context.columns import cluster_column

NO_SIDES = np.zeros(0, np.uint8)
WORTH_KEEPING = 0.01  # the probability above which a scored pair is handed to the caller


class ScoredPairs(NamedTuple):
    """Pairs of rows; one row stands for its exact copies."""

    left: NDArray[np.int64]
    right: NDArray[np.int64]
    probability: NDArray[np.float64]


@dataclass(frozen=True)
class Clusters:
    labels: NDArray[np.int64]
    confidence: NDArray[np.float64]
    households: NDArray[np.int64] | None
    pairs: ScoredPairs
    matcher: Matcher
    records: Records

    def explain(self, a: int, b: int) -> Explanation:
        """Return the evidence on two rows."""
        schema, records = self.matcher.schema, self.records
        ends = records.of_row[[a]], records.of_row[[b]]
        alone = explain(schema, self.matcher.model, compare(schema.fields, records.fields, *ends))
        if not is_short_column(schema, len(records)):
            return alone
        scored = pack(records.of_row[self.pairs.left], records.of_row[self.pairs.right]) == pack(*ends)
        return alone.in_context(float(self.pairs.probability[scored][0])) if scored.any() else alone


def _candidates(schema: Schema, records: Records, rules: Rules) -> Pairs:
    """Return the pairs to compare. A record with copies meets itself, to see whether they may be joined."""
    terms = weigh_words(schema.fields, records.fields)
    copied = np.flatnonzero(records.copies > 1)
    found = find_candidates(
        terms, plan(schema.fields, records.fields, len(records)), NO_SIDES, pack(copied, copied)
    )
    return permitted(rules, found)


def cluster_records(
    matcher: Matcher, encoded: Sequence[Encoded], scores: Scores, threshold: float, rules: Rules, total: int
) -> Verdicts:
    """Cluster records, which may be any whole components of a list of `total`, from their sorted scores."""
    cuts = Cuts(threshold, threshold, total)
    clusters = resolve(rules.codes.shape[1], scores, partial(matcher.score, encoded), cuts, rules)
    if head := matcher.schema.head:
        strong = scores.only(scores.probability >= threshold)
        clusters = united_by_aliases(clusters, head, encoded[0], strong, rules)
    return judge_clusters(
        clusters,
        matcher.unguarded(encoded, scores, threshold),
        scores.probability >= threshold,
        rules.together,
    )


def least_odds(threshold: float) -> float:
    """Return the odds from which a scored pair is kept."""
    return min(WORTH_KEEPING, threshold / 2)


def match_records(
    schema: Schema, records: Records, rules: Rules, threshold: float
) -> tuple[Matcher, Pairs, Scores, Verdicts]:
    """Find a whole list's candidates, fit a matcher to them, score them and cluster the records."""
    if is_short_column(schema, len(records)):
        return cluster_column(schema, records, rules, threshold, least_odds(threshold))
    candidates = _candidates(schema, records, rules)
    training = draw_training(schema.fields, records, candidates, rules)
    matcher, pairs = fit_matcher(schema, training), undecided(rules, candidates)
    scores = matcher.score(
        records.fields, pairs, least_odds(threshold), "Comparing", training.batches_of(pairs)
    )
    rules = enforced(rules, records.copies)
    verdicts = cluster_records(matcher, records.fields, scores, threshold, rules, len(records))
    return matcher, candidates, scores, verdicts


def find_duplicates(
    cells: pl.DataFrame, settings: Settings, marks: Marks | None = None, schema: Schema | None = None
) -> Clusters:
    """Cluster the rows of a table of text. A caller who has its `schema` already may give it."""
    schema = schema or table_schema(draw_sample(cells), len(cells), settings)
    if settings.households and len(cells):
        street_address(schema)
    codes, known = table_codes(cells, settings), settings.known is not None
    records, rules = prepare(schema, cells, codes, marks or NO_MARKS, known=known)
    matcher, candidates, scores, verdicts = match_records(schema, records, rules, settings.threshold)

    alone = len(records) + np.arange(len(cells))
    labels = number_clusters(
        np.where(verdicts.lone[records.of_row], alone, verdicts.clusters[records.of_row])
    )
    households = None
    if settings.households:
        homes = find_homes(matcher, records.fields, candidates)[records.of_row] if len(cells) else labels
        households = number_clusters(choose_homes(labels, np.where(homes < 0, alone, homes)))
    scores = scores.only(np.not_equal(*unpack(scores.pairs)))
    left, right = unpack(scores.pairs)
    pairs = ScoredPairs(records.rows[left], records.rows[right], scores.probability)
    return Clusters(labels, verdicts.confidence[records.of_row], households, pairs, matcher, records)
