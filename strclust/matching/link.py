"""Link the rows of two tables."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.fields.interning import mix
from strclust.fields.schema import Column, draw_sample
from strclust.matching.candidates import find_candidates, plan, unpack, distinct
from strclust.matching.comparison import compare
from strclust.matching.competition import compete, infer_how
from strclust.matching.dedupe import WORTH_KEEPING, ScoredPairs
from strclust.matching.explanation import Explanation, explain
from strclust.matching.layout import link_schema
from strclust.matching.matcher import Matcher, draw_training, fit_matcher, weigh_words
from strclust.matching.records import Records, collapse, encode
from strclust.matching.rules import allowed, distinguished, record_rules, rule_codes
from strclust.matching.settings import NO_MARKS, Marks, Settings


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
    clues = weigh_words(schema, records.fields)
    candidates = find_candidates(clues, plan(schema.fields, records.fields, len(records)), sides)
    matcher = fit_matcher(
        schema, *draw_training(schema, records.fields, len(records), candidates, rules, sides), sides
    )
    scores = matcher.score(records.fields, candidates[allowed(rules.codes, candidates)], "Comparing")
    scores = scores.only(scores.probability > 1e-4)
    a, b = unpack(scores.pairs)
    a, b = np.where(sides[a], b, a), np.where(sides[a], a, b)
    how = settings.how or infer_how(a, b, scores.probability, records.copies[a], records.copies[b])
    probability = compete(a, b, scores.probability / (1 + 1e-12 - scores.probability), how)
    linked = probability >= settings.threshold
    rows = np.column_stack([records.rows[a], records.rows[b] - len(left)])
    kept = probability > WORTH_KEEPING
    return Links(
        rows[linked],
        probability[linked],
        how,
        ScoredPairs(*rows[kept].T, probability[kept]),
        stacking.left_columns,
        stacking.right_columns,
        matcher,
        records,
        len(left),
    )
