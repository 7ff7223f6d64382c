"""Deduplicate or link a column of texts that is held whole."""

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.pairs import Pairs, pack, unpack
from strclust.fields.inference.schema import Schema
from strclust.matching.blocking.candidates import weigh_words
from strclust.matching.context.judging import ListJudge
from strclust.matching.context.text_list import TextList, longer_side
from strclust.matching.records.collapsing import Records
from strclust.matching.records.true_ids import enforced, verdicts_of
from strclust.matching.resolution.clusters import Cuts, Rules, resolve
from strclust.matching.resolution.confidence import Verdicts, judge_clusters
from strclust.matching.scoring.matcher import Matcher, fit_matcher
from strclust.matching.scoring.scores import Scores
from strclust.matching.scoring.training import draw_training

# Where names have many variants, two far variants meet only through a third, so a cluster's mean probability
# may be as little as this share of the threshold. Elsewhere that would let a short name chain its siblings.
LENIENT = 0.5
MANY_MATCHES, MANY_VARIANTS = (50, 150), (1.2, 1.8)  # from where it starts to where it holds in full


def _leniency(scores: Scores, threshold: float) -> float:
    left, right = unpack(scores.pairs[scores.probability >= threshold])
    ends = np.concatenate([left[left != right], right[left != right]])
    variants = len(ends) / max(len(np.unique(ends)), 1)  # of a text that has any
    degree = np.interp(len(ends) / 2, MANY_MATCHES, (0, 1)) * np.interp(variants, MANY_VARIANTS, (0, 1))
    return float(1 - (1 - LENIENT) * degree)


def judge_column(
    schema: Schema, records: Records, rules: Rules, sides: NDArray[np.uint8] | None = None
) -> tuple[Matcher, ListJudge]:
    """Score a column's candidates. The matcher judges a pair by itself, as a saved index needs."""
    weigh_words(schema.fields, records.fields)
    texts = records.fields[0]
    longer = None if sides is None else longer_side(texts, sides)
    judge = ListJudge(TextList(texts, records.copies, rules.codes, longer), rules)
    likely = judge.scores.pairs[np.maximum(judge.scores.similarity, judge.scores.affinity) > 0.3]
    return fit_matcher(schema, draw_training(schema.fields, records, likely, rules, sides)), judge


def cluster_column(
    schema: Schema, records: Records, rules: Rules, threshold: float, least: float
) -> tuple[Matcher, Pairs, Scores, Verdicts]:
    """Cluster one list. Of its scores, those are returned whose odds are at `least` this."""
    matcher, judge = judge_column(schema, records, rules)
    copied = np.flatnonzero(records.copies > 1)
    alone = matcher.model.cut is not None and judge.scores.similarity > matcher.model.cut
    kept = judge.scores.only((judge.scores.odds >= least) | alone)
    scores = Scores.joined([kept, matcher.score(records.fields, pack(copied, copied))])
    scores = scores.only(np.argsort(scores.pairs))
    scores, rules = (
        scores.only(verdicts_of(rules.true_ids, scores.pairs) == 0),
        enforced(rules, records.copies),
    )
    cuts = Cuts(threshold, threshold * _leniency(scores, threshold), len(records))
    clusters = resolve(len(records), scores, judge.score, cuts, rules)
    verdicts = judge_clusters(clusters, scores, scores.probability >= threshold, rules.together)
    return matcher, judge.scores.pairs, scores, verdicts
