"""Fit what the trees learned on other lists to this one: how common its matches are, and where to cut."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

UNCERTAIN = 4.0  # only pairs whose log odds are nearer to 0 than this show the prior of the uncertain ones
IMAGINED_PAIRS = 100.0  # at the prior of the training, beside the real ones; fewer lets a short list drift
ANSWER_SD = 0.4  # of the shift that a person's answers make. Little, for they are asked about the exceptions
ANSWER_DEGREES = 10
SHIFTS = np.linspace(-4, 4, 161)
ROUNDS = 30


def probability_of(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


def prior_shift(log_odds: Floats, trained: float) -> float:
    """Return what to add to log odds that were learned where a share `trained` of uncertain pairs matched.

    This is the EM of Saerens, Latinne and Decaestecker (2002).

    >>> prior_shift(np.full(1000, -2.0), 0.3) < 0 < prior_shift(np.full(1000, 2.0), 0.3)
    True
    """
    uncertain, shift = log_odds[np.abs(log_odds) < UNCERTAIN], 0.0
    for _ in range(ROUNDS):
        matches = probability_of(uncertain + shift).sum() + IMAGINED_PAIRS * trained
        prior = matches / (len(uncertain) + IMAGINED_PAIRS)
        shift = float(np.log(prior / (1 - prior) * (1 - trained) / trained))
    return float(np.clip(shift, SHIFTS[0], SHIFTS[-1]))


def answers_shift(log_odds: Floats, same: NDArray[np.bool_]) -> float:
    """Return the likeliest shift of the log odds, given which of these pairs a person marked the `same`."""
    right = probability_of((log_odds + SHIFTS[:, None]) * np.where(same, 1, -1))
    # An answer far on the wrong side is an exception, not a lesson.
    surprise = -np.log(0.05 + right).sum(axis=1)
    # The shift's prior is Student's t, whose long tails let many answers that agree move it far.
    penalty = (ANSWER_DEGREES + 1) / 2 * np.log1p((SHIFTS / ANSWER_SD) ** 2 / ANSWER_DEGREES)
    return float(SHIFTS[np.argmin(surprise + penalty)].round(2))


def best_cut(probability: Floats) -> float:
    """Return the probability from which to join pairs for the greatest expected F1: half of that F1.

    >>> round(best_cut(np.array([0.9, 0.9, 0.45, 0.1])), 2)
    0.42
    """
    ranked = np.sort(probability)[::-1]
    f1 = 2 * ranked.cumsum() / (np.arange(1, len(ranked) + 1) + ranked.sum())
    return float(f1.max(initial=0) / 2)


def centred(probability: Floats, cut: float) -> Floats:
    """Move the `cut` to a half, which is the default threshold, and leave the sure pairs as they are."""
    return np.interp(probability, [0, cut / 2, cut, 1 - cut / 2, 1], [0, cut / 2, 0.5, 1 - cut / 2, 1])
