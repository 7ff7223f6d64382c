"""Read a name again beside another that shows which of its words is the family name.

Whichever part leads, the words keep their order round a ring: given, middle, family, and given again.
"""

from strclust.arrays.hashing import Ids
from strclust.fields.kinds.person.name_words import EASTERN_KEY
from strclust.fields.kinds.person.slots import (
    EASTERN,
    FAMILY,
    GENERATION,
    GIVEN,
    MIDDLE,
    SOUND,
    is_given_name,
)
from strclust.fields.tokens.splitting import Bytes
from strclust.fields.tokens.vocabulary import NO_WORD, Words
from strclust.runtime.jit import subkernel


@subkernel
def _after(name: Ids, slot: int) -> int:
    """Return the next filled slot round the ring."""
    while True:
        slot = slot + 1 if slot + 1 < GENERATION else GIVEN
        if name[slot]:
            return slot


@subkernel
def _given_names_fit(mine: int, guide: Ids, words: Words, text: Bytes, known: int) -> bool:
    """Say whether a word agrees so well with the guide's given name that it must be the name's own."""
    a, b = words[mine], words[guide[GIVEN]]
    initial = a.length == 1 or (b.length == 1 and mine < known)
    # J. Thomas is not Thomas Jones.
    return bool(
        mine == guide[GIVEN]
        or (initial and not is_given_name(guide[FAMILY], words, known) and text[a.start] == text[b.start])
    )


@subkernel
def reread(name: Ids, guide: Ids, words: Words, text: Bytes, known: int, out: Ids) -> bool:
    """Fill `out` with the slots of a name that holds the guide's family name elsewhere, if they then agree.

    Words whose id is below `known` are listed ones, such as given names.
    """
    first = GIVEN
    while first < FAMILY and name[first] != guide[FAMILY]:
        first += 1
    if first == FAMILY or guide[FAMILY] == NO_WORD or guide[GIVEN] == NO_WORD:
        return False
    second = _after(name, first)
    both = name[second] == guide[FAMILY + 1]
    if not both and _given_names_fit(name[second], guide, words, text, known):
        given, second = second, -1
    else:
        given = _after(name, second)
        # Its next word is a second family name, unless the guide has another word in that place.
        unopposed = guide[FAMILY] >= known and words[guide[MIDDLE]].length <= 1
        stays = both and given == GIVEN
        if not (stays or ((both or unopposed) and _given_names_fit(name[given], guide, words, text, known))):
            return False
    if given == first:
        return False
    for slot in range(SOUND):
        out[slot] = NO_WORD if GIVEN <= slot < GENERATION else name[slot]
    out[FAMILY], out[FAMILY + 1] = name[first], name[second] if second >= 0 else NO_WORD
    for slot in range(GIVEN, FAMILY):
        if given != first:
            out[slot], given = name[given], _after(name, given)
    return True


@subkernel
def _orderliness(name: Ids, words: Words, known: int) -> int:
    """Count the listed words that stand where they belong: a given name, and a surname."""
    surname = name[FAMILY] < known and not is_given_name(name[FAMILY], words, known)
    return int(is_given_name(name[GIVEN], words, known)) + int(surname)


@subkernel
def is_surer(a: Ids, b: Ids, words: Words, known: int) -> bool:
    """Say whether the first name is the better guide, where either could be."""
    mine, theirs = _orderliness(a, words, known), _orderliness(b, words, known)
    if mine != theirs:
        return mine > theirs
    return bool(words[a[FAMILY]].value > words[b[FAMILY]].value)  # Any rule that ignores row order will do.


@subkernel
def turn_both(a: Ids, b: Ids, words: Words, out: Ids) -> bool:
    """Fill `out` with two names turned round, if both lead with one Chinese or Korean surname: Lu Jiaxin."""
    if (
        a[GIVEN] != b[GIVEN]
        or words[a[GIVEN]].role != EASTERN
        or a[FAMILY] == b[FAMILY]
        or a[MIDDLE]
        or b[MIDDLE]
    ):
        return False
    if words[a[FAMILY]].value & EASTERN_KEY == 0 or words[b[FAMILY]].value & EASTERN_KEY == 0:
        return False
    for slot in range(SOUND):
        turned = FAMILY if slot == GIVEN else GIVEN if slot == FAMILY else slot
        out[0, slot], out[1, slot] = a[turned], b[turned]
    return True
