"""Rarity-weighted Monge-Elkan over Gotoh for two runs of words, as people shorten and respace them."""

from typing import Any

import numpy as np

from strclust.arrays.hashing import Ids
from strclust.fields.tokens.splitting import LONGEST_TOKEN, Bytes
from strclust.fields.tokens.vocabulary import CODE, NO_WORD, NUMBER, Words
from strclust.fields.tokens.word_similarity import aligned, is_slip, shared_end, shared_start
from strclust.metrics.monge_elkan.best_match import monge_elkan_means
from strclust.runtime.jit import subkernel

MOST_WORDS = 40  # of a cell, that are compared
MOST_TRIED = 100  # pairs of words; in longer texts, only those with one first letter are aligned
# Texts of this many words are searched for misspellings only if this share of their words are equal.
PARAGRAPH, RELATED = 20, 0.2
UNLIKE = 0.62  # words that align worse than this are simply different
SHORTENED = 0.85  # Univ for University
SAME_STEM = 0.7  # Sweden and Swedish
INITIAL = 0.6  # R for Robert
ACRONYM = 0.9
PART_OF_CODE = 0.85  # S210 in COOLPIXS210P
SAME_SERIES = 0.55  # RXV863BK and RXV863BL
LEAD = 1.6  # a name tends to start with its most telling word, which weighs this much more
_O = ord("o")


def workspace() -> tuple[Any, Any, Any]:
    """Return the scratch that `cover` needs: word similarities, word weights, and alignment cells."""
    return np.empty((MOST_WORDS, MOST_WORDS)), np.empty((4, MOST_WORDS)), np.empty(2 * LONGEST_TOKEN)


@subkernel
def filled_to(slots: Ids, start: int, stop: int) -> int:
    """Return where the words end in a range of slots."""
    while stop > start and slots[stop - 1] == NO_WORD:
        stop -= 1
    return stop


@subkernel
def _word_similarity(a: Any, b: Any, text: Bytes, scratch: Any) -> float:
    shorter, longer = min(a.length, b.length), max(a.length, b.length)
    if a.role == NUMBER or b.role == NUMBER or a.role == CODE or b.role == CODE:
        # In a code every character counts.
        inside = shorter >= 4 and max(shared_start(a, b, text), shared_end(a, b, text)) == shorter
        if a.role == b.role == NUMBER:
            return 0.0
        return (
            PART_OF_CODE
            if inside
            else SAME_SERIES
            if shared_start(a, b, text) >= max(5, shorter - 2)
            else 0.0
        )
    if shorter >= 3 and is_slip(a, b, text):
        return float(1.0 - 0.6 / longer) if longer > 3 else 0.0
    start = shared_start(a, b, text)
    if start == shorter:
        return SHORTENED if shorter >= 3 else INITIAL
    if start >= 4 and start >= shorter - 2:
        return SAME_STEM
    similarity = aligned(a, b, text, scratch) if shorter >= 4 else 0.0
    return similarity * similarity if similarity > UNLIKE else 0.0


@subkernel
def _spells(whole: Any, parts: Ids, first: int, words: Words, text: Bytes, initials: bool) -> int:
    """Count the words from `first` on that spell `whole` when joined, or by their initials; 0 if none do."""
    done, part, spare = 0, first, initials
    while done < whole.length and part < len(parts):
        word = words[parts[part]]
        size = 1 if initials else word.length
        if done + size > whole.length:
            return 0
        letter = text[whole.start + done]
        if spare and letter != text[word.start] and letter == _O:  # DoJ
            done, spare = done + 1, False
            continue
        for offset in range(size):
            if text[whole.start + done + offset] != text[word.start + offset]:
                return 0
        done, part = done + size, part + 1
    return part - first if done == whole.length and part > first + 1 else 0


@subkernel
def cover(left: Ids, right: Ids, words: Words, text: Bytes, work: Any) -> tuple[float, float]:
    """Return how much of the left words the right ones cover, and the reverse.

    Afterwards `work[1][2]` and `work[1][3]` hold how well each left and each right word was matched.
    """
    block, rows, scratch = work
    equal, shorter = 0, min(len(left), len(right))
    for i in range(len(left)):
        rows[0, i], rows[2, i] = words[left[i]].weight * (1.0 if i else LEAD), 0.0
    for j in range(len(right)):
        rows[1, j], rows[3, j] = words[right[j]].weight * (1.0 if j else LEAD), 0.0
        for i in range(len(left)):
            block[i, j] = left[i] == right[j]
            if left[i] == right[j]:
                rows[2, i] = rows[3, j] = 2.0  # out of the running for near matches
                equal += 1
    for i in range(len(left) if shorter < PARAGRAPH or equal >= RELATED * shorter else 0):
        for j in range(len(right) if rows[2, i] < 2 else 0):
            if rows[3, j] == 2:
                continue
            a, b = words[left[i]], words[right[j]]
            if len(left) * len(right) > MOST_TRIED and text[a.start] != text[b.start]:
                continue
            similarity, down, across = _word_similarity(a, b, text, scratch), 1, 1
            small_numbers = (
                a.role == NUMBER and b.role == NUMBER and max(a.length, b.length) < 4
            )  # 2.5 is not 25
            for way in range(4 if text[a.start] == text[b.start] and not small_numbers else 0):
                whole, parts, first = (a, right, j) if way & 1 else (b, left, i)
                count = _spells(whole, parts, first, words, text, way > 1)
                if count:
                    similarity = ACRONYM if way > 1 else 1.0
                    down, across = (1, count) if way & 1 else (count, 1)
                    break
            for row in range(i, i + down):
                for column in range(j, j + across):
                    block[row, column] = max(block[row, column], similarity)
                    rows[2, row], rows[3, column] = (
                        max(rows[2, row], similarity),
                        max(rows[3, column], similarity),
                    )
    return monge_elkan_means(block, rows[0, : len(left)], rows[1, : len(right)], 1.0)
