"""Find the duplicates in one table."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.evaluation.labels import number_clusters
from strclust.fields.schema import draw_sample
from strclust.matching.candidates import distinct, find_candidates, pack, plan, unpack, weigh_words
from strclust.matching.comparison import compare
from strclust.matching.confidence import record_confidence
from strclust.matching.explanation import Explanation, explain
from strclust.matching.households import address_row, choose_homes, find_homes
from strclust.matching.layout import table_schema
from strclust.matching.matcher import Matcher, fit_matcher
from strclust.matching.records import Records, collapse, encode
from strclust.matching.resolution import Cuts, resolve
from strclust.matching.rules import allowed, distinguished, record_rules, rule_codes
from strclust.matching.settings import NO_MARKS, Marks, Settings
from strclust.matching.training import draw_training

NO_SIDES = np.zeros(0, np.uint8)
WORTH_KEEPING = 0.01  # the probability above which a scored pair is handed to the caller


class ScoredPairs(NamedTuple):
    """Pairs of rows; one row stands for its exact copies."""

    left: NDArray[np.int64]
    right: NDArray[np.int64]
    probability: NDArray[np.float64]


@dataclass(frozen=True)
class Duplicates:
    labels: NDArray[np.int64]
    confidence: NDArray[np.float64]
    households: NDArray[np.int64] | None
    pairs: ScoredPairs
    matcher: Matcher
    records: Records

    def explain(self, a: int, b: int) -> Explanation:
        """Return the evidence on two rows."""
        schema, records = self.matcher.schema, self.records
        return explain(
            schema,
            self.matcher.model,
            compare(schema.fields, records.fields, records.of_row[[a]], records.of_row[[b]]),
        )


def find_duplicates(cells: pl.DataFrame, settings: Settings, marks: Marks | None = None) -> Duplicates:
    """Cluster the rows of a table of text."""
    marks = marks or NO_MARKS
    schema = table_schema(draw_sample(cells), len(cells), settings)
    if settings.households and len(cells):
        address_row(schema)
    encoded, digests = encode(schema.fields, cells)
    codes = rule_codes(
        [cells[name] for name in settings.within], [cells[name] for name in settings.distinct], len(cells)
    )
    records = collapse(encoded, distinguished(digests, codes, marks))
    del encoded
    rules = record_rules(records, codes, marks)
    clues = weigh_words(schema.fields, records.fields)
    candidates = find_candidates(clues, plan(schema.fields, records.fields, len(records)), NO_SIDES)
    del clues
    copied = np.flatnonzero(records.copies > 1)
    candidates = distinct(np.concatenate([candidates, pack(copied, copied)]))
    matcher = fit_matcher(schema, draw_training(schema.fields, records, candidates, rules))
    least = min(WORTH_KEEPING, settings.threshold / 2)
    scores = matcher.score(records.fields, candidates[allowed(rules.codes, candidates)], least, "Comparing")
    cuts = Cuts(settings.threshold, matcher.affinity_cut(settings.threshold), len(records))
    clusters = resolve(len(records), scores, partial(matcher.score, records.fields), cuts, rules)

    left, right = unpack(scores.pairs)
    belongs, unrivalled = record_confidence(clusters, scores)
    sizes = np.bincount(clusters, minlength=len(records))
    itself = np.zeros(len(records))
    itself[left[left == right]] = scores.probability[left == right]
    scattered = (sizes[clusters] == 1) & (itself < settings.threshold)
    scattered[unpack(rules.together)[0]] = False
    confidence = np.where(scattered, np.minimum(unrivalled, 1 - itself), belongs)
    confidence[np.concatenate(unpack(rules.together))] = 1
    rows = np.where(scattered[records.of_row], len(records) + np.arange(len(cells)), clusters[records.of_row])
    labels = number_clusters(rows)
    households = None
    if settings.households:
        homes = find_homes(matcher, records.fields, candidates)[records.of_row] if len(cells) else rows
        households = number_clusters(choose_homes(labels, homes))
    kept = left != right
    pairs = ScoredPairs(records.rows[left[kept]], records.rows[right[kept]], scores.probability[kept])
    return Duplicates(labels, confidence[records.of_row], households, pairs, matcher, records)
