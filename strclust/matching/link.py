"""Link the rows of two tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.pairs import Pairs, pack
from strclust.fields.field import Comparisons
from strclust.fields.inference.schema import Schema, draw_sample
from strclust.matching.blocking.candidates import find_candidates, plan, weigh_words
from strclust.matching.dedupe import WORTH_KEEPING, ScoredPairs
from strclust.matching.layout import Stacking, link_schema
from strclust.matching.records.collapsing import Records
from strclust.matching.records.preparation import prepare
from strclust.matching.records.rules import permitted, rule_codes
from strclust.matching.resolution.clusters import Rules
from strclust.matching.resolution.competition import MANY_TO_MANY, ONE_TO_ONE, Contest, oriented
from strclust.matching.resolution.linkage import Floats, Nodes
from strclust.matching.scoring.by_similarity import is_short_column
from strclust.matching.scoring.comparison import compare, first_batches
from strclust.matching.scoring.explanation import Explanation, explain
from strclust.matching.scoring.linking import fit_linker
from strclust.matching.scoring.matcher import Matcher
from strclust.matching.scoring.scores import Scores
from strclust.matching.scoring.training import draw_training
from strclust.matching.settings import NO_MARKS, Marks, Settings
from strclust.runtime.jit import while_numba_starts
from strclust.runtime.threads import meanwhile
lazy from strclust.matching.context.columns import judge_column

FAINTEST = 1e-3  # odds below which a pair takes no part in the competition
TIE = 0.02  # how far above a half a pair must be, so that neither of two equal rivals is linked


class Settled(NamedTuple):
    """Pairs of a left and a right record, once their rivals have competed."""

    left: Nodes
    right: Nodes
    probability: Floats
    won: NDArray[np.bool_]  # the pair is linked; a marked one is linked by its mark instead


@dataclass(frozen=True)
class Matches:
    linked: NDArray[np.int64]
    confidence: NDArray[np.float64]
    how: str
    pairs: ScoredPairs
    stacking: Stacking
    matcher: Matcher
    records: Records
    left_rows: int

    def explain(self, left: int, right: int) -> Explanation:
        """Return the evidence on a left and a right row, before any competition."""
        schema, records = self.matcher.schema, self.records
        a, b = records.of_row[[left]], records.of_row[[self.left_rows + right]]
        return explain(schema, self.matcher.model, compare(schema.fields, records.fields, a, b))


def link_probabilities(matcher: Matcher, contest: Contest, scores: Scores, how: str) -> Floats:
    """Return each pair's probability once its rivals have competed. Infinite odds stand for a marked pair."""
    plain = matcher.by_similarity and how == ONE_TO_ONE  # the odds already are the similarity
    plain |= matcher.model.correction is not None  # or have learned what it is worth
    return contest.settle(
        scores.odds if plain else contest.ranked(scores.odds, scores.similarity, how), how, matcher.seconds
    )


def is_link(probability: Floats, threshold: float) -> NDArray[np.bool_]:
    """Say which pairs are linked. Two equal rivals, at a half each, are not."""
    return probability >= threshold + TIE * (abs(threshold - 0.5) < TIE)


def unmarked(candidates: Pairs, rules: Rules) -> Pairs:
    """Return the candidates on which no person has ruled."""
    return candidates[~np.isin(candidates, np.concatenate([rules.together, rules.apart]))]


def link_scores(
    matcher: Matcher,
    records: Records,
    pairs: Pairs,
    rules: Rules,
    settings: Settings,
    compared: Sequence[Comparisons] = (),
) -> Scores:
    """Score the `unmarked` pairs that are worth keeping, and add those marked the same, at infinite odds."""
    scores = matcher.score(records.fields, pairs, 0 if settings.top else FAINTEST, "Comparing", compared)
    sure = np.ones(len(rules.together), np.float32)
    return Scores.joined([scores, Scores(rules.together, np.inf * sure.astype(np.float64), sure, 0 * sure)])


def compete(
    matcher: Matcher, scores: Scores, left: Nodes, right: Nodes, copies: Nodes, how: str, threshold: float
) -> Settled:
    """Let the scored pairs of a `left` and a `right` record compete. Any whole components may be given."""
    probability, won, rivals = scores.probability, np.zeros(len(left), np.bool_), scores.odds >= FAINTEST
    contest, scores = Contest.among(left[rivals], right[rivals], copies), scores.only(rivals)
    probability[rivals] = own = link_probabilities(matcher, contest, scores, how)
    won[rivals] = is_link(own, threshold) & contest.foremost(own, how) & np.isfinite(scores.odds)
    return Settled(left, right, probability, won)


