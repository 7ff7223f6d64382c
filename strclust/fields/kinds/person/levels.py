"""Compare the names of two people, whose parts may be swapped, left out or in each other's place."""

from typing import Any

from strclust.arrays.hashing import Ids
from strclust.fields.field import MISSING
from strclust.fields.kinds.person.name_words import (
    DIFFERENT,
    EASTERN_KEY,
    ELSEWHERE,
    EQUAL,
    FAMILIAR,
    INITIAL,
    LOOK_ALIKE,
    SIMILAR,
    TYPO,
    is_eastern,
    is_joined,
    of_other_sex,
    relate,
)
from strclust.fields.kinds.person.order import is_surer, reread, turn_both
from strclust.fields.kinds.person.slots import (
    ALIAS,
    FAMILY,
    FORM_OF_ADDRESS,
    GENERATION,
    GIVEN,
    MIDDLE,
    PARTY,
)
from strclust.fields.tokens.splitting import Bytes
from strclust.fields.tokens.vocabulary import Words
from strclust.fields.tokens.word_similarity import shared_start
from strclust.runtime.jit import kernel, subkernel

# Rows of the comparison.
BY_GIVEN, BY_FAMILY, BY_MIDDLE, BY_GENERATION, BY_SEX, BY_SECOND_FAMILY, BY_PARTY, BY_FIRM = range(8)
AGREES, DISAGREES = 1, 2
NOTHING_ALIKE = DIFFERENT + 1  # a family name's level when the given names differ too
EQUAL_INITIALS = DIFFERENT + 1  # a given name's, where neither record has more
ABSENT = 99
# With another family name, a given name counts as at least this common: fashions in names are local.
FASHION = 0.003
# The slots that are related in turn, from and to: each part with its like, and crosswise where that failed.
_GIVEN, _MIDDLE, _FAMILY = (ALIAS, MIDDLE), (MIDDLE, FAMILY), (FAMILY, GENERATION)
_SECOND, _REST = (MIDDLE, MIDDLE + 1), (MIDDLE, GENERATION)
_STEPS = (
    _GIVEN + _GIVEN, _FAMILY + _FAMILY,
    _GIVEN + _FAMILY, _FAMILY + _GIVEN,
    _SECOND + _REST, _REST + _SECOND,
    _GIVEN + _MIDDLE, _MIDDLE + _GIVEN,
    _FAMILY + _MIDDLE, _MIDDLE + _FAMILY,
)  # fmt: skip
GIVENS, FAMILIES, SWAPPED, MIDDLES, GIVEN_MOVED, FAMILY_MOVED = 0, 1, 3, 5, 7, 9  # the step that ends each


@subkernel
def _closest(left: Ids, right: Ids, given: bool, context: Any) -> tuple[int, float, int, int]:
    """Relate the closest two of these names, and say which they are."""
    best, chance, mine, theirs = ABSENT, 0.0, 0, 0
    for m in range(len(left)):
        for n in range(len(right) if left[m] else 0):
            if right[n]:
                level, odds = relate(left[m], right[n], given, context)
                if level < best or (level == best and odds < chance):
                    best, chance, mine, theirs = level, odds, m, n
    return best, chance, mine, theirs


@subkernel
def _is_reordered(a: Ids, b: Ids) -> bool:
    """Say whether two names of three words or more have the same ones."""
    mine = theirs = shared = 0
    for m in range(GIVEN, GENERATION):
        mine, theirs = mine + (a[m] != 0), theirs + (b[m] != 0)
        for n in range(GIVEN, GENERATION if a[m] else GIVEN):
            shared += a[m] == b[n]
    return mine == theirs == shared >= 3


@subkernel
def _is_respaced(a: Ids, b: Ids, words: Words, text: Bytes) -> bool:
    """Say whether a name of two words is the three of another, with one space less: Xiaoyu Li, Li Xiao Yu."""
    if a[MIDDLE] or not b[MIDDLE]:
        return False
    for turn in range(2):
        whole, other = (a[FAMILY], a[GIVEN]) if turn else (a[GIVEN], a[FAMILY])
        if other == b[FAMILY] and is_joined(whole, b[GIVEN], b[MIDDLE], words, text):
            return True
        if other == b[GIVEN] and is_joined(whole, b[MIDDLE], b[FAMILY], words, text):
            return True
    return False


@subkernel
def _is_other_compound(a: Ids, b: Ids, context: Any) -> bool:
    """Say whether a given name joins the other's to a second that is not theirs: Marybeth and Mary Kate."""
    words, text, forms, _ = context
    whole, first, second = words[a[GIVEN]], words[b[GIVEN]], words[b[MIDDLE]]
    if (
        a[MIDDLE]
        or second.length < 2
        or not 4 <= shared_start(whole, first, text) == first.length <= whole.length - 3
    ):
        return False
    for form in forms[min(b[GIVEN], len(forms) - 1)]:
        if form < 0 and -form == a[GIVEN]:  # Chris is short for Christopher.
            return False
    return bool(b[GIVEN] < len(forms) and text[whole.start + first.length] != text[second.start])


