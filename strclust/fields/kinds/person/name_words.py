"""How two words of people's names are related."""

from typing import Any

from strclust.arrays.hashing import Ids
from strclust.fields.tokens.splitting import Bytes
from strclust.fields.tokens.vocabulary import Words
from strclust.fields.tokens.word_similarity import (
    aligned,
    chance_of_variant,
    is_slip,
    shared_end,
    shared_start,
)
from strclust.runtime.jit import subkernel

# From the closest.
EQUAL, TYPO, FAMILIAR, ELSEWHERE, SIMILAR, INITIAL, LOOK_ALIKE, DIFFERENT = range(1, 9)
SIMILAR_ENOUGH = 0.6  # Gotoh similarity; names that sound alike need only half as much
FAINTLY_SIMILAR = 0.4
_A, _O = b"ao"
_VOWELS = sum(1 << (letter - _A) for letter in b"aeiouy")
_SOUNDS = tuple(b"abcdefghigclmnopcrstuffxis")  # letters that can spell one sound share a character


@subkernel
def _is_another_name(a: Any, b: Any, text: Bytes, both_known: bool) -> bool:
    """Say whether one slip turns a name into another, as with Mario and Maria or Joan and John."""
    at = shared_start(a, b, text)
    if a.length != b.length:
        last = text[(a if a.length > b.length else b).start + at]
        at_end = at + 1 == max(a.length, b.length)
        return bool(at_end and (last == _A or (both_known and _VOWELS >> (last - _A) & 1 == 1)))
    left, right = text[a.start + at], text[b.start + at]
    if at + 1 == a.length and min(left, right) == _A and max(left, right) == _O:
        return True
    changed = at + 1 + shared_end(a, b, text) == a.length
    return bool(both_known and changed and _SOUNDS[left - _A] != _SOUNDS[right - _A])


@subkernel
def _kinship(x: int, y: int, words: Words, text: Bytes, forms: Ids) -> int:
    """Return the level that nicknames give a known name x and any word y."""
    level = DIFFERENT
    for index in range(forms.shape[1]):
        form = forms[x, index]
        if form == 0:
            break
        if abs(form) == y:
            return FAMILIAR
        if y >= len(forms):  # a mistyped nickname
            level = SIMILAR if is_slip(words[abs(form)], words[y], text) else level
        elif form < 0:  # Bill and Will
            other = 0
            while forms[y, other] and forms[y, other] != form:
                other += 1
            level = SIMILAR if forms[y, other] else level
    return level


@subkernel
def relate(x: int, y: int, given: bool, context: Any) -> tuple[int, float]:
    """Return the level of two names, and the chance that a stranger's is as close."""
    words, text, forms, scratch = context
    a, b = words[x], words[y]
    shorter = min(a.length, b.length)
    if shorter == 1:
        return INITIAL if text[a.start] == text[b.start] else DIFFERENT, 0.0
    if x == y:
        return EQUAL, float(a.share)
    both_known = given and max(x, y) < len(forms)
    level = (
        _kinship(min(x, y), max(x, y), words, text, forms) if given and min(x, y) < len(forms) else DIFFERENT
    )
    start = shared_start(a, b, text)
    if level != FAMILIAR and is_slip(a, b, text):
        level = LOOK_ALIKE if given and _is_another_name(a, b, text, both_known) else TYPO
    elif shorter >= 3 and start == shorter:
        level = FAMILIAR
    elif shorter >= 4 and shared_end(a, b, text) == shorter:
        level = min(level, SIMILAR if given else FAMILIAR)
    elif level == DIFFERENT:
        similarity, one_sound = aligned(a, b, text, scratch), a.value == b.value
        one_sex = (text[a.start + a.length - 1] == _A) == (text[b.start + b.length - 1] == _A)
        if similarity >= SIMILAR_ENOUGH * (0.5 if one_sound else 1.0) and (
            (one_sound and one_sex) or not both_known
        ):
            level = SIMILAR
        elif (
            (one_sound and start > 0)
            or start >= 3
            or similarity >= (FAINTLY_SIMILAR if start else SIMILAR_ENOUGH)
        ):
            level = LOOK_ALIKE
    return level, chance_of_variant(a, b)
