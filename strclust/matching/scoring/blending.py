"""Blend the model's log odds with the similarity of the names and of the whole records.

The model takes the fields to be independent, so a value in the wrong column costs it twice, and it is too
timid on dirty lists. The blend is bolder, and is used only where the list's own scores show a safe cut: a
valley between a heap of matches and the rest.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strclust.fields.field import MISSING, Comparisons
from strclust.fields.kinds.text.similarity import SUREST

Floats = NDArray[np.float64]

# What logistic regressions on labelled lists give the model's log odds, the names' and the records' cosine.
BY_MODEL, BY_NAME, BY_WORDS = 0.5, 0.3, 6.0
NAME_RANGE = (-6.0, 4.0)  # of the names' log odds; namesakes are equal too, and firms are renamed
GREATEST_LIFT = 4.5  # in log odds. A plain conflict, such as another pack size, costs more and so still holds
CUTS = np.linspace(-4, 1.5, 23)  # where a valley is looked for
CUT_SD = 3.0  # of the normal prior on the cut; a wider one follows a shallow valley further
FEWEST_MATCHES = 50  # fewer make no heap
DEPTH = 1.5  # how many times higher than the valley the heap of matches must be


class Blend(NamedTuple):
    cut: float = 0.0

    def raw(self, log_odds: Floats, comparisons: Comparisons) -> Floats:
        """Return the blend of a table whose first attribute is a name, and whose last is the whole record."""
        name, words = (comparisons.similarity[[0, -1]] - 0.5) * (comparisons.levels[[0, -1]] != MISSING)
        named = np.clip(2 * SUREST * name, *NAME_RANGE)
        return np.asarray(BY_MODEL * log_odds + BY_NAME * named + BY_WORDS * words - self.cut)

    def applied(self, log_odds: Floats, comparisons: Comparisons) -> Floats:
        return np.minimum(self.raw(log_odds, comparisons), log_odds + GREATEST_LIFT)


def valley(log_odds: Floats) -> float | None:
    """Return the score that parts a heap of likely pairs from the rest, if there is such a heap.

    >>> valley(np.repeat([-7.0, -5.0, 1.0], [900, 300, 200])), valley(np.repeat([-3.0, -1.0], [900, 300]))
    (-1.75, None)
    """
    near = np.minimum(log_odds[log_odds > 2 * CUTS[0]], SUREST).round(1)
    scores, counts = np.unique(near, return_counts=True)

    def density(at: Floats) -> Floats:
        return np.asarray(counts @ np.exp(-((scores[:, None] - at) ** 2) / 2) + FEWEST_MATCHES / 10)

    cut = CUTS[np.argmin(np.log(density(CUTS)) + (CUTS / CUT_SD) ** 2 / 2)]
    heights = density(np.linspace(cut, SUREST))
    return float(cut) if heights.max() >= DEPTH * heights[0] else None


def fit_blend(log_odds: Floats, comparisons: Comparisons) -> Blend | None:
    """Return the blend for these candidates, unless their scores show no safe cut."""
    matches = np.count_nonzero(log_odds > 0)
    if matches < FEWEST_MATCHES or (cut := valley(Blend().raw(log_odds, comparisons))) is None:
        return None
    # A heap that the model mostly rejects is one of siblings.
    blend = Blend(cut)
    return blend if np.count_nonzero(blend.applied(log_odds, comparisons) > 0) < 2 * matches else None
