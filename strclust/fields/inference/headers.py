"""What a header hints that its column holds, and what part the column plays."""

import re
from functools import cache, lru_cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from strclust.fields.tokens.wordlists import word_lists
from strclust.folding import fold

SUBJECT, SECONDARY, VARIANT, AMOUNT, OFFICIAL, _ALONE = (
    "subject", "secondary", "variant", "amount", "official", "alone"
)  # fmt: skip
SHORTEST_INSIDE = 5  # letters that a hint needs before it counts inside a longer word
SHORTEST_ENDING = 4  # or at its end, where a compound says what it is: "Schulname"
LONGEST_HEADER = 40  # letters that are searched for one
# These say whose or what sort a value is, so they yield to a hint of the value itself: "Customer phone".
_OWNERS = ("name", "organisation", "text", "row id", "identifier", "date", "birth date", "address")
_TABLES = Path(__file__).parents[2] / "tables"  # which needs the words too, to find the row of headers
_NAME_ENDINGS = ("name", "naam", "navn", "namn", "nimi", "名")
_FIRST_SIGN = "\u3040"  # from here on, scripts put a word in a sign or two and no space after it


class Hint(NamedTuple):
    kind: str
    role: str


@cache
def _phrases() -> dict[str, Hint]:
    phrases: dict[str, Hint] = {}
    for section, entries in word_lists("header_words", _TABLES).items():
        if section == "other":
            continue
        kind, _, role = section.partition(": ")
        hint = Hint("identifier", OFFICIAL) if kind == "official identifier" else Hint(kind, role)
        phrases |= dict.fromkeys(fold(" ".join(entry[0] for entry in entries).replace("_", "")).split(), hint)
    return phrases


def header_words(header: str) -> list[str]:
    """Return a header's words, folded.

    >>> header_words("BillingZIP_Code2")
    ['billing', 'zip', 'code']
    """
    return re.findall(r"[^\s\d]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)))


def _among_words(words: list[str]) -> dict[Hint, tuple[int, ...]]:
    ranks: dict[Hint, tuple[int, ...]] = {}
    for start in range(len(words)):
        for stop in range(start + 1, min(start + 4, len(words)) + 1):
            phrase = "".join(words[start:stop])
            hint = _phrases().get(phrase)
            if hint is None or (hint.role == _ALONE and stop - start < len(words)):
                continue
            # A short word such as "day" or "line" hints only where it is much of the header.
            if len(words) <= 2 * (stop - start) or len(phrase) > 4 or (len(words) < 4 and len(phrase) > 2):
                yields = _OWNERS.index(hint.kind) if hint.kind in _OWNERS else len(_OWNERS)
                ranks[hint] = max(ranks.get(hint, ()), (stop - start, yields, stop))
    return ranks


def _within_words(words: list[str]) -> dict[Hint, tuple[int, ...]]:
    joined = "".join(words)[:LONGEST_HEADER]
    ranks: dict[Hint, tuple[int, ...]] = {}
    for start, stop in combinations(range(len(joined) + 1), 2):
        shortest = SHORTEST_ENDING if stop == len(joined) else SHORTEST_INSIDE
        long = stop - start >= (2 if joined[start] >= _FIRST_SIGN else shortest)
        if long and (hint := _phrases().get(joined[start:stop])) and hint.role != _ALONE:
            ranks[hint] = max(ranks.get(hint, ()), (hint.kind not in _OWNERS[:3], stop - start))
    return ranks


@lru_cache(maxsize=1 << 12)
def _read(header: str) -> list[Hint]:
    words = header_words(header)
    ranks = _among_words(words) or _within_words(words)
    return sorted(ranks, key=ranks.__getitem__, reverse=True)


def hints(header: str) -> list[str]:
    """Return the kinds that a header hints at, the likeliest first.

    >>> hints("Customer e-mail address")[0], hints("Fecha de nacimiento")[0], hints("電話番号")[0]
    ('mail', 'birth date', 'phone')
    """
    kinds = list(dict.fromkeys(hint.kind for hint in _read(header)))
    return ["name", *sorted(kinds)] if "family name" in kinds and "given name" in kinds else kinds


def roles(header: str) -> set[str]:
    """Return the parts that a header says its column plays.

    >>> roles("Account Owner"), roles("Lieferantenname"), roles("Name")
    ({'secondary'}, {'subject'}, set())
    """
    return {hint.role for hint in _read(header)} - {"", _ALONE}


def is_one_hint(header: str) -> bool:
    """Say whether a header is a known phrase and nothing more, as "Name" is and "Area name" is not."""
    return "".join(header_words(header)) in _phrases()


def says_name(header: str) -> bool:
    """Say whether a header holds a word for "name", as "Supplier name" does and "Supplier notes" does not."""
    return Hint("name", "") in _read(header) or "".join(header_words(header)).endswith(_NAME_ENDINGS)
