"""Sort the words of a person's name into given, middle and family names, however they were entered."""

from typing import Any

from strclust.arrays.hashing import Ids
from strclust.fields.tokens.splitting import COMMA
from strclust.fields.tokens.vocabulary import LETTER, LISTED, NO_WORD, NUMBER, PLAIN, Words
from strclust.runtime.jit import kernel, subkernel

CONJUNCTION, LEGAL_FORM, ALIAS_WORD, BIRTH_WORD, MALE_TITLE, FEMALE_TITLE, TITLE = range(LISTED, LISTED + 7)
GENERATION_WORD, PARTICLE, PARTICLE_OR_NAME, LEADING_SURNAME, VIETNAMESE, TRADE = range(TITLE + 1, TITLE + 7)
EASTERN = TRADE + 1
MASCULINE, FEMININE = EASTERN + 1, EASTERN + 2  # by their endings
EASTERN_SURNAMES = ("eastern surname", "eastern surname or syllable", "eastern syllable or surname")
ROLES = (
    ("conjunction", CONJUNCTION),
    ("legal form", LEGAL_FORM),
    ("alias", ALIAS_WORD),
    ("birth name", BIRTH_WORD),
    ("male title", MALE_TITLE),
    ("female title", FEMALE_TITLE),
    ("title", TITLE),
    ("generation", GENERATION_WORD),
    ("particle", PARTICLE),
    ("particle or name", PARTICLE_OR_NAME),
    ("leading surname", LEADING_SURNAME),
    ("vietnamese surname", VIETNAMESE),
    *((section, EASTERN) for section in EASTERN_SURNAMES),
    ("firm", TRADE),
)

# Slots. Words between the first and the last of a full name may be given or family names. ALIAS holds a
# nickname or a partner's given name. PARTY is empty for one person, and holds a conjunction for a couple and
# a legal form for a firm, whose words fill all the slots before GENERATION.
ALIAS, GIVEN, MIDDLE, FAMILY = 0, 1, 2, 4
GENERATION, FORM_OF_ADDRESS, PARTY, SOUND, KEY, WIDTH = 6, 7, 8, 9, -1, 11
# A list in two scripts has further slots before the key: one filled if the name is not Latin, and terms.
SCRIPT = 10
# What a column holds. That of firms counts only where the others are blank.
GIVEN_COLUMN, MIDDLE_COLUMN, FAMILY_COLUMN, AFFIX_COLUMN = range(4)
FULL_COLUMN, FAMILY_FIRST_COLUMN, EITHER_FIRST_COLUMN, FIRM_COLUMN = range(4, 8)
MOST_NAMES = 12


@subkernel
def is_given_name(word: int, words: Words, known: int) -> bool:
    """Say whether a word is listed as a given name. Listed words have the ids below `known`."""
    return bool(word < known and words[word].role not in (LEADING_SURNAME, VIETNAMESE, EASTERN))


@subkernel
def _put(slots: Ids, word: int, first: int, stop: int) -> None:
    """Put a word in the first free slot of a range, unless the record has it."""
    for slot in range(GENERATION):
        if slots[slot] == word:
            return
    for slot in range(first, stop):
        if slots[slot] == NO_WORD:
            slots[slot] = word
            return


@subkernel
def _read_cell(ids: Ids, gaps: Any, holds: int, words: Words, slots: Ids, names: Ids) -> tuple[int, int, int]:
    """Copy a cell's names to `names`. Return their count, how many precede a comma, and any name at birth."""
    count = before_comma = 0
    spare, birth_name, comma, aside = NO_WORD, NO_WORD, False, PLAIN
    for position in range(len(ids)):
        word, role, last = ids[position], words[ids[position]].role, position == len(ids) - 1
        comma |= gaps[position] == COMMA and (count > 0 or spare != NO_WORD)
        if role == PARTICLE_OR_NAME and (position or holds == FAMILY_COLUMN):
            role = PARTICLE
        if role == CONJUNCTION and (position or holds == AFFIX_COLUMN) and holds != FAMILY_COLUMN:
            slots[PARTY], aside = word, role
        elif role in (ALIAS_WORD, BIRTH_WORD) and not last:
            aside = role
        elif role == GENERATION_WORD and (position or holds == AFFIX_COLUMN):
            slots[GENERATION] = word
        elif role in (MALE_TITLE, FEMALE_TITLE) and (
            position == 0 or not last or (holds == GIVEN_COLUMN and not count)
        ):
            # Mr and Mrs is a couple, and says nothing of either.
            slots[FORM_OF_ADDRESS] = -1 if slots[FORM_OF_ADDRESS] and slots[FORM_OF_ADDRESS] != word else word
            spare = word if holds == FAMILY_COLUMN else spare
        elif role in (TITLE, GENERATION_WORD, PARTICLE, CONJUNCTION):
            surname = holds == FAMILY_COLUMN or (role == TITLE and last and count == 1 and not comma)
            spare = word if (role == PARTICLE or surname) and aside == PLAIN else spare
        elif role == NUMBER or holds == AFFIX_COLUMN:
            continue
        elif aside == BIRTH_WORD or (aside == ALIAS_WORD and holds == FAMILY_COLUMN):
            birth_name = word
        elif aside != PLAIN:
            _put(slots, word, ALIAS, GIVEN)
        elif count < MOST_NAMES:
            before_comma = count if comma and not before_comma else before_comma
            names[count] = word
            count += 1
    if spare and count < (2 if holds >= FULL_COLUMN else 1):  # Le and Sen are names too.
        leads = count == 1 and ids[0] == spare
        names[count] = names[0] if leads else spare
        names[0] = spare if leads else names[0]
        before_comma = 1 if count and comma else 0
        count += 1
    return count, before_comma, birth_name


