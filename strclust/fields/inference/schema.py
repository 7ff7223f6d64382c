"""Group recognised columns into the fields that are compared."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.fields.field import Field, SourceColumn
from strclust.fields.inference.choosing import NOTHING_SAID, Said, choose_columns
from strclust.fields.inference.combined import take_apart
from strclust.fields.inference.kinds import COMBINED, KINDS
from strclust.fields.inference.placeholders import placeholders
from strclust.fields.inference.profile import PROFILED, Profile
from strclust.fields.inference.recognise import EMPTY
from strclust.fields.inference.subject import PERSON
from strclust.fields.kinds.address import field as address
from strclust.fields.kinds.codes import Category, Sex, Territory, WebAddress
from strclust.fields.kinds.contacts import with_strays
from strclust.fields.kinds.dates import PARTS, Date
from strclust.fields.kinds.identifiers import Identifier
from strclust.fields.kinds.mail import Mail
from strclust.fields.kinds.person import field as person
from strclust.fields.kinds.phones import Phone
from strclust.fields.kinds.quantities import Number, Position
from strclust.fields.kinds.text.field import Text
from strclust.fields.kinds.variants import Size, Variant
from strclust.fields.tokens.phrases import MOST_WORDS

SAMPLE = 32_000  # rows; enough for a list of millions to show some pairs of duplicates
_SIMPLE: dict[str, type[Field]] = {
    "mail": Mail,
    "phone": Phone,
    "date": Date,
    "birth date": Date,
    "web address": WebAddress,
    "identifier": Identifier,
    "category": Category,
    "sex": Sex,
    "state or country": Territory,
    "area": Territory,
    "variant": Variant,
    "size": Size,
    "number": Number,
    "position": Position,
    "name": person.Person,
    "address": address.Address,
}


class RecognisedColumn(NamedTuple):
    """What a column was taken for, and the field that it feeds, if it is compared."""

    name: str
    kind: str
    field: str | None


@dataclass(frozen=True)
class Schema:
    columns: tuple[RecognisedColumn, ...]
    fields: tuple[Field, ...]
    head: Field | None  # the field that names the entity; it comes first
    subject: str | None = None  # what a row was taken to be: "person", "organisation" or "thing"
    warnings: tuple[str, ...] = ()


def draw_sample(cells: pl.DataFrame) -> pl.DataFrame:
    """Return some rows, chosen and ordered by their content alone."""
    if not cells.width:
        return cells
    hashes = cells.hash_rows().to_numpy()
    rows = np.argpartition(hashes, SAMPLE)[:SAMPLE] if len(cells) > SAMPLE else np.arange(len(cells))
    rows = rows[np.argsort(hashes[rows])]
    # The rows that are read closely come in an order that letter case and blanks do not change.
    first = cells[rows[:PROFILED]].select(pl.all().fill_null("").str.to_lowercase().str.strip_chars())
    rows[:PROFILED] = rows[np.argsort(first.hash_rows().to_numpy(), kind="stable")]
    return cells[rows]


def _field(
    name: str, sources: list[SourceColumn], profiles: list[Profile], head: bool, people: bool
) -> Field:
    group = KINDS[sources[0].kind].field or sources[0].kind
    if group in _SIMPLE:
        return _SIMPLE[group].fitted(name, tuple(sources), people, [column.cells for column in profiles])
    longest = max(len(words) for column in profiles for words in column.words)
    return Text(name, tuple(sources), people, min(longest + 4, MOST_WORDS), head, profiles[0].rows)


def _groups(kinds: Mapping[str, str], people: bool) -> dict[str, list[str]]:
    """Return the columns of each field, by the field's name."""
    shared = {
        name: "birth date" if kind in PARTS and people else KINDS[kind].field for name, kind in kinds.items()
    }
    groups: dict[str, list[str]] = {}
    for name, group in shared.items():
        groups.setdefault(group or (f"{name} column" if name in shared.values() else name), []).append(name)
    return groups


def build_schema(
    sample: pl.DataFrame,
    profiles: Mapping[str, Profile],
    kinds: Mapping[str, str],
    said: Said = NOTHING_SAID,
    sides: NDArray[np.bool_] | None = None,
) -> Schema:
    """Make fields of the columns that say who a row is. `sides` marks the rows of a second table."""
    sample, profiles, parted, parts = take_apart(sample, profiles, kinds)
    comparable = {name: kind for name, kind in parted.items() if kind in KINDS and profiles[name].filled}
    said = Said(*(frozenset(name for name in comparable if parts[name].column in names) for names in said))
    choice = choose_columns(sample, profiles, comparable, said, sides)
    compared, head = choice.kinds, choice.head
    people = choice.subject == PERSON
    groups = _groups(compared, people)
    if choice.stand_in:
        groups = {"name": [*groups.pop("name"), choice.stand_in], **groups}

    def source(name: str) -> SourceColumn:
        kind = compared.get(name, comparable[name])
        blanks = placeholders(profiles[name], kind, sample.head(PROFILED), head)
        return SourceColumn(parts[name].column, kind, blanks, parts[name].pattern)

    def shown(name: str) -> str:
        if kinds[name] == COMBINED or kinds[name] not in KINDS:
            return kinds[name]
        return compared.get(name) or choice.left_out.get(name, EMPTY)

    fields = {
        group: _field(group, [*map(source, names)], [profiles[name] for name in names], head in names, people)
        for group, names in groups.items()
    }
    homes = {name: group for group, names in groups.items() for name in names}
    first = fields[homes[head]] if head else None
    columns = tuple(RecognisedColumn(name, shown(name), homes.get(name)) for name in kinds)
    ordered = with_strays(person.as_staff(sorted(fields.values(), key=lambda field: field is not first)))
    return Schema(columns, ordered, ordered[0] if first else None, choice.subject, choice.warnings)