@kernel
def compare_names(lefts: Ids, rights: Ids, context: Any, spare: Ids, levels: Any, chances: Any) -> None:
    """Fill every row of the comparison but that of firms. `spare` has room for the slots of two names."""
    words, text, known = context[0], context[1], len(context[2])
    for pair in range(len(lefts)):
        a, b = lefts[pair], rights[pair]
        left_turns = reread(a, b, words, text, known, spare[0])
        if reread(b, a, words, text, known, spare[1]) and (not left_turns or is_surer(a, b, words, known)):
            b = spare[1]
        elif left_turns:
            a = spare[0]
        elif turn_both(a, b, words, spare):
            a, b = spare[0], spare[1]
        given = family = middle = level = other = second = ABSENT
        given_chance = family_chance = chance = other_chance = second_chance = 0.0
        joined = is_joined(a[GIVEN], b[GIVEN], b[MIDDLE], words, text) or is_joined(
            b[GIVEN], a[GIVEN], a[MIDDLE], words, text
        )
        # One call serves every step, since each further call would be compiled anew.
        for step in range(len(_STEPS) if (a[MIDDLE] or b[MIDDLE]) else SWAPPED + 1):
            ending = step | 1
            settled = min(given, family) if ending == SWAPPED else given if ending == GIVEN_MOVED else family
            if step > FAMILIES and (
                joined or not (a[MIDDLE] and b[MIDDLE]) if ending == MIDDLES else settled <= SIMILAR
            ):
                continue
            i, i_stop, j, j_stop = _STEPS[step]
            other, other_chance = level, chance
            level, chance, mine, theirs = _closest(a[i:i_stop], b[j:j_stop], min(i, j) == ALIAS, context)
            if (
                step > FAMILIES
                and (other < level or (other == level and other_chance < chance))
                and step == ending
            ):
                level, chance, other, other_chance = other, other_chance, level, chance
            if step == GIVENS:
                given, given_chance = EQUAL if joined else level, chance
            elif step == FAMILIES:
                family, family_chance = level, chance
                if level <= SIMILAR and a[i + 1] and b[j + 1]:
                    second, second_chance = relate(a[i + 1 - mine], b[j + 1 - theirs], False, context)
            elif step == MIDDLES:
                middle = level
            elif level > FAMILIAR:
                continue
            elif step == SWAPPED:
                family, family_chance = ELSEWHERE if other == DIFFERENT else level, chance
                given, given_chance = ELSEWHERE if other == EQUAL else other, other_chance
            elif step == GIVEN_MOVED:
                called = level == EQUAL and min(words[a[GIVEN]].length, words[b[GIVEN]].length) == 1
                given, given_chance, middle = EQUAL if called else ELSEWHERE, chance, ABSENT  # J. Edgar
            elif step == FAMILY_MOVED:
                family, family_chance, middle = level if given == ELSEWHERE else ELSEWHERE, chance, ABSENT
        movable = a[FAMILY] != b[FAMILY] and (a[MIDDLE] != 0 or b[MIDDLE] != 0)
        if movable and (
            _is_reordered(a, b) or _is_respaced(a, b, words, text) or _is_respaced(b, a, words, text)
        ):
            given, family, middle = EQUAL, EQUAL, AGREES if a[MIDDLE] and b[MIDDLE] else ABSENT
            given_chance = max(words[a[GIVEN]].share, words[b[GIVEN]].share)
            family_chance = max(words[a[FAMILY]].share, words[b[FAMILY]].share)
        western = max(a[GIVEN], b[GIVEN]) < known
        if given in (TYPO, SIMILAR, LOOK_ALIKE, DIFFERENT) and not western and is_eastern(a, b, words):
            one_key = (words[a[GIVEN]].value ^ words[b[GIVEN]].value) & EASTERN_KEY == 0
            given = TYPO if one_key else max(given, LOOK_ALIKE)
        if given in (FAMILIAR, SIMILAR) and (
            _is_other_compound(a, b, context) or _is_other_compound(b, a, context)
        ):
            given = LOOK_ALIKE
        if given == INITIAL and a[GIVEN] == b[GIVEN]:
            given = EQUAL_INITIALS
        if family == DIFFERENT:
            given_chance = max(given_chance, FASHION)
            family = NOTHING_ALIKE if LOOK_ALIKE <= given <= DIFFERENT else family
        levels[BY_GIVEN, pair], chances[BY_GIVEN, pair] = given if given != ABSENT else MISSING, given_chance
        levels[BY_FAMILY, pair] = family if family != ABSENT else MISSING
        chances[BY_FAMILY, pair] = family_chance
        if middle != ABSENT:
            spelt = min(words[a[MIDDLE]].length, words[b[MIDDLE]].length) > 1
            levels[BY_MIDDLE, pair] = AGREES if middle < LOOK_ALIKE else DISAGREES + spelt
        if second != ABSENT:
            levels[BY_SECOND_FAMILY, pair] = 1 + (second > TYPO) + (second >= DIFFERENT)
            chances[BY_SECOND_FAMILY, pair] = second_chance
        for slot in range(GENERATION, FORM_OF_ADDRESS + 1):
            if a[slot] and b[slot]:
                levels[BY_GENERATION + slot - GENERATION, pair] = AGREES if a[slot] == b[slot] else DISAGREES
        # A wife's form of her husband's name may stand before her own.
        mine = a[MIDDLE] if family == ELSEWHERE and a[MIDDLE] and not b[MIDDLE] else a[FAMILY]
        theirs = b[MIDDLE] if family == ELSEWHERE and b[MIDDLE] and not a[MIDDLE] else b[FAMILY]
        if of_other_sex(words[mine], words[theirs], text):
            levels[BY_SEX, pair] = DISAGREES
        if a[PARTY] or b[PARTY]:
            levels[BY_PARTY, pair] = AGREES if a[PARTY] == b[PARTY] else DISAGREES
