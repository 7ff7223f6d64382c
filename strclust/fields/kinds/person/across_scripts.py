"""How alike a name from another script sounds to one in Latin letters.

No rule turns Hangul's "pameo" back into Farmer, or kana's "sumisu" into Smith. So the two are aligned, and
each step scores the log of how much likelier it is between two forms of one name than between strangers.
"""

import math
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.hashing import Ids
from strclust.fields.field import MISSING
from strclust.fields.kinds.person.name_words import (
    DIFFERENT,
    EASTERN_KEY,
    EQUAL,
    INITIAL,
    LOOK_ALIKE,
    SIMILAR,
    SPELLING_KEY,
    TYPO,
    is_eastern,
)
from strclust.fields.kinds.person.slots import FAMILY, GENERATION, GIVEN, MIDDLE
from strclust.fields.tokens.splitting import Bytes
from strclust.fields.tokens.vocabulary import Words
from strclust.fields.tokens.word_similarity import chance_of_variant, is_slip
from strclust.runtime.jit import kernel, subkernel

_A, _E, _O, _U = b"aeou"
_VOWELS = "aeiouy"
SAME_CONSONANT, SAME_VOWEL, OTHER_VOWEL, UNRELATED = 2.2, 1.1, -0.1, -3.0
# Letters that some script writes alike, or that spell one sound in some language.
_AKIN = {
    1.7: ("lr", "ckq", "iy", "vw", "bv", "fp", "uw", "jz"),
    1.2: ("bp", "dt", "gk", "cs", "sz", "jy", "gj", "fv", "kx", "bw", "ij"),
    0.4: (
        "mn",
        "cg",
        "cjz",
        "js",
        "fh",
        "hj",
        "hk",
        "st",
        "pv",
        "ct",
        "tz",
        "sx",
        "gh",
        "ou",
        "ei",
        "ow",
        "uv",
    ),
}
# The cost of a letter that has no counterpart. Other scripts add vowels, and Latin has silent letters.
DROPPED, DOUBLED = -2.8, -0.1
_ADDED = {"u": -0.3, "e": -0.3, "o": -0.6, "i": -0.7, "a": -1.1, "y": -0.7, "h": -0.6, "w": -1.0, "s": -2.0}
_SILENT = {"h": -0.4, "e": -0.6, "r": -0.8, "y": -0.9, "w": -1.0, "c": -1.3, "t": -1.8} | dict.fromkeys(
    "aiou", -0.9
)
# The score for each letter from which two words are forms of one name, or may be; and two whole names.
CLOSE_FIT, FAINT_FIT, WHOLE_FIT, SHORT_NAME = 0.6, 0.3, 1.0, 4
LUCK = 0.1  # how often strangers reach a score, against what the score itself implies
UNLIKE, OUT_OF_PLACE = 100.0, 5.0  # count against a choice of words that differ, or that are middle names
CLASH = -2.0  # a score so low shows that two short keys are equal by chance
RAREST = 1e-7  # is added to each chance, or a word that no other record has would leave the rest no say
GAP = 0  # the row and the column of the scores that stand for no letter


@cache
def sound_scores() -> NDArray[np.float64]:
    """Return the score of each byte of a transliterated name, by row, against each of a Latin one."""
    scores = np.full((128, 128), UNRELATED)
    vowels = list(_VOWELS.encode())
    scores[np.ix_(vowels, vowels)] = OTHER_VOWEL
    for score, groups in reversed(_AKIN.items()):
        for a, b in (pair for group in groups for pair in combinations(group.encode(), 2)):
            scores[a, b] = scores[b, a] = score
    np.fill_diagonal(scores, SAME_CONSONANT)
    scores[vowels, vowels] = SAME_VOWEL
    scores[GAP] = scores[:, GAP] = DROPPED
    scores[[*map(ord, _ADDED)], GAP], scores[GAP, [*map(ord, _SILENT)]] = (
        [*_ADDED.values()],
        [*_SILENT.values()],
    )
    return scores


@subkernel
def _evidence(foreign: Bytes, latin: Bytes, scores: Any, row: NDArray[np.float64]) -> float:
    """Return the score of the best alignment of two spellings. `row` is scratch."""
    row[0] = 0.0
    for j in range(len(latin)):
        row[j + 1] = row[j] + scores[GAP, latin[j]]
    for i in range(len(foreign)):
        added = DOUBLED if i and foreign[i] == foreign[i - 1] else scores[foreign[i], GAP]
        diagonal, row[0] = row[0], row[0] + added
        for j in range(len(latin)):
            silent = DOUBLED if j and latin[j] == latin[j - 1] else scores[GAP, latin[j]]
            best = max(diagonal + scores[foreign[i], latin[j]], row[j + 1] + added, row[j] + silent)
            diagonal, row[j + 1] = row[j + 1], best
    return float(row[len(latin)])


