"""How two words of people's names are related."""

from typing import Any

from strclust.arrays.hashing import Ids
from strclust.fields.kinds.person.slots import EASTERN, FAMILY, FEMININE, GIVEN, LEADING_SURNAME, MASCULINE
from strclust.fields.tokens.splitting import Bytes
from strclust.fields.tokens.vocabulary import CODE, Words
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
DISTINCTIVE = 9  # letters, from which a pattern of syllables is one name's alone
# A word's value holds four keys, of so many bits: how it sounds, how it is spelt once its romanisation is
# neutral, the pattern of its syllables, and its neutral spelling if it could be Chinese or Korean (else 0).
KEY_BITS = (21, 16, 13, 13)
SOUND_KEY, SPELLING_KEY, SYLLABLE_KEY, EASTERN_KEY = (
    ((1 << bits) - 1) << sum(KEY_BITS[:place]) for place, bits in enumerate(KEY_BITS)
)
CUT_SHORT = 8  # letters, from which Anastasi is likelier a name that a form cut than a man's
_A, _E, _I, _N, _O, _NINE = b"aeino9"
_VOWELS = sum(1 << (letter - _A) for letter in b"aeiouy")
_SOUNDS = tuple(b"abcdefghigclmnopcrstuffxis")  # letters that can spell one sound share a character


@subkernel
def _is_another_name(a: Any, b: Any, text: Bytes, both_known: bool) -> bool:
    """Say whether one slip turns a name into another, as with Mario and Maria or Joan and John."""
    at = shared_start(a, b, text)
    if a.length != b.length:
        last = text[(a if a.length > b.length else b).start + at]
        at_end = at + 1 == max(a.length, b.length)
        if at >= CUT_SHORT and text[a.start + at - 1] == _I:
            return False
        return bool(at_end and (last == _A or (both_known and _VOWELS >> (last - _A) & 1 == 1)))
    left, right = text[a.start + at], text[b.start + at]
    if at + 1 == a.length and min(left, right) == _A and max(left, right) == _O:
        return True
    changed = at + 1 + shared_end(a, b, text) == a.length
    return bool(both_known and changed and _SOUNDS[left - _A] != _SOUNDS[right - _A])


@subkernel
def of_other_sex(a: Any, b: Any, text: Bytes) -> bool:
    """Say whether two words are a man's and a woman's form of one name: Voronin and Voronina."""
    if (a.role == FEMININE) == (b.role == FEMININE):
        return False
    his, hers = (b, a) if a.role == FEMININE else (a, b)
    stem = shared_start(a, b, text)
    if his.role == MASCULINE:
        return bool(stem >= max(4, his.length - 3))
    return bool(4 <= stem == his.length and 2 <= hers.length - stem <= 4)


@subkernel
def is_eastern(a: Ids, b: Ids, words: Words) -> bool:
    """Say whether two names are Chinese or Korean, in which another syllable makes another name."""
    surname = words[a[FAMILY]].role in (LEADING_SURNAME, EASTERN)
    surname |= words[b[FAMILY]].role in (LEADING_SURNAME, EASTERN)
    return bool(surname and min(words[a[GIVEN]].value & EASTERN_KEY, words[b[GIVEN]].value & EASTERN_KEY) > 0)


@subkernel
def is_joined(whole: int, first: int, second: int, words: Words, text: Bytes) -> bool:
    """Say whether one word is two others without the space: Maryann and Mary Ann."""
    a, b, c = words[whole], words[first], words[second]
    if c.length < 2 or a.length != b.length + c.length:
        return False
    return bool(shared_start(a, b, text) == b.length and shared_end(a, c, text) == c.length)


@subkernel
def _fills_gaps(gapped: Any, other: Any, text: Bytes) -> bool:
    """Say whether a word fits one that has digits where an encoding or a scanner lost letters."""
    if gapped.role != CODE or gapped.length < 4 or not -1 <= other.length - gapped.length <= 2:
        return False
    start, end = shared_start(gapped, other, text), shared_end(gapped, other, text)
    first, last = gapped.start + min(start, gapped.length - 1), gapped.start + max(gapped.length - 1 - end, 0)
    return bool(text[first] <= _NINE and text[last] <= _NINE and 2 * (start + end) >= gapped.length)


@subkernel
def _shortened(short: int, long: int, words: Words, text: Bytes, forms: Ids) -> int:
    """Return the level of a given name and a longer one that starts with it, and that no list relates."""
    end, added = words[long].start + words[long].length - 1, words[long].length - words[short].length
    if added <= 3 and (text[end] == _A or (text[end] == _E and text[end - 1] == _N)):
        return LOOK_ALIKE  # Janina is not Jan, nor Sandorne Sandor.
    if short >= len(forms):
        return SIMILAR  # It may have been cut short.
    for index in range(forms.shape[1]):
        if forms[short, index] < 0:
            if long < len(forms):
                return SIMILAR
            # Alex is short for names that no list has, but three letters start too many: Eve and Everett.
            return FAMILIAR if words[short].length > 3 else LOOK_ALIKE
    return LOOK_ALIKE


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
    start, keys_apart = shared_start(a, b, text), a.value ^ b.value
    if level == FAMILIAR:
        pass
    elif is_slip(a, b, text):
        level = LOOK_ALIKE if given and _is_another_name(a, b, text, both_known) else TYPO
    elif (
        (
            (a.role == EASTERN or b.role == EASTERN)
            and keys_apart & EASTERN_KEY == 0
            and a.value & EASTERN_KEY != 0
        )
        or keys_apart & SPELLING_KEY == 0
        or _fills_gaps(a, b, text)
        or _fills_gaps(b, a, text)
    ):
        level = TYPO
    elif shorter >= 3 and start == shorter:
        short, long = (x, y) if a.length < b.length else (y, x)
        level = min(level, _shortened(short, long, words, text, forms)) if given else FAMILIAR
    elif shorter >= 4 and shared_end(a, b, text) == shorter:
        level = min(level, SIMILAR if given else FAMILIAR)
    elif level == DIFFERENT:
        similarity, one_sound = aligned(a, b, text, scratch), keys_apart & SOUND_KEY == 0
        one_sex = (text[a.start + a.length - 1] == _A) == (text[b.start + b.length - 1] == _A)
        one_pattern = keys_apart & SYLLABLE_KEY == 0 and shorter >= 5
        if given and not one_sex and start >= 4 and max(a.length, b.length) - start > 1:
            alike = False  # Valdis and Valda
        elif both_known:
            alike = one_sound and one_sex and similarity >= FAINTLY_SIMILAR
        else:
            alike = one_pattern or similarity >= SIMILAR_ENOUGH * (0.5 if one_sound else 1.0)
        if alike:
            level = TYPO if one_pattern and one_sex and shorter >= DISTINCTIVE else SIMILAR
        elif (
            start >= 3
            or similarity >= SIMILAR_ENOUGH
            or (start > 0 and not both_known and (one_sound or similarity >= FAINTLY_SIMILAR))
        ):
            level = LOOK_ALIKE
    return level, chance_of_variant(a, b)
