"""Sort the words of an address into its parts, whether it comes in one cell or in many."""

from typing import Any

from strclust.arrays.hashing import Ids
from strclust.fields.tokens.splitting import COMMA, GLUED, HASH_SIGN, Bytes
from strclust.fields.tokens.vocabulary import LETTER, LISTED, NO_WORD, NUMBER, PLAIN, Words
from strclust.runtime.jit import kernel, subkernel

STREET_TYPE, UNIT_WORD, SIDE, COMPASS_WORD, ORDINAL, STOP_WORD, COMMONPLACE, HALF = range(LISTED, LISTED + 8)
ROLES = (
    ("street type", STREET_TYPE),
    ("unit", UNIT_WORD),
    ("side", SIDE),
    ("compass", COMPASS_WORD),
    ("ordinal", ORDINAL),
    ("stop", STOP_WORD),
    ("commonplace", COMMONPLACE),
    ("half", HALF),
    ("word", PLAIN),
)

# Slots. DOOR is a key of house and postcode, and KEY one of house, street and town.
HOUSE, UNIT, STREET, PLACE = 0, 1, 4, 8
POSTCODE, COMPASS, TYPE, FRACTION, DOOR, KEY, WIDTH = range(11, 18)
# What a column holds.
HOUSE_COLUMN, ADDRESS_COLUMN, UNIT_COLUMN, PLACE_COLUMN, POSTCODE_COLUMN = range(5)


@subkernel
def _put(slots: Ids, word: int, first: int, stop: int) -> None:
    for slot in range(first, stop):
        if not slots[slot] or slots[slot] == word:
            slots[slot] = word
            return


@subkernel
def _read_address(ids: Ids, gaps: Bytes, words: Words, slots: Ids) -> None:
    in_unit = in_place = named = typed = False
    previous, house_here = STOP_WORD, False
    for position in range(len(ids)):
        word, gap = ids[position], gaps[position]
        role, length = words[word].role, words[word].length
        following = words[ids[position + 1]].role if position + 1 < len(ids) else STOP_WORD
        glued_on = position + 1 < len(ids) and gaps[position + 1] == GLUED
        housed = slots[HOUSE] != NO_WORD
        in_place |= gap == COMMA and named and (housed or typed)
        in_unit = (in_unit and (gap == GLUED or previous == UNIT_WORD)) or (gap == HASH_SIGN and housed)
        in_unit &= not (in_place and role == NUMBER and length == 5)  # FL is Florida too.
        first = stop = 0
        if role == NUMBER and not in_unit:
            if glued_on and following in (ORDINAL, STREET_TYPE):  # 63rd
                first, stop, named = STREET, PLACE, True
            elif length >= 4 and named and (house_here or length >= 5):
                first, stop, in_place = POSTCODE, COMPASS, True
            elif not housed or slots[HOUSE] == word:
                first, stop, house_here = HOUSE, UNIT, True
            elif not named and (following == STREET_TYPE or typed or position + 1 == len(ids)):  # 12 54 St
                first, stop, named = STREET, PLACE, True
            elif named or not house_here:
                first, stop, in_unit = UNIT, STREET, True
        elif role == HALF:
            first, stop = FRACTION, DOOR
        elif role == UNIT_WORD:
            in_unit = True
        elif role == SIDE or (role != STOP_WORD and in_unit and (length <= 2 or role == NUMBER)):
            first, stop = UNIT, STREET
        elif gap == GLUED and previous == NUMBER and role in (ORDINAL, STREET_TYPE):
            pass
        elif previous == NUMBER and (role == LETTER or (role == COMPASS_WORD and gap == GLUED)):  # 12a
            first, stop = UNIT, STREET
        elif role == STREET_TYPE and not in_place:
            slots[TYPE], typed = word if named or not typed else slots[TYPE], True
            in_place = named and housed and following != STREET_TYPE and following != COMPASS_WORD
        elif role == COMPASS_WORD and not in_place:
            first, stop = COMPASS, TYPE
        elif role in (PLAIN, COMPASS_WORD, COMMONPLACE):
            in_place |= named and previous == NUMBER and housed and typed
            first, stop = (PLACE, POSTCODE) if in_place else (STREET, PLACE)
            named = True
        _put(slots, word, first, stop)
        previous = role if role != STOP_WORD or not in_unit else previous
    if slots[STREET] == NO_WORD and slots[HOUSE] != NO_WORD:  # 12 North Street
        slots[STREET] = slots[COMPASS] if slots[COMPASS] != NO_WORD else slots[TYPE]
        slots[COMPASS] = NO_WORD


@subkernel
def _is_street(ids: Ids, words: Words) -> bool:
    """Say whether a cell has a house number and a street type, as when a row has slipped one column along."""
    numbered = typed = False
    for word in ids:
        numbered |= words[word].role == NUMBER and words[word].length < 5
        typed |= words[word].role == STREET_TYPE
    return numbered and typed


@kernel
def arrange(offsets: Any, ids: Ids, gaps: Bytes, columns: Any, words: Words, table: Ids) -> None:
    """Fill each row's slots from its cells. A part that two columns repeat is kept once."""
    for row in range(len(table)):
        slots = table[row]
        for column in range(len(columns)):
            holds, cell = columns[column], column * len(table) + row
            start, stop = offsets[cell], offsets[cell + 1]
            if holds == ADDRESS_COLUMN or (
                holds == PLACE_COLUMN and not slots[STREET] and _is_street(ids[start:stop], words)
            ):
                _read_address(ids[start:stop], gaps[start:stop], words, slots)
                continue
            for position in range(start, stop):
                role, first, end = words[ids[position]].role, UNIT, STREET
                if holds == PLACE_COLUMN:
                    first, end = PLACE, POSTCODE if role != STREET_TYPE else PLACE
                    if role == NUMBER and words[ids[position]].length >= 4:
                        first, end = POSTCODE, COMPASS
                elif holds == HOUSE_COLUMN and position == start:
                    first, end = HOUSE, UNIT
                if role not in (UNIT_WORD, STOP_WORD):
                    _put(slots, ids[position], first, end)