@subkernel
def _pairs(word: Any, text: Bytes, first: int, second: int) -> int:
    count = 0
    for at in range(word.start, word.start + word.length - 1):
        count += text[at] == first and text[at + 1] == second
    return count


@subkernel
def _vowels_fit(korean: Any, latin: Any, text: Bytes) -> bool:
    """Say whether two vowels that are both spelt u are not mixed up: only one is also eo, and one oo."""
    has_u = korean.letters >> (_U - _A) & 1
    return bool(
        _pairs(latin, text, _E, _O) <= _pairs(korean, text, _E, _O)
        and (has_u or not _pairs(latin, text, _O, _O))
    )


@subkernel
def _grade(
    x: int, y: int, words: Words, text: Bytes, scores: Any, row: Any, native: bool
) -> tuple[int, float]:
    """Return the level of a foreign word and a Latin one, and the chance that a stranger's is as close.

    A `native` Korean name has few spellings, and very many other names sound like it.
    """
    a, b = words[x], words[y]
    if min(a.length, b.length) == 1 and x != y:
        return (INITIAL, 0.2) if scores[text[a.start], text[b.start]] > 1 else (DIFFERENT, UNLIKE)
    evidence = _evidence(text[a.start : a.start + a.length], text[b.start : b.start + b.length], scores, row)
    # A long name has room for a good score even where half of it differs.
    fit, common = evidence / max(b.length, SHORT_NAME), float(max(a.share, b.share))
    if x == y:
        return EQUAL, common
    apart = a.value ^ b.value
    eastern = apart & EASTERN_KEY == 0 and a.value & EASTERN_KEY != 0 and _vowels_fit(a, b, text)
    if evidence > CLASH and (eastern or (apart & SPELLING_KEY == 0 and not native)):
        return EQUAL, float(a.share) + float(b.share)
    if fit < FAINT_FIT or (native and not (is_slip(a, b, text) and fit >= CLOSE_FIT)):
        return (LOOK_ALIKE, 1.0) if fit > 0 else (DIFFERENT, UNLIKE)
    chance = common + chance_of_variant(a, b) + LUCK * math.exp(-evidence)
    return TYPO if fit >= CLOSE_FIT and not native else SIMILAR, chance


@subkernel
def _spell_out(slots: Ids, family_first: bool, words: Words, text: Bytes, letters: Bytes) -> int:
    """Write a name's words without spaces, and return how many letters they have."""
    count = 0
    for step in range(GENERATION):
        word = words[slots[(step + FAMILY * family_first) % GENERATION]]
        for at in range(min(word.length, len(letters) - count)):
            letters[count] = text[word.start + at]
            count += 1
    return count


@kernel
def compare_by_sound(foreigns: Ids, latins: Ids, context: Any, levels: Any, chances: Any) -> None:
    """Fill the levels of the Latin name's given and family name, whichever foreign words are their forms."""
    words, text, scores, row, letters, grades = context
    for pair in range(len(foreigns)):
        a, b = foreigns[pair], latins[pair]
        native = is_eastern(a, a, words) and not a[MIDDLE]
        # For each foreign word: its level and chance against the given name, and against the family name.
        for m in range(GENERATION):
            grades[m, 0, 0], grades[m, 0, 1], grades[m, 1, 0], grades[m, 1, 1] = MISSING, 1.0, MISSING, 1.0
            for n in range(GENERATION if a[m] else 0):
                if b[n]:
                    level, chance = _grade(a[m], b[n], words, text, scores, row, native)
                    for part in range(n >= FAMILY, 1 + (n >= MIDDLE)):
                        odds = (chance + RAREST) * (OUT_OF_PLACE if MIDDLE <= n < FAMILY else 1.0)
                        if grades[m, part, 0] == MISSING or odds < grades[m, part, 1]:
                            grades[m, part, 0], grades[m, part, 1] = level, odds
        least = np.inf
        for m in range(GENERATION):
            for n in range(GENERATION):
                odds = grades[m, 0, 1] * grades[n, 1, 1]
                usable = (a[m] != 0 or a[GIVEN] == 0) and (a[n] != 0 or a[FAMILY] == 0)
                if m != n and usable and (a[m] or a[n]) and odds < least:
                    least = odds
                    levels[0, pair], chances[0, pair] = grades[m, 0, 0], grades[m, 0, 1]
                    levels[1, pair], chances[1, pair] = grades[n, 1, 0], grades[n, 1, 1]
        # One script may write as one word what the other parts.
        for turn in range(2 if (a[GIVEN] == 0) != (b[GIVEN] == 0) else 0):
            mine = _spell_out(a, turn == 1, words, text, letters[0])
            theirs = _spell_out(b, turn == 1, words, text, letters[1])
            evidence = _evidence(letters[0, :mine], letters[1, :theirs], scores, row)
            if evidence >= WHOLE_FIT * max(mine, theirs, SHORT_NAME):
                levels[0, pair] = levels[1, pair] = TYPO
                chances[0, pair] = chances[1, pair] = math.sqrt(LUCK * math.exp(-evidence))
