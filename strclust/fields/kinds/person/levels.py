"""Compare the names of two people, whose parts may be swapped, left out or in each other's place."""

from typing import Any

from strclust.arrays.hashing import Ids
from strclust.fields.field import MISSING
from strclust.fields.kinds.person.name_words import (
    DIFFERENT,
    ELSEWHERE,
    EQUAL,
    FAMILIAR,
    LOOK_ALIKE,
    SIMILAR,
    relate,
)
from strclust.fields.kinds.person.slots import FAMILY, FORM_OF_ADDRESS, GENERATION, GIVEN, MIDDLE
from strclust.runtime.jit import kernel, subkernel

AGREES, DISAGREES = 1, 2
NOTHING_ALIKE = DIFFERENT + 1  # a family name's level when the given names differ too
ABSENT = 99
# With another family name, a given name counts as at least this common: fashions in names are local.
FASHION = 0.003
# The slots that are related in turn, from and to: each part with its like, and crosswise where that failed.
_GIVEN, _MIDDLE, _FAMILY = (GIVEN, MIDDLE), (MIDDLE, FAMILY), (FAMILY, GENERATION)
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
def _closest(left: Ids, right: Ids, given: bool, context: Any) -> tuple[int, float]:
    """Relate the closest two of these names."""
    best, chance = ABSENT, 0.0
    for m in range(len(left)):
        for n in range(len(right)):
            if left[m] and right[n]:
                level, odds = relate(left[m], right[n], given, context)
                if level < best or (level == best and odds < chance):
                    best, chance = level, odds
    return best, chance


@kernel
def compare_names(lefts: Ids, rights: Ids, context: Any, levels: Any, chances: Any) -> None:
    """Fill the levels of given name, family name, middle name, generation and form of address."""
    for pair in range(len(lefts)):
        a, b = lefts[pair], rights[pair]
        given = family = middle = level = other = ABSENT
        given_chance = family_chance = chance = other_chance = 0.0
        # One call serves every step, since each further call would be compiled anew.
        for step in range(len(_STEPS) if a[MIDDLE] or b[MIDDLE] else SWAPPED + 1):
            ending = step | 1
            settled = min(given, family) if ending == SWAPPED else given if ending == GIVEN_MOVED else family
            if step > FAMILIES and (
                not (a[MIDDLE] and b[MIDDLE]) if ending == MIDDLES else settled <= SIMILAR
            ):
                continue
            i, i_stop, j, j_stop = _STEPS[step]
            other, other_chance = level, chance
            level, chance = _closest(a[i:i_stop], b[j:j_stop], min(i, j) == GIVEN, context)
            if (
                step > FAMILIES
                and (other < level or (other == level and other_chance < chance))
                and step == ending
            ):
                level, chance, other, other_chance = other, other_chance, level, chance
            if step == GIVENS:
                given, given_chance = level, chance
            elif step == FAMILIES:
                family, family_chance = level, chance
            elif step == MIDDLES:
                middle = level
            elif level > FAMILIAR:
                continue
            elif step == SWAPPED:
                family, family_chance = ELSEWHERE if other == DIFFERENT else level, chance
                given, given_chance = ELSEWHERE if other == EQUAL else other, other_chance
            elif step == GIVEN_MOVED:
                given, given_chance, middle = ELSEWHERE, chance, ABSENT
            elif step == FAMILY_MOVED:
                family, family_chance, middle = level if given == ELSEWHERE else ELSEWHERE, chance, ABSENT
        if family == DIFFERENT:
            given_chance = max(given_chance, FASHION)
            family = NOTHING_ALIKE if LOOK_ALIKE <= given <= DIFFERENT else family
        levels[0, pair], chances[0, pair] = given if given != ABSENT else MISSING, given_chance
        levels[1, pair], chances[1, pair] = family if family != ABSENT else MISSING, family_chance
        if middle != ABSENT:
            spelt = min(context[0][a[MIDDLE]].length, context[0][b[MIDDLE]].length) > 1
            levels[2, pair] = AGREES if middle < LOOK_ALIKE else DISAGREES + spelt
        for slot in range(GENERATION, FORM_OF_ADDRESS + 1):
            if a[slot] and b[slot]:
                levels[3 + slot - GENERATION, pair] = AGREES if a[slot] == b[slot] else DISAGREES
