"""What a list does with each of its words: a word that its variants often drop tells little."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.hashing import Hashes, mix
from strclust.arrays.pairs import Pairs, unpack
from strclust.arrays.trees import Features
from strclust.fields.kinds.text.alignment import AlignedText, Flags, WordAlignment, total
from strclust.fields.kinds.text.features import greatest, least
from strclust.matching.blocking.neighbours import Indices
from strclust.matching.context.text_list import TextList
from strclust.matching.scoring.prior import Floats


def _differences(aligned: WordAlignment) -> Hashes:
    """Return a hash of the words in which each pair differs."""
    hashes = aligned.vocabulary.hashes
    a, b = ((hashes[side.ids] * side.inexact).sum(axis=0) for side in (aligned.light, aligned.heavy))
    return mix(np.minimum(a, b), np.maximum(a, b))


class Habits:
    """How often each word is dropped, replaced and kept, in pairs that count by their `weights`."""

    def __init__(self, listed: TextList, pairs: Pairs, weights: Floats) -> None:
        aligned, ids = listed.aligned(pairs), listed.words
        light, heavy = aligned.light_and_heavy(*unpack(pairs))
        # A text counts once, by its weightiest pair, so that one large entity does not speak for the list.
        self._own = {name: np.zeros(ids.shape) for name in ("dropped", "replaced", "kept")}
        for texts, side, other in (
            (light, aligned.light, aligned.heavy),
            (heavy, aligned.heavy, aligned.light),
        ):
            covered = ~other.left_over.any(axis=0)
            shown = side.left_over & covered, side.left_over & ~covered, side.present & ~side.left_over
            for own, flags in zip(self._own.values(), shown, strict=True):
                places, chosen = np.nonzero(flags)
                np.maximum.at(own, (texts[chosen], places), weights[chosen])
        size = len(aligned.vocabulary.words)
        self._totals = {name: np.bincount(ids.ravel(), own.ravel(), size) for name, own in self._own.items()}
        self._holders = np.bincount(ids.ravel(), minlength=size)
        differences, kinds = np.unique(np.append(_differences(aligned), np.uint64(0)), return_inverse=True)
        self._differences, self._repeats = differences, np.bincount(kinds, np.append(weights, 0))

    def _elsewhere(self, texts: Indices, side: AlignedText) -> Mapping[str, NDArray[Any]]:
        """Return what became of each word in the other texts that hold it."""
        return {
            name: np.maximum(self._totals[name][side.ids] - own[texts, : len(side.ids)].T, 0).astype(
                np.float32
            )
            for name, own in self._own.items()
        }

    def of_side(self, texts: Indices, side: AlignedText) -> Features:
        counts, over = self._elsewhere(texts, side), side.left_over
        holders = np.maximum(self._holders[side.ids], 1).astype(np.float32)
        lost = counts["dropped"] + counts["replaced"]
        losses = lost / (lost + counts["kept"] + np.float32(0.5))
        return {
            "dropped, least": least(counts["dropped"] / holders, over),
            "dropped, most": greatest(counts["dropped"] / holders, over),
            "dropped, least times": least(counts["dropped"], over),
            "replaced, least": least(counts["replaced"] / holders, over),
            "replaced, most": greatest(counts["replaced"] / holders, over),
            "lost, least": least(losses, over),
            "left over, seldom lost": total(side.rarity * (1 - losses) * over),
            "shared, seldom lost": total(side.rarity * (1 - losses) * ~over),
            "left over, kept here": greatest(self._own["kept"][texts, : len(side.ids)].T, over),
        }

    def repeats(self, aligned: WordAlignment) -> Floats:
        """Return the weight of the pairs that differ in the same words."""
        differences = _differences(aligned)
        places = np.minimum(np.searchsorted(self._differences, differences), len(self._differences) - 1)
        known: Flags = (self._differences[places] == differences) & (differences > 0)
        return np.asarray(self._repeats[places] * known)
