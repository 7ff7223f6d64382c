"""Read a cell that holds a name and then an address as two columns."""

from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from strclust.fields.field import part_of
from strclust.fields.inference.kinds import COMBINED, look_of_people
from strclust.fields.inference.profile import Profile
from strclust.fields.tokens.wordlists import words_of

END_OF_NAME = "\x1f"  # closes a name that comes from a column of its own, so that it is not parted
# The address starts at the house number: the first number, unless it is the first word and no street follows.
_STREET = rf"\d\S*(?:\s+[^\s,\d]+){{1,3}}\s+(?i:{'|'.join(sorted(words_of('address', 'street type')))})\b"
_WHOLE_NAME, _LEADING_NAME = f".*{END_OF_NAME}", r"\s*(?:\d[^\s,]*)?\D*"
_NAME = rf"(?s)^(?:({_WHOLE_NAME})|{_STREET}|({_LEADING_NAME})).*"
_ADDRESS = rf"(?s)^(?:{_WHOLE_NAME}|({_STREET})|{_LEADING_NAME})"


class CellPart(NamedTuple):
    column: str
    pattern: str | None = None  # for `part_of`, where only a part of each cell is meant


class Parted(NamedTuple):
    """A table's sample, in which each combined column has become two."""

    sample: pl.DataFrame
    profiles: dict[str, Profile]
    kinds: dict[str, str]
    parts: dict[str, CellPart]


def leading_name(column: Profile) -> tuple[str, Profile]:
    """Return the kind and the profile of the names that a combined column starts with."""
    names = Profile(part_of(column.cells, _NAME), column.rows)
    return "name" if look_of_people(names) > 0.5 else "organisation", names


def take_apart(sample: pl.DataFrame, profiles: Mapping[str, Profile], kinds: Mapping[str, str]) -> Parted:
    """Return these columns, with the name keeping a combined column's header and the address beside it."""
    parted = Parted(sample, dict(profiles), dict(kinds), {name: CellPart(name) for name in kinds})
    for column in [name for name, kind in kinds.items() if kind == COMBINED]:
        named, _ = leading_name(profiles[column])
        for name, kind, pattern in ((f"{column}\0address", "address", _ADDRESS), (column, named, _NAME)):
            cells = part_of(sample[column], pattern).alias(name)
            parted.profiles[name], parted.kinds[name] = Profile(cells, profiles[column].rows), kind
            parted.parts[name] = CellPart(column, pattern)
            parted = parted._replace(sample=parted.sample.with_columns(cells))
    return parted
