"""Align the words of pairs of texts. Every array has one row a place in the text, and one column a pair."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.hashing import Ids
from strclust.fields.field import EMPHASIS
from strclust.fields.kinds.text.slots import (
    AFTER_BRACKET,
    AFTER_COMMA,
    OTHER_SCRIPT,
    PUNCTUATED_WORDS,
    PUNCTUATION,
    TRAILING,
    word_count,
)
from strclust.fields.tokens.phrases import cover, workspace
from strclust.fields.tokens.splitting import Bytes
from strclust.fields.tokens.vocabulary import CODE, NO_WORD, NUMBER, Vocabulary, Words
from strclust.runtime.jit import kernel

Singles = NDArray[np.float32]
Flags = NDArray[np.bool_]

EXACT = 2.0  # in place of a similarity: the other text has this very word
FOUND = 0.5  # a word that is matched better than this is not left over


@kernel
def _align(lefts: Ids, rights: Ids, words: Words, text: Bytes, work: Any, out: Any) -> None:
    matched, sounds, covers, steps = out
    block, rows, _ = work
    for pair in range(len(lefts)):
        left, right = lefts[pair, 0 : word_count(lefts[pair])], rights[pair, 0 : word_count(rights[pair])]
        covers[0, pair], covers[1, pair] = cover(left, right, words, text, work)
        for j in range(len(right)):
            matched[1, j, pair] = rows[3, j]
        last = -1
        for i in range(len(left)):
            matched[0, i, pair], best = rows[2, i], 0
            for j in range(len(right)):
                best = j if block[i, j] > block[i, best] else best
                if words[left[i]].value == words[right[j]].value != 0:
                    sounds[0, i, pair] = sounds[1, j, pair] = True
            if block[i, best] > FOUND:
                steps[0 if best < last else 1 if best <= last + 1 else 2, pair] += 1
                last = best


@dataclass(frozen=True)
class AlignedText:
    """One text of each pair."""

    ids: Ids
    words: Words  # of the vocabulary
    matched: Singles  # each word's similarity to its best match in the other text
    sounds_alike: Flags  # the other text has a word with its Phonix code
    cover: Singles  # Monge-Elkan over Gotoh, from this text to the other
    punctuation: NDArray[np.int64]

    @cached_property
    def present(self) -> Flags:
        return np.asarray(self.ids != NO_WORD)

    @cached_property
    def left_over(self) -> Flags:
        return self.present & (self.matched <= FOUND)

    @cached_property
    def inexact(self) -> Flags:
        return self.present & (self.matched < EXACT)

    @cached_property
    def roles(self) -> Bytes:
        return np.asarray(self.words["role"][self.ids])

    @cached_property
    def numeric(self) -> Flags:
        return np.asarray((self.roles == NUMBER) | (self.roles == CODE))

    @cached_property
    def rarity(self) -> Singles:
        """About 0 for a word that every record holds, and 1 for a word that just one does."""
        return np.asarray(self.words["weight"][self.ids] ** np.float32(1 / EMPHASIS) * self.present)

    @cached_property
    def before(self) -> NDArray[np.int8]:
        """What stands before each word."""
        places = np.minimum(np.arange(len(self.ids)), PUNCTUATED_WORDS)[:, None]
        return np.asarray(self.punctuation % OTHER_SCRIPT >> 2 * places & 3, np.int8)

    @cached_property
    def part(self) -> NDArray[np.int8]:
        """The number of each word's part of the text, which commas and brackets divide."""
        starts = self.before >= AFTER_COMMA
        starts[0] = False
        return starts.cumsum(axis=0, dtype=np.int8)

    @cached_property
    def bracketed(self) -> Flags:
        opened = np.maximum.accumulate(np.where(self.before == AFTER_BRACKET, self.part, -1), axis=0)
        return np.asarray(self.present & (opened == self.part))


class WordAlignment(NamedTuple):
    """The `light` text of a pair is the one whose words are less telling in all."""

    light: AlignedText
    heavy: AlignedText
    swapped: Flags  # the light text was given second
    steps: Singles  # how often the light text's next match in the heavy one lies back, next, and further on
    vocabulary: Vocabulary

    def light_and_heavy(self, left: NDArray[Any], right: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Put what belongs to the texts that were given first and second in the order of the sides."""
        return np.where(self.swapped, right, left), np.where(self.swapped, left, right)


def total(values: NDArray[Any]) -> NDArray[np.float64]:
    """Sum over each text's words, so finely that neither their order nor the batch changes a feature."""
    return np.asarray(values.sum(axis=0, dtype=np.float64))


def align(left: Ids, right: Ids, vocabulary: Vocabulary) -> WordAlignment:
    """Align the slots of pairs of texts, with the same result whichever of the two comes first."""
    words, hashes = vocabulary.words, vocabulary.hashes
    width = max(int(np.count_nonzero((left | right)[:, :-TRAILING].any(axis=0))), 1)
    masses = [total(words["weight"][side[:, :width].T] * (side[:, :width].T > 0)) for side in (left, right)]
    orders = [hashes[side] @ np.arange(1, 2 * side.shape[1], 2, dtype=np.uint64) for side in (left, right)]
    swapped = np.where(masses[0] == masses[1], orders[0] > orders[1], masses[0] > masses[1])
    texts = np.where(swapped[:, None], right, left), np.where(swapped[:, None], left, right)
    matched, sounds = np.zeros((2, width, len(left)), np.float32), np.zeros((2, width, len(left)), np.bool_)
    covers, steps = np.zeros((2, len(left)), np.float32), np.zeros((3, len(left)), np.float32)
    _align(*texts, words, vocabulary.text, workspace(), (matched, sounds, covers, steps))
    light, heavy = (
        AlignedText(
            slots[:, :width].T.copy(), words, best, alike, cover, words["value"][slots[:, PUNCTUATION]]
        )
        for slots, best, alike, cover in zip(texts, matched, sounds, covers, strict=True)
    )
    return WordAlignment(light, heavy, swapped, steps, vocabulary)
