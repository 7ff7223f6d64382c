"""Flags that forbid contact or mark a death, which outrank any majority."""

import unicodedata
from enum import Enum, auto
from functools import cache

import polars as pl

from strclust.fields.tokens.wordlists import words_of

FLAG_SHARE = 0.8  # of a column's filled cells that must say yes or no, for it to be a flag
_STEM = 5  # letters from which an entry of the word list is found inside other words
_LONGEST_STATUS = 60  # characters; a longer cell is a note, in which a word may mean anything


class Flag(Enum):
    FORBIDS = auto()  # Do not call, Deceased: whatever is not a no wins
    PERMITS = auto()  # Consent: a no wins
    RARE = auto()  # any other flag that most rows lack: somebody set it on purpose
    STATUS = auto()  # a cell may itself say "Unsubscribed"


def flag_of(header: str, sample: pl.Series) -> Flag:
    """Return what kind of flag a column is.

    >>> [flag_of(name, pl.Series(["0", "1"])).name for name in ("HasOptedOutOfFax", "Einwilligung", "VIP")]
    ['FORBIDS', 'PERMITS', 'RARE']
    """
    filled, name = sample.filter(sample != ""), pl.Series([header])
    yes, no = (int(says(filled, answer).sum()) for answer in ("yes", "no"))
    is_flag = yes + no >= FLAG_SHARE * len(filled)
    if _forbids(name).item():
        return Flag.FORBIDS
    if is_flag and (_permits(name).item() or _plain(name).str.contains(_only("contact")).item()):
        return Flag.PERMITS
    return Flag.RARE if is_flag and 2 * yes <= len(sample) else Flag.STATUS


def forbidding(flag: Flag, cells: pl.Series) -> pl.Series:
    """Say which cells of a column forbid contact.

    >>> forbidding(Flag.STATUS, pl.Series(["Active", "Ne pas contacter", "not deceased", "死亡"])).to_list()
    [False, True, False, True]
    """
    if flag == Flag.FORBIDS:
        return ~(says(cells, "no") | _permits(cells) | cells.str.contains(r"^[0\W]*$"))
    stated = (cells.str.len_chars() <= _LONGEST_STATUS) & _forbids(cells)
    return stated | says(cells, "no") if flag == Flag.PERMITS else stated


def says(cells: pl.Series, answer: str) -> pl.Series:
    """Say which cells spell "yes", or which "no"."""
    return _bare(cells).str.strip_chars().str.strip_suffix(".0").is_in(_entries(answer))


def _forbids(cells: pl.Series) -> pl.Series:
    text = _plain(cells)
    stated, denied = text.str.contains(_any("forbids")), text.str.contains(_negated("forbids"))
    return (stated & ~denied) | text.str.contains(_negated("contact", "permits"))


def _permits(cells: pl.Series) -> pl.Series:
    text = _plain(cells)
    return text.str.contains(f"{_any('permits')}|{_negated('forbids')}") & ~_forbids(cells)


def _bare(cells: pl.Series) -> pl.Series:
    return cells.str.to_lowercase().str.normalize("NFKD").str.replace_all(r"[\p{Mn}'’]", "")


def _plain(cells: pl.Series) -> pl.Series:
    """Return the words of a header or a status, one space apart."""
    words = _bare(cells.str.replace_all(r"(\p{Ll})(\p{Lu})", "$1 $2"))
    return words.str.replace_all(r"[^\p{L}\p{M}]+", " ").str.strip_chars()


@cache
def _entries(*sections: str) -> list[str]:
    return _bare(pl.Series(sorted(words_of("flags", *sections)))).to_list()


@cache
def _any(*sections: str) -> str:
    def pattern(entry: str) -> str:
        if len(entry) >= _STEM or unicodedata.east_asian_width(entry[0]) == "W":
            return f"{entry}|(?:^| ){' ?'.join(entry)}"
        return f"(?:^| ){entry}(?: |$)"

    return f"(?:{'|'.join(map(pattern, _entries(*sections)))})"


def _negated(*sections: str) -> str:
    """Match a negation that stands at most two words before one of these, or is written together with it."""
    negation = "|".join(_entries("negation"))
    entries = "|".join(entry for entry in _entries(*sections) if len(entry) >= _STEM - 1)
    return rf"(?:^| )(?:{negation})(?:(?: \S+){{0,2}} ?{_any(*sections)}|(?:{entries}))"


def _only(section: str) -> str:
    return rf"^(?:(?:e )?(?:{'|'.join(_entries(section))})\S{{0,5}} ?)+$"
