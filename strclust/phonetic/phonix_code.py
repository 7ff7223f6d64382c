"""Phonix (Gadd 1990): the single key, the two-part code and its three grades of likeness."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

lazy import numpy as np

from strclust.errors import StrclustError
from strclust.phonetic.letters import latin_letters
lazy from strclust.phonetic import phonix_kernels
lazy from strclust.phonetic.phonix_rules import DIGIT_OF, VOWELS

LONGEST_CODE = 64


class TwoPartCode(NamedTuple):
    """`retrieval` finds the names that may sound alike; `ending` grades them."""

    retrieval: str
    ending: str


class Likeness(IntEnum):
    """How likely two names are to sound alike. Every grade but `UNLIKE` is true."""

    UNLIKE = 0
    LEAST_LIKELY = 1
    LESS_LIKELY = 2
    LIKELY = 3


def _refuse_length(length: object) -> StrclustError:
    return StrclustError(
        f"A Phonix code's length is a whole number from 1 to {LONGEST_CODE}, not {length!r}."
    )


def phonix(name: str, length: int = 4) -> str:
    """Return a letter ("v" for any vowel) and digits, `length` in all; "" when `name` has no letters.

    >>> phonix("Knight"), phonix("Nite"), phonix("Eager", length=6)
    ('N300', 'N300', 'v20000')
    """
    if type(length) is not int or not 1 <= length <= LONGEST_CODE:
        raise _refuse_length(length)
    if type(name) is not str or not name.isascii():
        name = latin_letters(name)
    code = bytearray(length)
    return code.decode() if phonix_kernels.fill_code(name.encode(), code) else ""


def phonix_of_each(names: Sequence[str], length: int = 4) -> list[str]:
    """Return `phonix` of every name, from one pass over their bytes."""
    if type(length) is not int or not 1 <= length <= LONGEST_CODE:
        raise _refuse_length(length)
    plain = [name if type(name) is str and name.isascii() else latin_letters(name) for name in names]
    sizes = np.fromiter(map(len, plain), np.int64, len(plain))
    text, stops = np.frombuffer("".join(plain).encode(), np.uint8), sizes.cumsum()
    codes = phonix_kernels.phonix_codes(text, stops - sizes, stops, length, length)
    return list(codes.astype(np.uint32).view(f"U{length}").reshape(-1).tolist())


def respelled(name: str) -> str:
    """Return the letters of `name` after Phonix's substitutions.

    >>> respelled("Christopher")
    'KRISTOFEAH'
    """
    return str(phonix_kernels.respelled(latin_letters(name).encode()))


def phonix_parts(name: str) -> TwoPartCode:
    """Return the code of the name's stem and that of its ending sound; both "" when it has no letters.

    >>> phonix_parts("Knight")
    TwoPartCode(retrieval='N5', ending='3')
    """

    def digits(part: str) -> str:
        return "".join(DIGIT_OF[letter] for letter, _ in groupby(filter(DIGIT_OF.__contains__, part)))

    if not (word := respelled(name)):
        return TwoPartCode("", "")
    first = "v" if word[0] in VOWELS else word[0]
    if word.endswith("ES"):
        word = word[:-2] + "S"
    elif word[-1] in "AIOUY":
        word += "E"
    stem = max(word[:-1].rfind(vowel) for vowel in VOWELS) + 1
    return TwoPartCode(first + digits(word[:stem]), digits(word[stem:]))


def phonix_likeness(name: str, candidate: str) -> Likeness:
    """Grade a candidate that has the name's retrieval code by how well their endings agree.

    >>> [phonix_likeness("Wood", other).name for other in ("Wade", "Woods", "Wool", "Smith")]
    ['LIKELY', 'LESS_LIKELY', 'LEAST_LIKELY', 'UNLIKE']
    """
    sought, found = phonix_parts(name), phonix_parts(candidate)
    if not sought.retrieval or sought.retrieval != found.retrieval:
        return Likeness.UNLIKE
    if sought.ending == found.ending:
        return Likeness.LIKELY
    one_digit_more = sought.ending == found.ending[:-1] or found.ending == sought.ending[:-1]
    return Likeness.LESS_LIKELY if one_digit_more and found.ending else Likeness.LEAST_LIKELY
