"""Fit a matcher for two tables, and infer how many partners a row may have."""

import numpy as np
from numpy.typing import NDArray

from strclust.fields.inference.schema import Schema
from strclust.matching.resolution.competition import MANY_TO_MANY, ONE_TO_ONE
from strclust.matching.scoring.explanation import importance
from strclust.matching.scoring.matcher import Matcher, fit_matcher
from strclust.matching.scoring.self_training import self_train
from strclust.matching.scoring.training import Training

# A side holds duplicates once this share of the other's linked rows are the best partner of several of its
# own. Lower finds rarer duplicates, but takes look-alikes for them sooner.
SEVERAL = 0.02
PLAINLY_SEVERAL = 0.1  # the same before self-training, while look-alikes still swell the share
NEARLY_EQUAL = 0.93  # without self-training, the names of a second partner must be this alike


def _how(several: NDArray[np.bool_]) -> str:
    return "-to-".join("many" if side else "one" for side in several)


def fit_linker(schema: Schema, training: Training, how: str | None) -> tuple[Matcher, str]:
    """Fit a matcher for two tables, and infer `how` they link unless it is given."""
    assert training.contest
    contest, matchers = training.contest, {ONE_TO_ONE: fit_matcher(schema, training, ONE_TO_ONE)}

    def fitted(how: str) -> Matcher:
        return matchers.get(how) or matchers.setdefault(how, fit_matcher(schema, training, how))

    scores = fitted(ONE_TO_ONE).judge(training.pairs, training.candidates)
    # A side's duplicates may be spelt too badly to stand as high as most winners, but they show in bulk.
    surplus = contest.surplus(scores.odds, training.rows) / training.seen
    # Competition teaches where rows really have one partner, whatever the user allows.
    plainly = _how(
        np.maximum(contest.uncopied().several(scores.odds) / training.seen, surplus) >= PLAINLY_SEVERAL
    )
    if plainly != MANY_TO_MANY and (taught := self_train(fitted(plainly), training, plainly, surplus)):
        several = np.maximum(contest.several(taught.odds) / training.seen, surplus)
        # Or else both sides hold duplicates, which it took for look-alikes. The untaught model must agree.
        if min(*several, *contest.several(scores.odds) / training.seen) < 2 * SEVERAL:
            weights = importance(schema, taught.model, training.candidates)
            return Matcher(schema, taught.model, weights, taught.seconds), how or _how(several > SEVERAL)
        plainly = MANY_TO_MANY
    if how is None and (plainly != MANY_TO_MANY or len(schema.fields) == 1):
        alike = (scores.similarity >= NEARLY_EQUAL) | ~scores.similarity.any()
        odds = contest.ranked(scores.odds, scores.similarity, ONE_TO_ONE)
        how = _how(contest.several(odds, alike) / training.seen > SEVERAL)
    return fitted(how or plainly), how or plainly
