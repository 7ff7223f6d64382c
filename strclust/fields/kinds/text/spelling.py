"""Compare chosen words of two texts letter by letter, as if they were written without spaces."""

from string import ascii_lowercase, digits
from typing import Any, NamedTuple

import numpy as np

from strclust.arrays.hashing import Ids
from strclust.fields.kinds.text.alignment import Singles
from strclust.fields.tokens.splitting import Bytes
from strclust.fields.tokens.vocabulary import Vocabulary, Words
from strclust.runtime.jit import kernel, subkernel

MOST_LETTERS = 62  # one bit each
EVERY_LETTER = 255  # of a word


def _alphabet(groups: list[str]) -> Bytes:
    table = np.zeros(256, np.uint8)
    for group in groups:
        table[list(group.encode())] = ord(group[0])
    return table


LETTERS = _alphabet([*ascii_lowercase, *digits])
# What a speller by ear gets right.
SOUNDS = _alphabet(["aeiou", "ckqsz", "vw", *"bdfgjlmnprtxy", *digits])
# What survives a passage through another script: no vowel, and consonants only roughly.
CONSONANTS = _alphabet(["pbfv", "td", "kgcq", "lr", "szjx", "m", "n", *digits])


class Spelling(NamedTuple):
    """How a text's words are written out."""

    alphabet: Bytes = LETTERS  # the letter that stands for each, or 0 to leave it out
    most: int = EVERY_LETTER  # of each word
    doubles: bool = True  # a letter may follow itself


IN_FULL, INITIALS, SKELETON = Spelling(), Spelling(most=1), Spelling(CONSONANTS, doubles=False)
BY_EAR = Spelling(SOUNDS, doubles=False)


class Overlap(NamedTuple):
    """What two strings have in common, in letters."""

    left: Singles  # its length
    right: Singles
    subsequence: Singles  # the longest common one
    start: Singles
    end: Singles
    trigrams: Singles  # of the left string, that the right one holds
    letters: Singles  # in any order

    @property
    def ratio(self) -> Singles:
        return np.asarray(2 * self.subsequence / np.maximum(self.left + self.right, 1))

    @property
    def edits(self) -> Singles:
        """The letters to drop and add, to turn one string into the other."""
        return self.left + self.right - 2 * self.subsequence

    @property
    def changed(self) -> Singles:
        """The longer string's letters from the first difference to the last."""
        unchanged = np.minimum(self.start + self.end, np.minimum(self.left, self.right))
        return np.asarray(np.maximum(self.left, self.right) - unchanged)

    @property
    def slips(self) -> Singles:
        """The least typing errors that part the strings: exact up to one, and an estimate beyond."""
        swapped = (self.changed == 2) & (self.letters == self.left) & (self.letters == self.right)
        edits = np.maximum(np.maximum(self.left, self.right) - self.subsequence, np.minimum(self.changed, 2))
        return np.asarray(edits - swapped)

    def of_left(self, letters: Singles) -> Singles:
        return np.asarray(letters / np.maximum(self.left, 1))


@subkernel
def spell(ids: Ids, words: Words, text: Bytes, spelling: Spelling, out: Bytes) -> int:
    """Write as much of the words as `out` holds, and return its length."""
    size = 0
    for place in range(len(ids)):
        word = words[ids[place]]
        for at in range(word.start, word.start + min(word.length, spelling.most)):
            letter = spelling.alphabet[text[at]]
            if letter and size < len(out) and (spelling.doubles or not size or out[size - 1] != letter):
                out[size] = letter
                size += 1
    return size


@kernel
def _spell_each(ids: Ids, words: Words, text: Bytes, spelling: Spelling, out: Bytes) -> None:
    for row in range(len(ids)):
        spell(ids[row], words, text, spelling, out[row])


def spelt(ids: Ids, vocabulary: Vocabulary, spelling: Spelling, most: int) -> Bytes:
    """Return the first `most` letters of each row of words, followed by zeros."""
    out = np.zeros((len(ids), most), np.uint8)
    _spell_each(ids, vocabulary.words, vocabulary.text, spelling, out)
    return out


@kernel
def _overlap(ids: Any, words: Words, text: Bytes, spellings: Any, scratch: Any, out: Singles) -> None:
    a, b, places = scratch
    for pair in range(out.shape[1]):
        m = spell(ids[0][:, pair], words, text, spellings[0], a)
        n = spell(ids[1][:, pair], words, text, spellings[1], b)
        for i in range(m):
            places[a[i]] |= 1 << i
        # The subsequence is found a row at a time, with one bit for each letter (Hyyrö 2004).
        every = unused = (1 << m) - 1
        row, ones, twos, threes = every, 0, 0, 0
        for j in range(n):
            here = places[b[j]]
            row = ((row + (row & here)) | (row & ~here)) & every
            ones, twos, threes = here, here & ones << 1, threes | here & twos << 1
            free = unused & here
            unused ^= free & -free
        start = end = subsequence = trigrams = letters = 0
        for i in range(m):
            places[a[i]] = 0
            subsequence += ~row >> i & 1
            trigrams += threes >> i & 1
            letters += ~unused >> i & 1
            start += start == i < n and a[i] == b[i]
            end += end == i < n and a[m - 1 - i] == b[n - 1 - i]
        for at, count in enumerate((m, n, subsequence, start, end, trigrams, letters)):
            out[at, pair] = count


def overlap(
    left: Ids, right: Ids, vocabulary: Vocabulary, spelling: Spelling = IN_FULL, other: Spelling | None = None
) -> Overlap:
    """Compare the words in each column of `left` and of `right`, which may have an `other` spelling."""
    out = np.zeros((len(Overlap._fields), left.shape[1]), np.float32)
    scratch = np.empty(MOST_LETTERS, np.uint8), np.empty(MOST_LETTERS, np.uint8), np.zeros(256, np.int64)
    ids = np.ascontiguousarray(left), np.ascontiguousarray(right)
    _overlap(ids, vocabulary.words, vocabulary.text, (spelling, other or spelling), scratch, out)
    return Overlap(*out)
