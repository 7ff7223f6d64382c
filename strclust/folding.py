"""Remove the differences of case, accent and punctuation that do not change what a text says."""

import unicodedata

from anyascii import anyascii

from strclust.errors import check_type

_APOSTROPHES = "'`´‘’ʼʻ"
# Marks that writers add or leave off at will. Indic and Thai vowel signs spell the word, and stay.
_OPTIONAL_MARKS = ("COMBINING", "ARABIC", "HEBREW", "VARIATION")
_KANA_VOICING = "\u3099\u309a"


def fold_character(character: str) -> str:
    """Return what one character folds to: letters, digits, a space or nothing."""
    if character in _APOSTROPHES or unicodedata.category(character) == "Cf":
        return ""
    parts = []
    for part in unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold()):
        category, name = unicodedata.category(part), unicodedata.name(part, "")
        if part in _APOSTROPHES:
            continue
        if category[0] == "M":
            parts.append("" if name.startswith(_OPTIONAL_MARKS) and part not in _KANA_VOICING else part)
        elif category[0] not in "LN":
            parts.append(" ")
        else:
            parts.append(anyascii(part).lower() if category == "Nd" or name.startswith("LATIN") else part)
    return "".join(parts)


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = folded = fold_character(chr(code))
        return folded


_FOLDS = _Folds()


def fold(text: str) -> str:
    """Return `text` in lower case, without accents or punctuation, its words one space apart.

    Every script keeps its own letters.

    >>> fold("  Siobhán O’Dwyer-Süß, ПЁТР ")
    'siobhan odwyer suss петр'
    """
    check_type("text", text, str, "a string")
    folded = " ".join(text.translate(_FOLDS).split())
    return folded if folded.isascii() else unicodedata.normalize("NFC", folded)
