"""The learned similarity of two texts. `python -m training.texts` makes the trees."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.hashing import Ids
from strclust.arrays.trees import Trees
from strclust.fields.field import Encoded
from strclust.fields.kinds.text.alignment import align
from strclust.fields.kinds.text.features import pair_features
from strclust.fields.tokens.vocabulary import Vocabulary
from strclust.runtime.threads import each_span

TREES_FILE = files("strclust.fields") / "data" / "text_trees.npz"
SUREST = 10.0  # the log odds of a similarity of 1. That of 0 has their negative, and that of a half, none
PAIRS_AT_ONCE = 1 << 12  # whose features stay in the processor's cache


class TextTrees(NamedTuple):
    pair: Trees  # judge two texts by themselves
    within: Trees  # correct that by the rest of their list
    across: Trees  # or of their two lists


@cache
def _shipped() -> TextTrees:
    with TREES_FILE.open("rb") as file, np.load(file) as arrays:
        return TextTrees(
            *(Trees(*(arrays[f"{name}.{part}"] for part in Trees._fields)) for name in TextTrees._fields)
        )


def text_trees() -> TextTrees:
    return _shipped()  # The training puts others in their place, to score the sets that it holds aside.


def as_similarity(log_odds: NDArray[np.float64]) -> NDArray[np.float32]:
    """Put log odds on a scale from 0 to 1, where a probability would crowd at both ends."""
    return np.clip(0.5 + log_odds / (2 * SUREST), 0, 1).astype(np.float32)


def pair_log_odds(left: Ids, right: Ids, vocabulary: Vocabulary) -> NDArray[np.float64]:
    """Return the log odds that two texts name one thing, from their slots and their words' weights."""
    return text_trees().pair.log_odds(pair_features(align(left, right, vocabulary)))


def log_odds_of(texts: Encoded, left: NDArray[np.integer], right: NDArray[np.integer]) -> NDArray[np.float64]:
    """Return `pair_log_odds` for any number of pairs of a list's texts, on all cores."""

    def judge(start: int, stop: int) -> NDArray[np.float64]:
        return pair_log_odds(texts.slots[left[start:stop]], texts.slots[right[start:stop]], texts.vocabulary)

    return np.concatenate([np.zeros(0), *each_span(judge, len(left), PAIRS_AT_ONCE)])