@subkernel
def _place_names(names: Ids, before_comma: int, holds: int, words: Words, known: int, slots: Ids) -> None:
    count, called = len(names), -1
    family_start, family_stop = 0, count if holds == FAMILY_COLUMN else 0
    if holds >= FULL_COLUMN and count:
        first, last = words[names[0]].role, words[names[count - 1]].role
        eastern = first in (LEADING_SURNAME, VIETNAMESE)
        leading = holds == FAMILY_FIRST_COLUMN or eastern
        spelt, given = count, 0  # the words before any last initials, and the first known given name
        while spelt > 1 and words[names[spelt - 1]].role == LETTER:
            spelt -= 1
        while given < spelt and not is_given_name(names[given], words, known):
            given += 1
        if first != LETTER and spelt < count:
            leading |= spelt == 1 or given > 0 or names[1] < known  # SMITH JOHN R, but not Ana Ruiz M.
        if first != LETTER and holds == EITHER_FIRST_COLUMN:
            leading |= 0 < given < spelt and names[spelt - 1] < known
        if before_comma > 1 and names[0] < known <= names[before_comma] and not leading:
            count, before_comma = before_comma, 0  # Nina Abara, FACP
        elif leading and count > 1 and not before_comma and not (eastern and last == first and count == 2):
            before_comma = 2 if given == 2 < spelt and not eastern else 1
        family_start, family_stop = (0, before_comma) if before_comma else (min(spelt, count) - 1, count)
        if first == VIETNAMESE and before_comma == 1 and last != LETTER:
            called = count - 1
            _put(slots, names[called], GIVEN, FAMILY)
    settled = holds >= FULL_COLUMN and slots[FAMILY] != NO_WORD
    for index in range(count):
        if family_start <= index < family_stop and not settled:
            _put(slots, names[index], FAMILY, GENERATION)
        elif index != called:
            _put(slots, names[index], MIDDLE if holds == MIDDLE_COLUMN else GIVEN, FAMILY)


@kernel
def arrange(offsets: Any, ids: Ids, gaps: Any, columns: Any, context: Any, table: Ids) -> None:
    """Fill each row's slots from its cells. A name that two columns repeat is kept once.

    Words whose id is below `known` are listed ones, such as given names. `firm` is the word that marks one.
    """
    words, known, firm, names = context
    for row in range(len(table)):
        slots = table[row]
        for column in range(len(columns)):
            cell = column * len(table) + row
            for position in range(offsets[cell], offsets[cell + 1]):
                if columns[column] == FIRM_COLUMN or words[ids[position]].role in (LEGAL_FORM, TRADE):
                    slots[PARTY] = firm
        for column in range(len(columns)):
            holds, cell = columns[column], column * len(table) + row
            start, stop = offsets[cell], offsets[cell + 1]
            if slots[PARTY] == firm:
                for position in range(start, stop if holds != AFFIX_COLUMN else start):
                    if words[ids[position]].role not in (CONJUNCTION, LEGAL_FORM, PARTICLE):
                        _put(slots, ids[position], ALIAS, GENERATION)
                continue
            count, comma, birth_name = _read_cell(
                ids[start:stop], gaps[start:stop], holds, words, slots, names
            )
            if comma and holds == FAMILY_COLUMN and not slots[GIVEN]:
                holds = FULL_COLUMN
            _place_names(names[:count], comma, holds, words, known, slots)
            if birth_name:
                _put(slots, birth_name, FAMILY + (holds == GIVEN_COLUMN), GENERATION)
        slots[FORM_OF_ADDRESS] = NO_WORD if slots[PARTY] else max(slots[FORM_OF_ADDRESS], NO_WORD)
