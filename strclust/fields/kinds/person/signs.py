"""Tell people's names by their listed words, where a column has too few values to be judged by its look."""

import re
from functools import cache

import polars as pl

from strclust.fields.kinds.person.cleaning import EASTERN_NAME, plain_names, syllabic_name
from strclust.fields.kinds.person.nicknames import given_names
from strclust.fields.tokens.wordlists import words_of

WORDS = range(2, 7)  # of a whole name, with its titles
_PATRONYMIC = ("ovich", "evich", "ovych", "ovna", "evna", "ivna", "dottir")


@cache
def _signs() -> tuple[frozenset[str], frozenset[str]]:
    """Return the words that speak for a person, and those that speak against."""
    sections = ("male title", "female title", "leading surname", "vietnamese surname", "byname")
    generations = {word for word in words_of("person", "generation") if word.strip("iv")}
    firms = words_of("person", "firm", "legal form") | words_of("text", "generic", "compass")
    return (words_of("person", *sections) | generations | {*given_names()}) - firms, firms - {"dr", "prof"}


def is_personal(cells: pl.Series) -> pl.Series:
    """Say which cells have a title, a known given name or an eastern name's form, and no word for a firm.

    >>> is_personal(pl.Series(["Min-jun Park", "Osvaldo Pacheco Neto", "Ann Lee Dental", "Oxbow"])).to_list()
    [True, True, False, False]
    """
    personal, impersonal = _signs()

    def holds(name: str | None) -> bool:
        words = re.findall("[a-z0-9']+", name or "")
        if len(words) not in WORDS or any(word in impersonal or word[0].isdigit() for word in words):
            return False
        return words[0] != "the" and any(word in personal or word.endswith(_PATRONYMIC) for word in words)

    listed = pl.Series(map(holds, plain_names(cells, whole=True).str.to_lowercase()), dtype=pl.Boolean)
    return listed | cells.str.contains(f"{EASTERN_NAME}|{syllabic_name()}").fill_null(False)
