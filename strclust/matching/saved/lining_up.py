"""Line new rows' columns up with a saved list's. Headers come first: they read the same in any batch."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import polars as pl

from strclust.errors import StrclustError
from strclust.fields.field import Field, SourceColumn
from strclust.fields.inference.headers import hints
from strclust.fields.inference.kinds import KINDS
from strclust.fields.inference.pairing import UNPAIRED
from strclust.fields.inference.profile import Profile
from strclust.fields.inference.recognise import recognise
from strclust.fields.inference.schema import RecognisedColumn, Schema, draw_sample
from strclust.matching.layout import link_schema
from strclust.matching.saved.saved_list import SavedList
from strclust.tables.table import plain_name

FEWEST_PAIRED = 30  # rows; fewer share too few values with the saved list for columns to be paired by them
_IN_PARTS = ("name", "address", "birth date", "position")  # fields that may be split in several ways
_TITLES = ("name", "organisation", "text")


@dataclass(frozen=True)
class Continuation:
    schema: Schema  # the saved one, whose fields also draw on the new columns that it lacked
    names: Mapping[str, str]  # each new column's name in the saved list

    def cells(self, text: pl.DataFrame) -> pl.DataFrame:
        return pl.DataFrame({saved: text[name] for name, saved in self.names.items()})

    @property
    def columns(self) -> tuple[RecognisedColumn, ...]:
        """What each new column was taken for."""
        known = {column.name: column for column in self.schema.columns}
        return tuple(
            known.get(saved, RecognisedColumn("", UNPAIRED, None))._replace(name=name)
            for name, saved in self.names.items()
        )


class _Aligner:
    def __init__(self, saved: SavedList, headers: list[str]) -> None:
        self.schema, self.headers = saved.schema, headers
        by_plain = {plain_name(name): name for name in saved.cells.columns}
        self.names = {name: name for name in headers if name in saved.cells.columns}
        for name in self.rest:
            if (same := by_plain.get(plain_name(name))) and same not in self.names.values():
                self.names[name] = same
        self._given = set(self.names.values())

    @property
    def rest(self) -> list[str]:
        return [name for name in self.headers if name not in self.names]

    @property
    def free(self) -> list[RecognisedColumn]:
        """The compared columns that no new one continues yet."""
        taken = set(self.names.values())
        return [column for column in self.schema.columns if column.field and column.name not in taken]

    def place(self, name: str, kind: str) -> bool:
        """Let a new column of this kind continue a saved one, or else feed its field."""
        free, head = self.free, self.schema.head
        alike = [column for column in free if column.kind == kind]
        if not alike and kind in _TITLES and head and not head.of_people:
            alike = [column for column in free if column.field == head.name and column.kind in _TITLES]
        if len(alike) == 1 or (alike and KINDS[kind].field):
            self.names[name] = alike[0].name
            return True
        shared = KINDS[kind].field if kind in KINDS else None
        return shared in _IN_PARTS and self.extend(str(shared), name, [SourceColumn(name, kind)])

    def extend(self, field_name: str, name: str, sources: list[SourceColumn]) -> bool:
        """Let a field draw on a new column too, unless all its own columns came under their own names."""
        columns = [column.name for column in self.schema.columns if column.field == field_name]
        if set(columns) <= self._given:
            return False

        def extended(field: Field) -> Field:
            return field.with_sources(sources) if field.name == field_name else field

        fields, head = tuple(map(extended, self.schema.fields)), self.schema.head
        kept = [column for column in self.schema.columns if column.name != name]
        added = (*kept, RecognisedColumn(name, sources[0].kind, field_name))
        self.schema = replace(self.schema, columns=added, fields=fields, head=head and fields[0])
        self.names[name] = name
        return True


def line_up(saved: SavedList, headers: list[str], sample: pl.DataFrame, rows: int) -> Continuation:
    """Return how a table of so many `rows` continues the saved list. Its `sample` may be the whole."""
    aligner = _Aligner(saved, headers)
    if len(headers) == len(aligner.rest) == len(aligner.free) == 1 and not hints(headers[0]):
        aligner.names[headers[0]] = aligner.free[0].name
    for name in aligner.rest if rows < FEWEST_PAIRED else filter(_says_it_all, aligner.rest):
        any(aligner.place(name, kind) for kind in hints(name)[:2])
    if aligner.free and (unknown := [name for name in aligner.rest if (sample[name] != "").any()]):
        if rows >= FEWEST_PAIRED:
            _pair_by_values(aligner, saved, draw_sample(sample[unknown]), rows)
        else:
            profiles = [Profile(sample[name], rows, len(headers)) for name in unknown if not hints(name)]
            for name, kind in recognise(profiles, {}, insist=False).items():
                aligner.place(name, kind)
    continuation = Continuation(aligner.schema, {name: aligner.names.get(name, name) for name in headers})
    _check(saved, continuation)
    return continuation


def _says_it_all(header: str) -> bool:
    return len(hints(header)) == 1


def _pair_by_values(aligner: _Aligner, saved: SavedList, sample: pl.DataFrame, rows: int) -> None:
    kinds = {column.name: column.kind for column in aligner.free if column.name in saved.cells.columns}
    own = saved.cells[list(kinds)]
    try:
        settings = replace(saved.settings, columns=(), ignore=(), kinds=kinds)
        stacking = link_schema(draw_sample(own), sample, (len(own), rows), settings)
    except StrclustError:  # None of these columns has a counterpart.
        return
    for name, stacked in stacking.right_names.items():
        if stacked in kinds:
            aligner.names[name] = stacked
        for field in stacking.schema.fields if stacked not in kinds else ():
            if sources := [source for source in field.sources if source.column == name]:
                aligner.extend(field.name, name, sources)


def _check(saved: SavedList, continuation: Continuation) -> None:
    for name in saved.settings.within:
        if name not in continuation.names.values():
            raise StrclustError(f'The index was made with --within "{name}", so new rows need that column.')
    compared = [column.name for column in saved.schema.columns if column.field]
    if compared and continuation.names and not any(column.field for column in continuation.columns):
        raise StrclustError(
            f"No column fits those that the index compares. Head them: {', '.join(compared[:12])}."
        )
