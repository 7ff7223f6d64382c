"""Compare the firms and trusts that a list of people holds, with each other and with its people."""

from typing import Any

from strclust.arrays.hashing import Ids
from strclust.fields.kinds.person.slots import GENERATION, KEY, PARTY
from strclust.fields.tokens.phrases import cover
from strclust.fields.tokens.splitting import Bytes
from strclust.fields.tokens.vocabulary import Words
from strclust.runtime.jit import kernel, subkernel

EQUAL, NEARLY_EQUAL, CONTAINED, DIFFERENT = range(1, 5)
MATCHED = 0.8  # the similarity from which a word is taken for a slip or a short form of another


@subkernel
def _pack(slots: Ids, packed: Ids) -> int:
    count = 0
    for slot in range(GENERATION):
        packed[count] = slots[slot]
        count += slots[slot] != 0
    return count


@kernel
def compare_firms(
    lefts: Ids, rights: Ids, words: Words, text: Bytes, work: Any, packed: Ids, out: Any
) -> None:
    """Fill the level and chance of pairs of which one at least is a firm; the other may not be marked so."""
    levels, chances = out
    for pair in range(len(lefts)):
        a, b = lefts[pair], rights[pair]
        left, right = packed[0, : _pack(a, packed[0])], packed[1, : _pack(b, packed[1])]
        if len(left) == 0 or len(right) == 0:
            continue
        cover(left, right, words, text, work)
        left_over = right_over = 0
        worst = 1.0
        for index in range(len(left)):
            left_over, worst = left_over + (work[1][2, index] < MATCHED), min(worst, work[1][2, index])
        for index in range(len(right)):
            right_over += work[1][3, index] < MATCHED
        if left_over == right_over == 0:
            levels[pair] = EQUAL if worst >= 1 else NEARLY_EQUAL
        elif min(left_over, right_over) == 0 and a[PARTY] == b[PARTY] and min(len(left), len(right)) > 1:
            levels[pair] = CONTAINED
        else:
            levels[pair] = DIFFERENT
        chances[pair] = min(words[a[KEY]].share, words[b[KEY]].share)
