"""Reduce a name to the letters A to Z, which are all that a phonetic code knows."""

from anyascii import anyascii

from strclust.errors import StrclustError

_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())


def latin_letters(name: str) -> str:
    """Return the letters of `name`, without accents, and those of other scripts transliterated.

    >>> latin_letters("O'Néill 3rd"), latin_letters("Иванов")
    ('ONeillrd', 'Ivanov')
    """
    if not isinstance(name, str):
        raise StrclustError(f'A phonetic code needs a string, not {name!r}. Give "" for a missing name.')
    if not name.isascii():
        name = anyascii("".join(filter(str.isalpha, name)))  # or symbols would be spelled out
    return name.encode().translate(None, _NOT_LETTERS).decode()
