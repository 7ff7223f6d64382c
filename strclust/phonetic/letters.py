"""Reduce a name to the letters A to Z, which are all that a phonetic code knows."""

from anyascii import anyascii

from strclust.errors import StrclustError


class _Spellings(dict[int, str]):
    def __missing__(self, code: int) -> str:
        spelled = anyascii(chr(code)) if chr(code).isalpha() else ""  # or symbols would be spelled out
        self[code] = letters = "".join(filter(str.isalpha, spelled))
        return letters


_SPELLINGS = _Spellings()
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())


def latin_letters(name: str) -> str:
    """Return the letters of `name`, without accents, and those of other scripts transliterated.

    >>> latin_letters("O'Néill 3rd"), latin_letters("Иванов")
    ('ONeillrd', 'Ivanov')
    """
    if not isinstance(name, str):
        raise StrclustError(f'A phonetic code needs a string, not {name!r}. Give "" for a missing name.')
    return (
        name.encode().translate(None, _NOT_LETTERS).decode() if name.isascii() else name.translate(_SPELLINGS)
    )
