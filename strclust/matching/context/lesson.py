"""What true ids teach about a list of texts: a ridge regression that corrects the trees' log odds."""

from typing import NamedTuple

import numpy as np

from strclust.arrays.trees import Features
from strclust.matching.scoring.correction import STEPS, newton_step
from strclust.matching.scoring.labels import Labels
from strclust.matching.scoring.prior import Floats

# The standard deviations of the coefficients' normal priors. Wider ones learn sooner, and overfit sooner.
FEATURE_SD, SCALE_SD, INTERCEPT_SD = 0.15, 0.15, 1.0
FARTHEST = 4.0  # standard deviations; a feature beyond is taken to lie there


class Lesson(NamedTuple):
    means: Floats
    deviations: Floats
    coefficients: Floats  # of the standardised features, the log odds and 1

    def _inputs(self, features: Features, log_odds: Floats) -> Floats:
        standard = np.clip((_matrix(features) - self.means) / self.deviations, -FARTHEST, FARTHEST)
        return np.column_stack([standard, log_odds, np.ones(len(log_odds))])

    def applied(self, features: Features, log_odds: Floats) -> Floats:
        # Not a matrix product, whose last digits depend on the size of the batch.
        return np.asarray(log_odds + (self._inputs(features, log_odds) * self.coefficients).sum(axis=1))

    @staticmethod
    def of(features: Features, log_odds: Floats, labels: Labels) -> Lesson:
        matrix = _matrix(features)
        spread = np.where(matrix.std(axis=0) > 1e-6, matrix.std(axis=0), np.inf)
        lesson = Lesson(matrix.mean(axis=0), spread, np.zeros(len(features) + 2))
        inputs, coefficients = lesson._inputs(features, log_odds), lesson.coefficients
        precisions = np.array([FEATURE_SD] * len(features) + [SCALE_SD, INTERCEPT_SD]) ** -2.0
        for _ in range(STEPS):
            now = log_odds + inputs @ coefficients
            coefficients += newton_step(
                inputs, now, labels.verdicts > 0, labels.weights, precisions, coefficients
            )
        coefficients[-1] += labels.shift(log_odds + inputs @ coefficients)
        return lesson


def _matrix(features: Features) -> Floats:
    return np.nan_to_num(np.column_stack(list(features.values())).astype(np.float64), posinf=0, neginf=0)
