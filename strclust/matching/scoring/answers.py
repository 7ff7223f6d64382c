"""Learn a correction from pairs whose truth is known: those that a person marked, or that true ids decide."""

from dataclasses import replace

import numpy as np

from strclust.matching.scoring.correction import STEPS, Regression
from strclust.matching.scoring.model import Model
from strclust.matching.scoring.prior import probability_of
from strclust.matching.scoring.training import Training

# What the model's own verdict on an open pair is worth, beside an answer. More keeps a few answers from
# changing pairs unlike them, and lets them teach less.
OWN_VERDICT = 0.02
FEWEST_ANSWERS = 15  # fewer may all be exceptions, which say nothing of the other pairs


def taught(model: Model, training: Training) -> Model:
    """Return the model, corrected by the answers."""
    labels, candidates = training.labels, training.candidates
    weights = np.maximum(labels.weights, training.answers != 0)
    if np.count_nonzero(weights) < FEWEST_ANSWERS:
        return model
    regression = Regression(model.log_odds(candidates), candidates, model.no_correction())
    same = training.answers + labels.verdicts > 0
    targets = np.where(weights > 0, same, probability_of(regression.log_odds))
    for _ in range(STEPS):
        regression.step(targets, weights=np.where(weights > 0, weights, OWN_VERDICT * ~labels.weights.any()))
    return replace(model, correction=regression.correction).shifted(labels.shift(regression.log_odds))
