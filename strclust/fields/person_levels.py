"""Compare the names of two people, whose parts may be swapped, left out or in each other's place."""

from typing import Any

from strclust.fields.field import MISSING
from strclust.fields.interning import Ids
from strclust.fields.name_words import DIFFERENT, ELSEWHERE, EQUAL, FAMILIAR, LOOK_ALIKE, SIMILAR, relate
from strclust.fields.person_slots import FAMILY, FORM_OF_ADDRESS, GENERATION, GIVEN, MIDDLE
from strclust.runtime.jit import kernel, subkernel

AGREES, DISAGREES = 1, 2
NOTHING_ALIKE = DIFFERENT + 1  # a family name's level when the given names differ too
ABSENT = 99
# With another family name, a given name counts as at least this common: fashions in names are local.
FASHION = 0.003


@subkernel
def _closest(left: Ids, i: int, right: Ids, j: int, context: Any) -> tuple[int, float]:
    """Relate the closest two names of the parts that start at slots i and j."""
    best, chance = ABSENT, 0.0
    for m in range(i, i + (1 if i == GIVEN else 2)):
        for n in range(j, j + (1 if j == GIVEN else 2)):
            if left[m] and right[n]:
                level, odds = relate(left[m], right[n], min(i, j) == GIVEN, context)
                if level < best or (level == best and odds < chance):
                    best, chance = level, odds
    return best, chance


@subkernel
def _crossed(a: Ids, b: Ids, i: int, j: int, context: Any) -> tuple[int, float, int, float]:
    """Relate each record's part i to the other's part j; the closer of the two comes first."""
    level, chance = _closest(a, i, b, j, context)
    other, other_chance = _closest(a, j, b, i, context)
    if other < level or (other == level and other_chance < chance):
        return other, other_chance, level, chance
    return level, chance, other, other_chance


@kernel
def compare_names(lefts: Ids, rights: Ids, context: Any, levels: Any, chances: Any) -> None:
    """Fill the levels of given name, family name, middle name, generation and form of address."""
    for pair in range(len(lefts)):
        a, b = lefts[pair], rights[pair]
        given, given_chance = _closest(a, GIVEN, b, GIVEN, context)
        family, family_chance = _closest(a, FAMILY, b, FAMILY, context)
        middle = ABSENT
        if min(given, family) > SIMILAR:
            level, chance, other, other_chance = _crossed(a, b, GIVEN, FAMILY, context)
            if level <= FAMILIAR and (other != DIFFERENT or max(given, family) == ABSENT):
                family, family_chance = level, chance
                given, given_chance = ELSEWHERE if other == EQUAL else other, other_chance
        if a[MIDDLE] or b[MIDDLE]:
            middle = _closest(a, MIDDLE, b, MIDDLE, context)[0]
            for part in range(GIVEN, FAMILY + 1, FAMILY - GIVEN):
                if (given if part == GIVEN else family) > SIMILAR:
                    level, chance, _, _ = _crossed(a, b, part, MIDDLE, context)
                    if level <= FAMILIAR and part == GIVEN:
                        given, given_chance, middle = ELSEWHERE, chance, ABSENT
                    elif level <= FAMILIAR:
                        family, family_chance, middle = ELSEWHERE, chance, ABSENT
        if family == DIFFERENT:
            given_chance = max(given_chance, FASHION)
            family = NOTHING_ALIKE if LOOK_ALIKE <= given <= DIFFERENT else family
        levels[0, pair], chances[0, pair] = given if given != ABSENT else MISSING, given_chance
        levels[1, pair], chances[1, pair] = family if family != ABSENT else MISSING, family_chance
        if middle != ABSENT:
            levels[2, pair] = AGREES if middle < LOOK_ALIKE else DISAGREES
        for slot in range(GENERATION, FORM_OF_ADDRESS + 1):
            if a[slot] and b[slot]:
                levels[3 + slot - GENERATION, pair] = AGREES if a[slot] == b[slot] else DISAGREES