def _link_column(
    schema: Schema, records: Records, rules: Rules, sides: NDArray[np.uint8], settings: Settings
) -> tuple[Matcher, str, Settled]:
    """Link two columns of texts. Their scores already allow for rivals, so `how` only sets a limit."""
    matcher, judge = judge_column(schema, records, rules, sides)
    scores = judge.scores.only(~np.isin(judge.scores.pairs, rules.apart))
    left, right = oriented(scores.pairs, sides)
    marked, contest = np.isin(scores.pairs, rules.together), Contest.among(left, right, records.copies)
    probability = np.where(marked, 1, scores.probability)
    won, slots = is_link(probability, settings.threshold), records.fields[0].slots
    equal = won & (slots[left] == slots[right]).all(axis=1)  # These go before any misspelling.
    won &= contest.foremost(probability + equal + 2 * marked, settings.how or MANY_TO_MANY)
    several = (
        np.bincount(owners[won], records.copies[partners[won]]).max(initial=0) > 1
        for owners, partners in ((right, left), (left, right))
    )
    how = settings.how or "-to-".join("many" if side else "one" for side in several)
    return matcher, how, Settled(left, right, probability, won & ~marked)


def link_records(
    schema: Schema, records: Records, rules: Rules, sides: NDArray[np.uint8], settings: Settings
) -> tuple[Matcher, str, Settled]:
    """Find two whole lists' candidates, fit a matcher to them, score them and let them compete."""
    if is_short_column(schema, len(records)) and settings.how != MANY_TO_MANY:
        return _link_column(schema, records, rules, sides, settings)
    terms = weigh_words(schema.fields, records.fields)
    candidates = find_candidates(terms, plan(schema.fields, records.fields, len(records)), sides)
    del terms
    candidates = permitted(rules, candidates)
    training = draw_training(schema.fields, records, candidates, rules, sides)
    candidates = unmarked(candidates, rules)
    # The model is fitted on one core, so another starts on the comparing.
    fitted, compared = meanwhile(
        lambda: fit_linker(schema, training, settings.how),
        first_batches(schema.fields, records.fields, candidates),
    )
    matcher, how = fitted
    scores = link_scores(matcher, records, candidates, rules, settings, compared)
    del compared
    left, right = oriented(scores.pairs, sides)
    return matcher, how, compete(matcher, scores, left, right, records.copies, how, settings.threshold)


def find_links(
    left: pl.DataFrame, right: pl.DataFrame, settings: Settings, marks: Marks | None = None
) -> Matches:
    """Pair the rows of two tables of text."""
    marks = Marks(marks.left, marks.right + len(left), marks.same) if marks else NO_MARKS
    stacking = while_numba_starts(
        lambda: link_schema(draw_sample(left), draw_sample(right), (len(left), len(right)), settings),
        len(left) + len(right),
    )
    schema, row_sides = stacking.schema, np.arange(len(left) + len(right)) >= len(left)
    within, apart = (
        stacking.rule_columns(left, right, names) for names in (settings.within, settings.distinct)
    )
    codes = rule_codes(within, apart, len(row_sides))
    records, rules = prepare(schema, stacking.stack(left, right), codes, marks, row_sides.astype(np.uint64))
    sides = row_sides[records.rows].view(np.uint8)
    matcher, how, (a, b, probability, linked) = link_records(schema, records, rules, sides, settings)

    rows, edges = records.row_pairs(a[linked], b[linked])
    answered = np.isin(pack(*rows.T), pack(marks.left, marks.right))
    rows = np.concatenate(
        [rows[~answered], np.unique(np.column_stack([marks.left, marks.right])[marks.same], axis=0)]
    )
    confidence = np.concatenate(
        [probability[linked][edges[~answered]], np.ones(len(rows) - (~answered).sum())]
    )
    order, kept = np.argsort(pack(*rows.T)), probability >= (0 if settings.top else WORTH_KEEPING)
    return Matches(
        rows[order] - np.array([0, len(left)], np.int64),
        confidence[order],
        how,
        ScoredPairs(records.rows[a[kept]], records.rows[b[kept]] - len(left), probability[kept]),
        stacking,
        matcher,
        records,
        len(left),
    )
