"""A logistic regression that corrects the model's log odds, where pairs with known answers show them wrong.

Fellegi and Sunter's model takes the fields to be independent, and the non-matches to be strangers. The
correction assumes neither, but it needs answers: a person's, or those that a link's competition gives.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy from scipy import sparse

from strclust.fields.field import MISSING, Comparisons

Floats = NDArray[np.float64]

SUREST = 25.0  # log odds beyond which pairs are taken as equally sure
# The standard deviations of the coefficients' normal priors. Wider ones learn sooner, and overfit sooner.
OFFSET_SD, SLOPE_SD, SCALE_SD, INTERCEPT_SD = 0.7, 3.0, 0.25, 3.0
STEPS = 12  # of Newton's method, which fit a regression to fixed targets
LONGEST_STEP = 4.0  # by which one Newton step may move a pair's log odds; a longer one overshoots
SETTLED = 1e-4  # a pair whose p (1 - p) is less adds nothing to the curvature


class Correction(NamedTuple):
    """What is added to a pair's log odds."""

    offsets: Floats  # by attribute and level
    slopes: Floats  # for each unit of an attribute's similarity
    scale: float  # for each unit of the log odds themselves
    intercept: float

    @staticmethod
    def none(attributes: int, levels: int) -> Correction:
        return Correction(np.zeros((attributes, levels)), np.zeros(attributes), 0.0, 0.0)

    def applied(self, log_odds: Floats, comparisons: Comparisons) -> Floats:
        """Return the corrected log odds."""
        corrected = log_odds + self.scale * np.clip(log_odds, -SUREST, SUREST) + self.intercept
        for offsets, slope, levels, similarity in zip(
            self.offsets, self.slopes, comparisons.levels, comparisons.similarity, strict=True
        ):
            corrected += offsets.take(levels) + slope * similarity * (levels != MISSING)
        return corrected


class Regression:
    """Fits a correction to the uncorrected `log_odds` of some pairs, by Newton steps from a `start`."""

    def __init__(self, log_odds: Floats, comparisons: Comparisons, start: Correction) -> None:
        attributes, levels = self._shape = start.offsets.shape
        present = comparisons.levels != MISSING
        values = np.vstack(
            [
                present,
                comparisons.similarity * present,
                np.clip(log_odds, -SUREST, SUREST),
                np.ones(len(log_odds)),
            ]
        ).T
        columns = np.tile(np.arange(values.shape[1]) + attributes * (levels - 1), (len(values), 1))
        columns[:, :attributes] = comparisons.levels.T + np.arange(attributes) * levels
        deviations = np.repeat(
            [OFFSET_SD, SLOPE_SD, SCALE_SD, INTERCEPT_SD], [attributes * levels, attributes, 1, 1]
        )
        filled = values != 0
        self._features = sparse.csr_array(
            (values[filled], columns[filled], np.append(0, filled.sum(axis=1).cumsum())),
            shape=(len(values), len(deviations)),
        )
        self._precisions = deviations**-2.0
        self._start = np.concatenate([start.offsets.ravel(), start.slopes, [start.scale, start.intercept]])
        self._coefficients = self._start.copy()
        self.log_odds: Floats = start.applied(log_odds, comparisons)

    @property
    def correction(self) -> Correction:
        offsets, slopes, (scale, intercept) = np.split(self._coefficients, [int(np.prod(self._shape)), -2])
        return Correction(offsets.reshape(self._shape), slopes, float(scale), float(intercept))

    def step(self, targets: Floats, shift: Floats | float = 0.0, weights: Floats | float = 1.0) -> None:
        """Bring the probabilities, at log odds raised by `shift`, nearer to the `targets`."""
        moved = self._coefficients - self._start
        step = newton_step(self._features, self.log_odds + shift, targets, weights, self._precisions, moved)
        self._coefficients = self._coefficients + step
        self.log_odds = self.log_odds + self._features @ step


def newton_step(
    features: Any,
    log_odds: Floats,
    targets: NDArray[Any],
    weights: Floats | float,
    precisions: Floats,
    moved: Floats,
) -> Floats:
    """Return the next step of a logistic regression's coefficients, which have `moved` from their priors.

    The matrix of `features` may be dense or sparse.
    """
    probability = 1 / (1 + np.exp(-np.clip(log_odds, -SUREST, SUREST)))
    variance = weights * probability * (1 - probability)
    unsettled = np.flatnonzero(variance > SETTLED * weights)
    own = features[unsettled]
    curvature = own.T @ (own * variance[unsettled, None]) + np.diag(precisions)
    step = np.linalg.solve(curvature, features.T @ (weights * (targets - probability)) - precisions * moved)
    return np.asarray(step / max(1.0, np.abs(features @ step).max(initial=0) / LONGEST_STEP))
