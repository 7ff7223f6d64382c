"""The parts of a firm's name that say what it is in law, and the name that it trades under."""

from functools import cache

import polars as pl
from anyascii import anyascii
lazy from cleanco import termdata

from strclust.fields.tokens.rewriting import any_of, rewritten
from strclust.fields.tokens.wordlists import words_of

_GAP = r"""[ \t,.;()"«»„“”-]"""


def _pattern(form: str) -> str:
    """Return a pattern for a form in any case, with or without its accents, dots and spaces."""
    parts: list[str] = []
    for letter in form.rstrip("."):
        if letter in "._ ":
            parts.append("" if parts[-1] == "[. ]*" else "[. ]*")
        elif letter.isalpha():
            plain = anyascii(letter) if letter < "\u0250" else letter  # Only Latin letters lose accents.
            parts.append(f"[{''.join(sorted({letter, letter.upper()[0], plain[0], plain[0].upper()}))}]")
        else:
            parts.append(f"[{letter}]")
    return "".join(parts)


def _listed(*sections: str) -> list[str]:
    return [_pattern(form) for form in words_of("legal_forms", *sections)]


def _abbreviations() -> list[str]:
    """Return patterns for cleanco's forms. Two letters are a form only with a dot or a slash between."""
    tables = (termdata.terms_by_type, termdata.terms_by_country)
    forms = {form.strip() for table in tables for terms in table.values() for form in terms if form.isascii()}
    patterns = []
    for form in forms - words_of("legal_forms", "not a form"):
        if len(letters := [letter for letter in form if letter.isalnum()]) > 2:
            patterns.append(_pattern(form))
        elif not form[1].isalnum():
            patterns.append(f"{_pattern(letters[0])}[./] ?{_pattern(letters[1])}")
    return patterns


@cache
def _at_either_end() -> tuple[str, str]:
    leading = any_of(_listed("leading", "in full"))
    trailing = any_of([*_listed("trailing", "in full"), *_abbreviations()])
    return rf"^{_GAP}*(?:{leading}[ .,\"«„“]+)+", rf"(?:[ ,(\"»”]{_GAP}*{trailing}\.?)+{_GAP}*$"


def without_legal_forms(cells: pl.Series) -> pl.Series:
    """Return names without the legal forms that lead or trail them, unless nothing else would be left.

    >>> names = pl.Series(["Drutex sp. z o.o.", "ООО Мост", "ソニー㈱", "The Limited"])
    >>> without_legal_forms(names).to_list()
    ['Drutex', 'Мост', 'ソニー', 'The Limited']
    """
    unspaced = sorted(words_of("legal_forms", "unspaced"), key=lambda form: (-len(form), form))
    bare = rewritten(
        cells,
        cells.str.len_bytes() != cells.str.len_chars(),
        lambda some: some.str.replace_many(unspaced, [""], leftmost=True),
    )
    leading, trailing = _at_either_end()
    bare = bare.str.replace(trailing, "").str.replace(leading, "")
    return cells.zip_with(bare.str.contains(rf"^(?:[Tt][Hh][Ee])?{_GAP}*$"), bare)


def has_legal_form(cells: pl.Series) -> pl.Series:
    """Say which names have a legal form."""
    return (without_legal_forms(cells) != cells).fill_null(False)


@cache
def trading_pattern() -> str:
    """Return the pattern of the words between a firm's name and another that it trades or traded under."""
    return rf"[ ,(-]+{any_of(_listed('trading as'))}[.:]* +"


def with_trading_name(cells: pl.Series) -> pl.Series:
    """Put in brackets the second name of cells that have two.

    >>> with_trading_name(pl.Series(["Amberly Inc d/b/a Noodle Barn"])).item()
    'Amberly (Noodle Barn)'
    """
    names = cells.str.replace(trading_pattern(), "\0").str.splitn("\0", 2).struct.unnest()
    own, trading = map(without_legal_forms, names)
    return own + " (" + trading.str.strip_chars_end(")") + ")"
