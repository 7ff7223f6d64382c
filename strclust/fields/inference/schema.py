"""Group recognised columns into the fields that are compared."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from strclust.fields.field import Field, Source
from strclust.fields.inference.combined import take_apart
from strclust.fields.inference.headers import hints
from strclust.fields.inference.kinds import COMBINED, KINDS
from strclust.fields.inference.placeholders import placeholders
from strclust.fields.inference.profile import Profile
from strclust.fields.inference.recognise import EMPTY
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
from strclust.fields.tokens.phrases import MOST_WORDS

SAMPLE = 4000  # rows from which columns are recognised
# More columns than these add time, and little evidence that the others lack.
MOST_DESCRIPTIONS, MOST_OF_A_KIND, SURPLUS = 20, 8, "surplus"
_DESCRIPTIONS = ("category", "number", "date", "text", "organisation")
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
    "number": Number,
    "position": Position,
    "name": person.Person,
    "address": address.Address,
}


class Column(NamedTuple):
    """What a column was taken for, and the field that it feeds, if it is compared."""

    name: str
    kind: str
    field: str | None


@dataclass(frozen=True)
class Schema:
    columns: tuple[Column, ...]
    fields: tuple[Field, ...]
    head: Field | None  # the field that names the entity; it comes first


def draw_sample(cells: pl.DataFrame) -> pl.DataFrame:
    """Return some rows, chosen and ordered by their content alone."""
    if not cells.width:
        return cells
    hashes = cells.hash_rows().to_numpy()
    rows = np.argpartition(hashes, SAMPLE)[:SAMPLE] if len(cells) > SAMPLE else np.arange(len(cells))
    sample = cells[rows[np.argsort(hashes[rows])]]
    plain = pl.DataFrame([column.fill_null("").str.to_lowercase().str.strip_chars() for column in sample])
    return sample[np.argsort(plain.hash_rows().to_numpy(), kind="stable")]


def _head_column(kinds: Mapping[str, str], profiles: Mapping[str, Profile]) -> str | None:
    """Return the column that best names the entity: a person, else an organisation, else a title."""
    fullest = max((profiles[name].filled for name in kinds), default=0)
    has_title = any(kind == "text" and hints(name)[:1] == ["text"] for name, kind in kinds.items())

    def merit(name: str) -> tuple[float, ...]:
        column, kind, hinted = profiles[name], kinds[name], hints(name)[:1]
        # Beside a title, a name that is not headed as one is an author's or a director's.
        personal = KINDS[kind].field == "name" and not (has_title and kind == "name" and hinted != ["name"])
        titled = kind == "organisation" or hinted in (["name"], ["text"])
        varied = column.distinct / column.filled * (column.mean_words < 20)
        return column.filled > 0.6 * fullest, personal, titled and varied > 0.15, round(3 * varied)

    named = ("name", "given name", "family name", "organisation", "text")
    return max((name for name in kinds if kinds[name] in named), key=merit, default=None)


def _field(name: str, sources: list[Source], profiles: list[Profile], head: bool, people: bool) -> Field:
    group = KINDS[sources[0].kind].field or sources[0].kind
    if group in _SIMPLE:
        return _SIMPLE[group].fitted(name, tuple(sources), people, [column.cells for column in profiles])
    longest = max(len(words) for column in profiles for words in column.words)
    return Text(name, tuple(sources), people, min(longest + 4, MOST_WORDS), head)


def _surplus(kinds: Mapping[str, str], profiles: Mapping[str, Profile], head: str | None) -> set[str]:
    """Return the columns that a very wide table can spare: the emptiest, and then the last."""
    ranks: Counter[str] = Counter()
    spared = set()
    for name in sorted(kinds, key=lambda name: -round(4 * profiles[name].filled / profiles[name].sampled)):
        sort = "description" if kinds[name] in _DESCRIPTIONS else kinds[name]
        ranks[sort] += name != head
        if ranks[sort] > (MOST_DESCRIPTIONS if sort == "description" else MOST_OF_A_KIND) and name != head:
            spared.add(name)
    return spared


def _groups(kinds: Mapping[str, str], people: bool) -> dict[str, list[str]]:
    """Return the columns of each field, by the field's name."""
    shared = {
        name: "birth date" if kind in PARTS and people else KINDS[kind].field for name, kind in kinds.items()
    }
    groups: dict[str, list[str]] = {}
    for name, group in shared.items():
        groups.setdefault(group or (f"{name} column" if name in shared.values() else name), []).append(name)
    return groups


def build_schema(sample: pl.DataFrame, profiles: Mapping[str, Profile], kinds: Mapping[str, str]) -> Schema:
    """Make fields of the columns whose kind is one that is compared."""
    sample, profiles, parted, parts = take_apart(sample, profiles, kinds)
    compared = {name: kind for name, kind in parted.items() if kind in KINDS and profiles[name].filled}
    head = _head_column(compared, profiles)
    people = KINDS[compared[head]].field == "name" if head else "birth date" in compared.values()
    if not people:  # Any person named is a director or an author, not the entity.
        compared = {name: "text" if KINDS[kind].field == "name" else kind for name, kind in compared.items()}
    surplus = _surplus(compared, profiles, head)
    groups = _groups({name: kind for name, kind in compared.items() if name not in surplus}, people)

    def source(name: str) -> Source:
        blanks = placeholders(profiles[name], compared[name], sample, head)
        return Source(parts[name].column, compared[name], blanks, parts[name].pattern)

    def shown(name: str) -> str:
        if name in surplus or kinds[name] == COMBINED:
            return SURPLUS if name in surplus else COMBINED
        return compared.get(name, EMPTY if kinds[name] in KINDS else kinds[name])

    fields = {
        group: _field(group, [*map(source, names)], [profiles[name] for name in names], head in names, people)
        for group, names in groups.items()
    }
    homes = {name: group for group, names in groups.items() for name in names}
    first = fields[homes[head]] if head else None
    columns = tuple(Column(name, shown(name), homes.get(name)) for name in kinds)
    return Schema(columns, with_strays(sorted(fields.values(), key=lambda field: field is not first)), first)
