"""Learn a link's correction from the competition for partners, with no labels.

Where most rows have one partner, a kind of pair that often loses to a better one is a kind of look-alike, and
a kind that never meets a rival is a kind of match. So EM alternates between letting the pairs compete and
fitting the correction to who won.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strclust.matching.records.whole_record import WholeRecord
from strclust.matching.resolution.competition import GREATEST_ODDS, MANY_TO_MANY, Contest, Sides
from strclust.matching.scoring.correction import SUREST, Floats, Regression
from strclust.matching.scoring.matcher import Matcher
from strclust.matching.scoring.model import COMPANION, MATCH, NAMESAKE, Model
from strclust.matching.scoring.training import Training

ROUNDS, FIRST_STEPS = 12, 6  # of EM, and the Newton steps that fit its first targets
FEWEST_LINKS = 20  # fewer teach nothing that the priors do not know better
MOST_TAKEN = 0.9  # of a table's rows, at most, are thought to have a partner
HOPELESS = -7.0  # log odds under which a pair is left out, unless it is a row's nearest
# Only a strong second partner is seen for what it is, so there are thought to be this many times as many,
# and never quite none.
UNSEEN, FEWEST_SECONDS = 3.0, 0.005


class SelfTrained(NamedTuple):
    model: Model
    seconds: Sides  # as for `Contest.settle`
    odds: Floats  # of the training pairs, before they compete


def _rivalry(
    contest: Contest, odds: Floats, won: Floats, rows: Floats, seen: Floats, surplus: Floats
) -> tuple[Sides, float]:
    """Return each side's odds ratio for a second partner, and the log of what rivals leave of a pair's odds.

    The contest is among so many `rows` of each side, and a row has `seen` this share of its partners there.
    """
    partnered = [np.minimum(np.bincount(owners, won), 1).sum() for owners in (contest.right, contest.left)]
    taken = np.clip(partnered / rows[::-1] / seen, 1e-3, MOST_TAKEN)
    several = np.minimum(UNSEEN * np.maximum(contest.several(odds) / seen, surplus) + FEWEST_SECONDS, taken)
    seconds = several / (1 - several) * (1 - taken) / taken
    return (float(seconds[0]), float(seconds[1])), float(np.log(1 - taken + seconds * taken).sum())


def _unrivalled(training: Training, similarity: Floats) -> tuple[NDArray[np.int64], float]:
    """Return the pairs that stand too far above their rivals for chance, and how many matches that proves.

    If look-alikes alone gave a share f of the rows one candidate above some similarity, they would give
    f² / 2 of them two. Far fewer second candidates show that the first are matches.
    """
    assert training.contest
    ranks = training.contest.ranks(similarity)
    shorter = training.shorter
    firsts = np.flatnonzero(ranks[shorter] == 0)
    firsts = firsts[np.argsort(-similarity[firsts], kind="stable")]
    ones = np.arange(1, len(firsts) + 1)
    # Three more seconds than were seen is the 95% bound on a count of none.
    twos = 3 + np.searchsorted(np.sort(-similarity[ranks[shorter] == 1]), -similarity[firsts], "right")
    proven = np.append(0, ones - 2 * training.rows[shorter] * twos / ones)
    firsts = firsts[: proven.argmax()]
    return firsts[ranks[1 - shorter][firsts] == 0], float(proven.max())


def _first_targets(matcher: Matcher, training: Training, how: str) -> Floats:
    """Return each pair's probability by the model, unless it has missed most of the matches."""
    assert training.contest
    scores = matcher.judge(training.pairs, training.candidates)
    targets = training.contest.settle(training.contest.ranked(scores.odds, scores.similarity, how), how)
    if any(isinstance(field, WholeRecord) for field in matcher.schema.fields[-1:]):
        pairs, proven = _unrivalled(training, training.candidates.similarity[-1].astype(np.float64))
        if proven > targets.sum() + FEWEST_LINKS:
            odds = matcher.model.odds(training.candidates)[:, pairs]
            # Spouses, too, pair off one to one.
            targets[pairs[odds[COMPANION] < 1 + odds[MATCH] + odds[NAMESAKE]]] = 1
    return targets


def self_train(matcher: Matcher, training: Training, how: str, surplus: Floats) -> SelfTrained | None:
    """Correct a matcher fitted for `how` the tables seem to link, unless there is too little to learn."""
    assert training.contest
    model, rows = matcher.model, training.rows
    if matcher.by_similarity or (targets := _first_targets(matcher, training, how)).sum() < FEWEST_LINKS:
        return None
    log_odds = model.log_odds(training.candidates)
    nearest = training.contest.ranks(training.candidates.similarity[-1]).min(axis=0) == 0
    kept = (log_odds > HOPELESS) | nearest | (targets > 0.5) | (training.answers != 0)
    contest, answers, targets = training.contest.only(kept).uncopied(), training.answers[kept], targets[kept]
    regression = Regression(log_odds[kept], training.candidates.only(kept), model.no_correction())
    _, left_over = _rivalry(contest, np.exp(log_odds[kept]), targets, rows, np.ones(2), surplus)
    for _ in range(FIRST_STEPS):
        regression.step(targets, left_over)
    for _ in range(ROUNDS):
        odds = np.exp(np.minimum(regression.log_odds, SUREST))
        odds[answers != 0] = GREATEST_ODDS * (answers[answers != 0] > 0)
        seconds, left_over = _rivalry(contest, odds, targets, rows, np.ones(2), surplus)
        targets = contest.settle(odds, MANY_TO_MANY, seconds)
        # A pair as strong as most winners loses only to a duplicate, which says nothing against its kind.
        if (targets > 0.5).any():
            strong = odds >= np.median(odds[targets > 0.5])
            targets[strong] = odds[strong] / (1 + odds[strong])
        regression.step(targets, left_over)
    # In the whole of the two tables a pair meets more rivals than in the sample.
    seconds, left_in_all = _rivalry(contest, odds, targets, rows, training.seen, surplus)
    model = replace(model, correction=regression.correction).shifted(left_over - left_in_all)
    return SelfTrained(model, seconds, np.exp(model.log_odds(training.candidates)))
