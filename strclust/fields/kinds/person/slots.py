"""Sort the words of a person's name into given, middle and family names, however they were entered."""

from typing import Any

from strclust.arrays.hashing import Ids
from strclust.fields.tokens.splitting import COMMA
from strclust.fields.tokens.vocabulary import LETTER, LISTED, NO_WORD, NUMBER, Words
from strclust.runtime.jit import kernel, subkernel

MALE_TITLE, FEMALE_TITLE, TITLE, GENERATION_WORD, PARTICLE, LEADING_SURNAME = range(LISTED, LISTED + 6)
ROLES = (
    ("male title", MALE_TITLE),
    ("female title", FEMALE_TITLE),
    ("title", TITLE),
    ("generation", GENERATION_WORD),
    ("particle", PARTICLE),
    ("leading surname", LEADING_SURNAME),
)

# Slots. Words between the first and the last of a full name may be given or family names.
GIVEN, MIDDLE, FAMILY, GENERATION, FORM_OF_ADDRESS, SOUND, KEY, WIDTH = 0, 1, 3, 5, 6, 7, 8, 9
# What a column holds.
GIVEN_COLUMN, MIDDLE_COLUMN, FAMILY_COLUMN, AFFIX_COLUMN, FULL_COLUMN, FAMILY_FIRST_COLUMN = range(6)
MOST_NAMES = 12


@subkernel
def _put(slots: Ids, word: int, first: int, stop: int) -> bool:
    """Put a word in the first free slot of a range, unless the record has it. Say if it is now there."""
    for slot in range(GENERATION):
        if slots[slot] == word:
            return True
    for slot in range(first, stop):
        if slots[slot] == NO_WORD:
            slots[slot] = word
            return True
    return False


@subkernel
def _read_cell(ids: Ids, gaps: Any, holds: int, words: Words, slots: Ids, names: Ids) -> tuple[int, int]:
    """Copy a cell's names to `names`; return their count, and how many of them precede a comma."""
    count = before_comma = 0
    spare, comma = NO_WORD, False
    for position in range(len(ids)):
        word, role = ids[position], words[ids[position]].role
        comma |= gaps[position] == COMMA
        if role == GENERATION_WORD and (position or holds == AFFIX_COLUMN):
            slots[GENERATION] = word
        elif role in (MALE_TITLE, FEMALE_TITLE) and (position == 0 or position < len(ids) - 1):
            # Mr and Mrs is a couple, and says nothing of either.
            slots[FORM_OF_ADDRESS] = -1 if slots[FORM_OF_ADDRESS] and slots[FORM_OF_ADDRESS] != word else word
            spare = word if holds == FAMILY_COLUMN else spare
        elif role in (TITLE, GENERATION_WORD, PARTICLE):
            spare = word if role == PARTICLE or holds == FAMILY_COLUMN else spare
        elif role != NUMBER and count < MOST_NAMES:
            before_comma = count if comma and not before_comma else before_comma
            names[count] = word
            count += 1
    if spare and count < (2 if holds >= FULL_COLUMN else 1):  # Le and Al are names too.
        leads = count == 1 and ids[0] == spare
        names[count] = names[0] if leads else spare
        names[0] = spare if leads else names[0]
        before_comma = 1 if count and comma else 0
        count += 1
    return count, before_comma


@kernel
def arrange(
    offsets: Any, ids: Ids, gaps: Any, columns: Any, words: Words, known: int, names: Ids, table: Ids
) -> None:
    """Fill each row's slots from its cells. A name that two columns repeat is kept once.

    Words whose id is below `known` are listed ones, such as given names.
    """
    for row in range(len(table)):
        slots = table[row]
        for column in range(len(columns)):
            holds, cell = columns[column], column * len(table) + row
            start, stop = offsets[cell], offsets[cell + 1]
            count, before_comma = _read_cell(ids[start:stop], gaps[start:stop], holds, words, slots, names)
            family_start, family_stop = 0, count if holds == FAMILY_COLUMN else 0
            if holds >= FULL_COLUMN and count:
                leading = holds == FAMILY_FIRST_COLUMN or words[names[0]].role == LEADING_SURNAME
                if before_comma > 1 and names[0] < known <= names[before_comma] and not leading:
                    count, before_comma = before_comma, 0  # Nina Abara, FACP
                elif (
                    leading
                    and count > 1
                    and not before_comma
                    and words[names[count - 1]].role != LEADING_SURNAME
                ):
                    before_comma = 1
                family_start, family_stop = (0, before_comma) if before_comma else (count - 1, count)
                while not before_comma and family_start and words[names[family_start]].role == LETTER:
                    family_start, family_stop = family_start - 1, family_stop - 1  # Smith J R
            settled = holds >= FULL_COLUMN and slots[FAMILY] != NO_WORD
            for index in range(count if holds != AFFIX_COLUMN else 0):
                if family_start <= index < family_stop and not settled:
                    _put(slots, names[index], FAMILY, GENERATION)
                else:
                    _put(slots, names[index], MIDDLE if holds == MIDDLE_COLUMN else GIVEN, FAMILY)
        slots[FORM_OF_ADDRESS] = max(slots[FORM_OF_ADDRESS], NO_WORD)
