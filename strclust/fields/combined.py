"""Read a cell that holds a name and then an address as two columns."""

from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from strclust.fields.kinds import COMBINED, KINDS
from strclust.fields.profile import Profile

_NAME, _ADDRESS = r"^(\D*)", r"(\d.*)"  # the address starts at the house number


class Part(NamedTuple):
    column: str
    pattern: str | None = None  # the part of each cell that is meant; by default all of it


class Parted(NamedTuple):
    """A table's sample, in which each combined column has become two."""

    sample: pl.DataFrame
    profiles: dict[str, Profile]
    kinds: dict[str, str]
    parts: dict[str, Part]


def leading_name(column: Profile) -> tuple[str, Profile]:
    """Return the kind and the profile of the names that a combined column starts with."""
    names = Profile(column.cells.str.extract(_NAME), column.rows)
    return "name" if KINDS["name"].evident(names) else "organisation", names


def take_apart(sample: pl.DataFrame, profiles: Mapping[str, Profile], kinds: Mapping[str, str]) -> Parted:
    """Return these columns, with the name keeping a combined column's header and the address beside it."""
    parted = Parted(sample, dict(profiles), dict(kinds), {name: Part(name) for name in kinds})
    for column in [name for name, kind in kinds.items() if kind == COMBINED]:
        for name, pattern in ((f"{column}\0address", _ADDRESS), (column, _NAME)):
            cells = sample[column].str.extract(pattern).alias(name)
            parted.profiles[name] = Profile(cells, profiles[column].rows)
            parted.kinds[name] = leading_name(profiles[column])[0] if name == column else "address"
            parted.parts[name] = Part(column, pattern)
            parted = parted._replace(sample=parted.sample.with_columns(cells))
    return parted
