"""Which columns `--merge` must take from one row, and which of their cells say the same."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.errors import StrclustError
from strclust.fields import KINDS
from strclust.fields.inference.kinds import REGION
from strclust.fields.inference.recognise import IGNORED, ROW_ID
from strclust.fields.inference.schema import Schema, draw_sample
from strclust.fields.kinds.address import field as address
from strclust.fields.kinds.address.slots import ROLES
from strclust.fields.kinds.dates import parse_dates
from strclust.fields.kinds.phones import phone_meanings
from strclust.fields.tokens.splitting import NO_GIST, Splitter, gists, is_listed
from strclust.fields.tokens.transliteration import to_ascii
from strclust.fields.tokens.vocabulary import NO_LEXICON, NO_PLACEHOLDERS, Lexicon, tokenise
from strclust.fields.tokens.wordlists import words_of
from strclust.jobs.choices import is_ours
from strclust.jobs.content import Hashes
from strclust.jobs.recognition.spelling import plain_cells
from strclust.jobs.survivorship.flags import Flag, flag_of
from strclust.matching import Settings
from strclust.matching.layout import table_schema

_VAGUE = ("text", "category", "number", "constant", "empty")


class Part(NamedTuple):
    """A column, what it holds, and the values in it that stand for no value."""

    name: str
    kind: str
    placeholders: tuple[str, ...] = ()
    flag: Flag | None = None

    def is_placeholder(self, cells: pl.Series) -> NDArray[np.bool_]:
        found = gists(to_ascii(cells))
        listed = is_listed(found, _placeholder_gists(self.placeholders))
        marks = np.flatnonzero(found == NO_GIST)
        listed[marks] = cells.gather(marks).str.contains(r"^[\s?.*-]*$").to_numpy()
        return listed

    def meanings(self, cells: pl.Series) -> Hashes:
        """Return a hash of each cell, equal for the spellings of one phone number, date or address.

        >>> len(set(Part("home", "address").meanings(pl.Series(["12 N. Main St", "12 north main street"]))))
        1
        """
        if self.kind == "phone":
            plain = phone_meanings(cells)
        elif self.kind in ("date", "birth date"):
            plain = _hashes(parse_dates(cells))
        elif self.kind in ("address", "place", "unit"):
            plain = _wording(cells, address.SPLITTER, Lexicon.of("address", ROLES))
        else:
            return _hashes(cells)
        unread = np.flatnonzero(plain == 0)
        plain[unread] = _hashes(cells.gather(unread))
        return plain


@dataclass(frozen=True)
class Unit:
    """Columns that describe one thing, and so come from one row. An address has its street first."""

    parts: tuple[Part, ...]
    is_address: bool = False


def find_units(
    text: pl.DataFrame, schema: Schema, settings: Settings, rows: int, alone: Collection[str], id: str | None
) -> list[Unit]:
    """Group the columns of a table of so many `rows`, of which `text` may be the sample.

    An address is one unit even where the user kept it out of the comparison. A flag, the `id` and the
    columns that have a rule of their own stand `alone`.
    """
    if any(column.kind == IGNORED and not is_ours(column.name) for column in schema.columns):
        everything = replace(settings, columns=(), ignore=tuple(filter(is_ours, text.columns)))
        with suppress(StrclustError):  # Nothing is comparable unless the user insists.
            schema = table_schema(draw_sample(text), rows, everything)
    placeholders = {source.column: source.placeholders for field in schema.fields for source in field.sources}
    located = [
        at
        for at, (_, kind, _) in enumerate(schema.columns)
        if kind == REGION or (kind in KINDS and KINDS[kind].field in ("address", "position"))
    ]
    groups = defaultdict(list)
    for at, (name, kind, field) in enumerate(schema.columns):
        # What stands between the parts of an address, such as a second line, is part of it.
        between = kind in _VAGUE and at - 1 in located and at + 1 in located
        key = None if at in located or between else (field or name, bool(field))
        flag = None if name == id or is_ours(name) else flag_of(name, text[name])
        if flag == Flag.STATUS and (key is None or (field and kind not in _VAGUE)):
            flag = None  # A street or a name says nothing about contact.
        if name in alone or name == id or flag not in (None, Flag.STATUS):
            key = name, False
        groups[key].append(
            Part(name, ROW_ID if name == id else kind, tuple(placeholders.get(name, ())), flag)
        )
    return [
        Unit(tuple(sorted(parts, key=lambda part: part.kind != "address")), is_address=key is None)
        for key, parts in groups.items()
    ]


@lru_cache(maxsize=32)
def _placeholder_gists(placeholders: tuple[str, ...]) -> Hashes:
    return gists(to_ascii(pl.Series([*placeholders, *words_of("placeholders", "always")])))


def _hashes(cells: pl.Series) -> Hashes:
    """Return a hash that is blind to case, spaces and the spelling of a number, and 0 for a blank."""
    plain = plain_cells(cells.fill_null("")).str.replace_all(" ", "", literal=True)
    return (plain.hash() * (plain != "")).to_numpy(writable=True)


def _wording(cells: pl.Series, splitter: Splitter, lexicon: Lexicon = NO_LEXICON) -> Hashes:
    return tokenise([(to_ascii(cells), NO_PLACEHOLDERS)], splitter, lexicon).wordings()
