"""Compare two addresses. Their parts depend on one another, so they are judged as a whole."""

from typing import Any

from strclust.arrays.hashing import Ids
from strclust.fields.field import MISSING
from strclust.fields.kinds.address.slots import (
    COMMONPLACE,
    COMPASS,
    FRACTION,
    HOUSE,
    KEY,
    PLACE,
    POSTCODE,
    STREET,
    TYPE,
    UNIT,
)
from strclust.fields.tokens.phrases import cover, filled_to
from strclust.fields.tokens.splitting import Bytes
from strclust.fields.tokens.vocabulary import NO_WORD, NUMBER, Words
from strclust.fields.tokens.word_similarity import is_slip, shared_start
from strclust.runtime.jit import kernel, subkernel

# Rows of the comparison. Of the first three, only the finest that both records allow is filled.
BY_STREET, BY_POSTCODE, BY_PLACE, BY_UNIT = range(4)
SAME_BUILDING, MISSPELT, NO_NUMBER, NUMBER_SLIP, OTHER_TOWN, SAME_STREET, SAME_NUMBER, NEARBY, FAR = range(
    1, 10
)
SAME_POSTCODE, POSTCODE_SLIP, SAME_PLACE, SAME_DISTRICT, OTHER_POSTCODE = range(1, 6)
SAME, DIFFERENT = 1, 2

SAME_NAME = 0.7  # how much of the shorter street or town name the other must cover
LARGEST_BUILDING = 0.02  # a greater share of a list at one address may be one large entity
STREET_IN_TOWN = 0.05  # the most of a town's people that one street is taken to hold


@subkernel
def _clash(a: Ids, b: Ids, slot: int) -> bool:
    return bool(a[slot] != b[slot] and a[slot] != NO_WORD and b[slot] != NO_WORD)


@subkernel
def _same_name(left: Ids, right: Ids, words: Words, text: Bytes, work: Any) -> float:
    """Return the share of records that hold the name that both runs of words spell, or -1 if they differ."""
    equal, share = 0 < len(left) == len(right), 1.0
    for i in range(len(left) if equal else 0):
        equal, share = equal and left[i] == right[i], min(share, words[left[i]].share)
    if equal:
        return share
    if len(left) == 0 or len(right) == 0 or max(cover(left, right, words, text, work)) < SAME_NAME:
        return -1.0
    left_share = right_share = 1.0
    for i in range(len(left)):
        left_share = min(left_share, words[left[i]].share if work[1][2, i] else 1.0)
    for j in range(len(right)):
        right_share = min(right_share, words[right[j]].share if work[1][3, j] else 1.0)
    return max(left_share, right_share)  # a misspelling is as common as the name that was meant


@subkernel
def _locality(a: Ids, b: Ids, town: float, words: Words, text: Bytes) -> tuple[int, float]:
    """Return the level of two postcodes, given the share of their common town, and its chance."""
    if a[POSTCODE] == NO_WORD or b[POSTCODE] == NO_WORD:
        return MISSING, town
    x, y = words[a[POSTCODE]], words[b[POSTCODE]]
    if a[POSTCODE] == b[POSTCODE]:
        return SAME_POSTCODE, float(x.share)
    if is_slip(x, y, text):
        return POSTCODE_SLIP, min(town, 0.1 * town + 5.0 * max(x.share, y.share))
    if town >= 0:
        return SAME_PLACE, town
    return SAME_DISTRICT if shared_start(x, y, text) >= 3 else OTHER_POSTCODE, -1.0


@subkernel
def _street_level(
    a: Ids, b: Ids, street: float, area: float, located: bool, words: Words, text: Bytes
) -> Any:
    """Return the level and chance, given the shares of a common street and area (-1 if there is none)."""
    x, y = words[a[HOUSE]], words[b[HOUSE]]
    numbered = a[HOUSE] != NO_WORD and b[HOUSE] != NO_WORD
    same_number = numbered and a[HOUSE] == b[HOUSE] and a[FRACTION] == b[FRACTION]
    same_number = same_number and not _clash(a, b, COMPASS)
    if street < 0 or (words[a[STREET]].role == NUMBER and _clash(a, b, TYPE)):  # 7th Street and 7th Avenue
        if area < 0:
            return FAR, 0.0
        return (SAME_NUMBER, area * (x.share + 0.003)) if same_number else (NEARBY, area)
    if located and area < 0:
        telling = same_number and words[a[STREET]].role != COMMONPLACE
        return (OTHER_TOWN, street * (x.share + 0.003)) if telling else (FAR, 0.0)
    street = min(street, area * STREET_IN_TOWN) if located else street
    if same_number:
        alike = a[STREET] == b[STREET] and not _clash(a, b, TYPE)
        building = max(words[a[KEY]].share, words[b[KEY]].share)
        return SAME_BUILDING if alike else MISSPELT, min(building + street * x.share, LARGEST_BUILDING)
    if not numbered:
        return NO_NUMBER, street
    if a[HOUSE] != b[HOUSE] and max(x.length, y.length) > 1 and is_slip(x, y, text):
        return NUMBER_SLIP, 0.2 * street
    return SAME_STREET, street


@subkernel
def _unit_level(left: Ids, right: Ids) -> int:
    shared = 0
    for i in range(len(left)):
        for j in range(len(right)):
            shared += left[i] == right[j]
    fewer = min(len(left), len(right))
    return MISSING if fewer == 0 else SAME if shared == fewer else DIFFERENT


@kernel
def compare_addresses(lefts: Ids, rights: Ids, words: Words, text: Bytes, work: Any, out: Any) -> None:
    levels, chances = out
    for pair in range(len(lefts)):
        a, b = lefts[pair], rights[pair]
        town = street = -1.0
        for step in range(2):
            start, stop = (STREET, PLACE) if step else (PLACE, POSTCODE)
            share = _same_name(
                a[start : filled_to(a, start, stop)], b[start : filled_to(b, start, stop)], words, text, work
            )
            town, street = (town, share) if step else (share, street)
        placed = a[PLACE] != NO_WORD and b[PLACE] != NO_WORD
        postcode, area = _locality(a, b, town, words, text)
        if a[STREET] != NO_WORD and b[STREET] != NO_WORD:
            level, chance = _street_level(a, b, street, area, placed or postcode != MISSING, words, text)
            levels[BY_STREET, pair], chances[BY_STREET, pair] = level, chance
            if level <= NO_NUMBER:
                levels[BY_UNIT, pair] = _unit_level(
                    a[UNIT : filled_to(a, UNIT, STREET)], b[UNIT : filled_to(b, UNIT, STREET)]
                )
        elif postcode != MISSING:
            if area < 0 and postcode == POSTCODE_SLIP:
                area = 5.0 * max(words[a[POSTCODE]].share, words[b[POSTCODE]].share)
            levels[BY_POSTCODE, pair], chances[BY_POSTCODE, pair] = postcode, area
        elif placed:
            levels[BY_PLACE, pair], chances[BY_PLACE, pair] = SAME if town >= 0 else DIFFERENT, town
