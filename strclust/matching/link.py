"""Link the rows of two tables."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.fields.interning import mix
from strclust.fields.schema import Column, Schema, draw_sample
from strclust.matching.candidates import find_candidates, pack, plan, weigh_words
from strclust.matching.comparison import compare
from strclust.matching.competition import ONE_TO_ONE, Contest, oriented
from strclust.matching.dedupe import WORTH_KEEPING, ScoredPairs
from strclust.matching.explanation import Explanation, explain
from strclust.matching.layout import link_schema
from strclust.matching.matcher import Matcher, fit_matcher
from strclust.matching.records import Records, collapse, encode
from strclust.matching.rules import allowed, distinguished, record_rules, rule_codes
from strclust.matching.settings import NO_MARKS, Marks, Settings
from strclust.matching.training import Training, draw_training

FAINTEST = 1e-3  # odds below which a pair takes no part in the competition
TIE = 0.02


@dataclass(frozen=True)
class Links:
    linked: NDArray[np.int64]
    confidence: NDArray[np.float64]
    how: str
    pairs: ScoredPairs
    left_columns: tuple[Column, ...]
    right_columns: tuple[Column, ...]
    matcher: Matcher
    records: Records
    left_rows: int

    def explain(self, left: int, right: int) -> Explanation:
        """Return the evidence on a left and a right row, before any competition."""
        schema, records = self.matcher.schema, self.records
        a, b = records.of_row[[left]], records.of_row[[self.left_rows + right]]
        return explain(schema, self.matcher.model, compare(schema.fields, records.fields, a, b))


def find_links(
    left: pl.DataFrame, right: pl.DataFrame, settings: Settings, marks: Marks | None = None
) -> Links:
    """Pair the rows of two tables of text."""
    marks = Marks(marks.left, marks.right + len(left), marks.same) if marks else NO_MARKS
    stacking = link_schema(draw_sample(left), draw_sample(right), (len(left), len(right)), settings)
    schema, cells = stacking.schema, stacking.stack(left, right)
    encoded, digests = encode(schema.fields, cells)
    row_sides = np.arange(len(cells)) >= len(left)
    within, apart = (
        [pl.concat([left[name], right[name]]) for name in names]
        for names in (settings.within, settings.distinct)
    )
    codes = rule_codes(within, apart, len(cells))
    records = collapse(encoded, distinguished(mix(digests, row_sides.astype(np.uint64)), codes, marks))
    sides = row_sides[records.rows].view(np.uint8)
    rules = record_rules(records, codes, marks)
    clues = weigh_words(schema.fields, records.fields)
    candidates = find_candidates(clues, plan(schema.fields, records.fields, len(records)), sides)
    matcher, how = fit_linker(
        schema, draw_training(schema.fields, records, candidates, rules, sides), settings.how
    )
    candidates = candidates[allowed(rules.codes, candidates) & ~np.isin(candidates, rules.apart)]
    candidates = np.setdiff1d(candidates, rules.together, assume_unique=True)
    scores = matcher.score(records.fields, candidates, FAINTEST, "Comparing")
    a, b = oriented(np.concatenate([scores.pairs, rules.together]), sides)
    odds = np.concatenate([scores.odds, np.full(len(rules.together), np.inf)])
    likeness = np.concatenate([scores.likeness, np.zeros(len(rules.together))])
    contest = Contest.among(a, b, records.copies)
    probability = contest.settle(
        odds if matcher.by_likeness and how == ONE_TO_ONE else contest.ranked(odds, likeness), how
    )

    # A tie at the threshold is no link.
    linked = (probability >= settings.threshold + TIE * (settings.threshold <= 0.5)) & np.isfinite(odds)
    rows, edges = records.row_pairs(a[linked], b[linked])
    answered = np.isin(pack(*rows.T), pack(marks.left, marks.right))
    rows = np.concatenate(
        [rows[~answered], np.unique(np.column_stack([marks.left, marks.right])[marks.same], axis=0)]
    )
    confidence = np.concatenate(
        [probability[linked][edges[~answered]], np.ones(len(rows) - (~answered).sum())]
    )
    order, kept = np.argsort(pack(*rows.T)), probability > WORTH_KEEPING
    return Links(
        rows[order] - [0, len(left)],
        confidence[order],
        how,
        ScoredPairs(records.rows[a[kept]], records.rows[b[kept]] - len(left), probability[kept]),
        stacking.left_columns,
        stacking.right_columns,
        matcher,
        records,
        len(left),
    )


def fit_linker(schema: Schema, training: Training, how: str | None) -> tuple[Matcher, str]:
    """Fit a matcher for two tables, and infer `how` they link unless it is given."""
    matcher = fit_matcher(schema, training, how or ONE_TO_ONE)
    if how is None:
        assert training.contest
        how = training.contest.infer_how(matcher.judge(training.pairs, training.candidates))
        matcher = matcher if how == ONE_TO_ONE else fit_matcher(schema, training, how)
    return matcher, how
