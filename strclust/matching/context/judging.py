"""Score the pairs of a list of texts: first each by itself, and then among the others."""

import numpy as np

from strclust.arrays.pairs import Pairs, united, unpack
from strclust.fields.kinds.text.similarity import (
    PAIRS_AT_ONCE,
    SUREST,
    as_similarity,
    log_odds_of,
    text_trees,
)
from strclust.matching.context.features import Context
from strclust.matching.context.lesson import Lesson
from strclust.matching.context.text_list import TextList
from strclust.matching.records.rules import permitted
from strclust.matching.resolution.clusters import Rules
from strclust.matching.scoring.labels import Labels
from strclust.matching.scoring.prior import Floats, answers_shift, best_cut, centred, probability_of
from strclust.matching.scoring.scores import Scores
from strclust.matching.scoring.training import is_drawn, training_share
from strclust.runtime.threads import each_span

IMAGINED_MATCHES = 20  # sure ones, beside the real ones, so that a short list is cut near a half


class ListJudge:
    """`scores` are those of the candidates that may match. `score` gives those of any other pairs."""

    def __init__(self, listed: TextList, rules: Rules) -> None:
        self._listed, self._rules = listed, rules
        marked = np.concatenate([rules.together, rules.apart])
        same = np.arange(len(marked)) < len(rules.together)
        pairs = united([permitted(rules, listed.neighbours()), np.sort(marked)])
        alone, places = log_odds_of(listed.texts, *unpack(pairs)), np.searchsorted(pairs, marked)
        # A person's answers are part of the context: they show which words tell, and which rows are taken.
        told = alone.copy()
        told[places] = np.where(same, SUREST, -SUREST)
        self._context = Context(listed, pairs, told)

        undecided = self._context.undecided(pairs, told)
        undecided[places] = True
        self._lesson: Lesson | None = None
        if rules.true_ids is not None:
            self._lesson = self._learn(pairs[undecided], alone[undecided])
        log_odds = alone.copy()
        log_odds[undecided] = self._in_context(pairs[undecided], alone[undecided])
        self._shift = answers_shift(log_odds[places], same)
        self._cut = best_cut(
            np.append(probability_of(log_odds[undecided] + self._shift), [1] * IMAGINED_MATCHES)
        )
        rivals = listed.rivals(pairs)
        self.scores = self._scores(pairs[rivals], log_odds[rivals], alone[rivals])

    def _learn(self, pairs: Pairs, alone: Floats) -> Lesson | None:
        drawn = is_drawn(pairs, training_share(len(pairs)))
        pairs, alone = pairs[drawn], alone[drawn]
        labels = Labels.of(self._rules.true_ids, pairs)
        if not labels.weights.any():
            return None
        return Lesson.of(self._context.features(pairs, alone), self._in_context(pairs, alone), labels)

    def _in_context(self, pairs: Pairs, alone: Floats) -> Floats:
        trees = text_trees().within if self._listed.longer is None else text_trees().across

        def correct(start: int, stop: int) -> Floats:
            features = self._context.features(pairs[start:stop], alone[start:stop])
            log_odds = alone[start:stop] + trees.log_odds(features)
            return self._lesson.applied(features, log_odds) if self._lesson else log_odds

        log_odds: Floats = np.concatenate([np.zeros(0), *each_span(correct, len(pairs), PAIRS_AT_ONCE)])
        if self._listed.longer is None:  # Only a rule or a mark keeps equal texts of one list two records.
            log_odds[np.equal(*(self._listed.texts.slots[side] for side in unpack(pairs))).all(axis=1)] = (
                SUREST
            )
        return log_odds

    def _scores(self, pairs: Pairs, log_odds: Floats, alone: Floats) -> Scores:
        probability = centred(probability_of(np.minimum(log_odds + self._shift, SUREST)), self._cut)
        return Scores(pairs, probability / (1 - probability), probability, as_similarity(alone))

    def score(self, pairs: Pairs) -> Scores:
        alone = log_odds_of(self._listed.texts, *unpack(pairs))
        return self._scores(pairs, self._in_context(pairs, alone), alone)
