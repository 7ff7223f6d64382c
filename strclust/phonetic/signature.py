"""The signatures of a whole list of names."""

from collections.abc import Iterable

from strclust.errors import StrclustError, check_type, suggest
from strclust.phonetic.phonix_code import phonix_of_each
from strclust.phonetic.soundex_code import soundex

CODES = ("soundex", "phonix")


def signatures(names: Iterable[str], code: str = "phonix", length: int = 4) -> list[str]:
    """Return the `code` of every name. Only Phonix has a choice of `length`.

    >>> signatures(["Knight", "Nite", ""]), signatures(["Knight", "Nite"], "soundex")
    (['N300', 'N300', ''], ['K523', 'N300'])
    """
    if isinstance(names, str):
        raise StrclustError("Give a list of names. For one name, call soundex() or phonix().")
    check_type("names", names, Iterable, "a list of strings")
    if str(code) not in CODES:
        raise StrclustError(f'There is no phonetic code "{code}". {suggest(str(code), CODES)}')
    names = names.tolist() if hasattr(names, "tolist") else names  # A column is slow to step through.
    if code == "phonix":
        return phonix_of_each(list(names), length)
    if length != 4:
        raise StrclustError("A Soundex code is always 4 characters long. For another length, use Phonix.")
    return list(map(soundex, names))
