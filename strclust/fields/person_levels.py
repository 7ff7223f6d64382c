"""Compare the names of two people."""

from typing import Any

from strclust.fields.field import MISSING
from strclust.fields.interning import Ids
from strclust.fields.likeness import aligned, chance_of_variant, is_slip, shared_end, shared_start
from strclust.fields.nicknames import KINDRED, NICKNAME
from strclust.fields.person_slots import FAMILY, FORM_OF_ADDRESS, GENERATION, GIVEN, MIDDLE
from strclust.fields.splitting import Bytes
from strclust.fields.vocabulary import NO_WORD, Words
from strclust.runtime.jit import kernel, subkernel

# Levels of a given or family name, from the closest.
EQUAL, TYPO, FAMILIAR, ELSEWHERE, SIMILAR, INITIAL, LOOK_ALIKE, DIFFERENT = range(1, 9)
AGREES, DISAGREES = 1, 2
SIMILAR_ENOUGH = 0.6  # Gotoh similarity; names that also sound alike need only half as much
_VOWELS = sum(1 << (letter - 97) for letter in b"aeiouy")
# Letters that spell one sound share a character here.
_SOUNDS = tuple(b"abcdefghigclmnopcrstuffxis")


@subkernel
def _is_vowel(letter: int) -> bool:
    return letter >= 97 and _VOWELS >> (letter - 97) & 1 == 1


@subkernel
def _is_another_name(a: Any, b: Any, text: Bytes, both_known: bool) -> bool:
    """Say whether one slip turns a name into another, as with Mario and Maria or Joan and John."""
    at = shared_start(a, b, text)
    if at + 1 == max(a.length, b.length) and a.length != b.length:
        last = text[(a if a.length > b.length else b).start + at]
        return bool(last == 97 or (both_known and _is_vowel(last)))
    left, right = text[a.start + at], text[b.start + at]
    if at + 1 == a.length == b.length and left + right == 97 + 111 and _is_vowel(left):
        return True
    changed = a.length == b.length and at + 1 + shared_end(a, b, text) == a.length
    return bool(both_known and changed and _SOUNDS[left - 97] != _SOUNDS[right - 97])


@subkernel
def _relate(x: int, y: int, given: bool, words: Words, text: Bytes, kin: Bytes, scratch: Any) -> Any:
    """Return the level of two names, and its chance."""
    a, b = words[x], words[y]
    shorter = min(a.length, b.length)
    if shorter == 1:
        return INITIAL if text[a.start] == text[b.start] else DIFFERENT, 0.0
    if x == y:
        return EQUAL, float(a.share)
    both_known = given and max(x, y) < len(kin)
    kinship = kin[x, y] if both_known else 0
    level = DIFFERENT
    if kinship == NICKNAME:
        level = FAMILIAR
    elif is_slip(a, b, text):
        level = LOOK_ALIKE if given and _is_another_name(a, b, text, both_known) else TYPO
    elif shorter >= 3 and shared_start(a, b, text) == shorter:
        level = FAMILIAR
    elif kinship == KINDRED or (shorter >= 4 and shared_end(a, b, text) == shorter):
        level = SIMILAR if given else FAMILIAR
    elif aligned(a, b, text, scratch) >= SIMILAR_ENOUGH * (0.5 if a.value == b.value else 1.0):
        level = LOOK_ALIKE if both_known and a.value != b.value else SIMILAR
    return level, chance_of_variant(a, b)


@subkernel
def _closest(left: Ids, i: int, right: Ids, j: int, count: int, context: Any) -> Any:
    """Relate the closest two of the `count` left names from slot i and right names from slot j."""
    words, text, kin, scratch = context
    best, chance = DIFFERENT + 1, 0.0
    for m in range(i, i + (count if i else 1)):
        for n in range(j, j + (count if j else 1)):
            if left[m] != NO_WORD and right[n] != NO_WORD:
                level, odds = _relate(left[m], right[n], min(i, j) < MIDDLE, words, text, kin, scratch)
                if level < best or (level == best and odds < chance):
                    best, chance = level, odds
    return best, chance


@kernel
def compare_names(lefts: Ids, rights: Ids, context: Any, levels: Any, chances: Any) -> None:
    """Fill the levels of given name, family name, middle name, generation and form of address."""
    absent, two = DIFFERENT + 1, 2
    for pair in range(len(lefts)):
        a, b = lefts[pair], rights[pair]
        given = family = middle = absent
        given_chance = family_chance = 0.0
        crossed = crossed_chance = 0.0
        # The parts in place; then swapped; then each against the other's middle names.
        for step in range(9):
            i = (GIVEN, FAMILY, MIDDLE, GIVEN, FAMILY, GIVEN, MIDDLE, FAMILY, MIDDLE)[step]
            j = (GIVEN, FAMILY, MIDDLE, FAMILY, GIVEN, MIDDLE, GIVEN, MIDDLE, FAMILY)[step]
            if step == 3 and max(given, family) <= SIMILAR:
                break
            level, chance = _closest(a, i, b, j, two, context)
            if step == 0:
                given, given_chance = level, chance
            elif step == 1:
                family, family_chance = level, chance
            elif step == 2:
                middle = level
            elif step == 3:
                crossed, crossed_chance = level, chance
            elif step == 4 and min(given, family) > SIMILAR and min(crossed, level) <= FAMILIAR:
                # Order the two by level and chance, so that it does not matter which record is left.
                if (crossed, crossed_chance) < (level, chance):
                    level, chance, crossed, crossed_chance = int(crossed), crossed_chance, level, chance
                family, family_chance, given, given_chance = level, chance, int(crossed), crossed_chance
                given = ELSEWHERE if given == EQUAL else given
            elif step > 4 and level <= FAMILIAR:
                if step < 7 and given > SIMILAR:
                    given, given_chance, middle = ELSEWHERE, chance, absent
                elif step >= 7 and family > SIMILAR:
                    family, family_chance, middle = ELSEWHERE, chance, absent
        levels[0, pair], chances[0, pair] = given if given != absent else MISSING, given_chance
        levels[1, pair], chances[1, pair] = family if family != absent else MISSING, family_chance
        if middle != absent:
            levels[2, pair] = AGREES if middle < LOOK_ALIKE else DISAGREES
        for slot in (GENERATION, FORM_OF_ADDRESS):
            if a[slot] != NO_WORD and b[slot] != NO_WORD:
                levels[3 + slot - GENERATION, pair] = AGREES if a[slot] == b[slot] else DISAGREES
