"""Line new rows' columns up with a saved list's. Headers come first: they read the same in any batch."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import polars as pl

from strclust.errors import StrclustError
from strclust.fields.field import SourceColumn
from strclust.fields.inference.combined import take_apart
from strclust.fields.inference.headers import SECONDARY, SUBJECT, header_words, hints, is_one_hint, roles
from strclust.fields.inference.kinds import COMBINED, KINDS
from strclust.fields.inference.pairing import UNPAIRED
from strclust.fields.inference.profile import Profile
from strclust.fields.inference.recognise import recognise
from strclust.fields.inference.schema import RecognisedColumn, Schema, draw_sample
from strclust.matching.layout import link_schema
from strclust.matching.records.whole_record import WholeRecord, typed_fields
from strclust.matching.saved.saved_list import SavedList
from strclust.tables.table import plain_name

FEWEST_PAIRED = 30  # rows; fewer share too few values with the saved list for columns to be paired by them
_IN_PARTS = ("name", "address", "birth date", "position")  # fields that may be split in several ways
_TITLES = ("name", "organisation", "text")
_VAGUE = ("text", "category", "number", "date")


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
    """Gives each new column the saved one that it continues, or else a field to feed."""

    def __init__(self, saved: SavedList, sample: pl.DataFrame, rows: int) -> None:
        self.saved, self.schema, self.sample, self.rows = saved, saved.schema, sample, rows
        by_plain = {plain_name(name): name for name in saved.cells.columns}
        self.names = {name: name for name in sample.columns if name in saved.cells.columns}
        for name in self.rest:
            if (same := by_plain.get(plain_name(name))) and same not in self.names.values():
                self.names[name] = same
        self._same_names = set(self.names.values())

    @property
    def rest(self) -> list[str]:
        return [name for name in self.sample.columns if name not in self.names]

    @property
    def free(self) -> list[RecognisedColumn]:
        """The compared columns that no new one continues yet."""
        taken = set(self.names.values())
        return [column for column in self.schema.columns if column.field and column.name not in taken]

    def profile(self, name: str) -> Profile:
        return Profile(self.sample[name], self.rows, self.sample.width)

    def by_headers(self, names: list[str]) -> None:
        """Place these columns by the first kind that each header hints at and its values allow."""
        kinds: dict[str, str] = {}
        for name in names:
            column = self.profile(name)
            for kind in hints(name)[:2]:
                if kind not in KINDS or not column.filled or KINDS[kind].plausible(column):
                    kinds.setdefault(name, kind)
        self.place(kinds)

    def by_looks(self) -> None:
        """Place the columns whose headers say nothing by the kinds of their values."""
        profiles = [self.profile(name) for name in self.rest if not hints(name)]
        self.place(recognise(profiles, {}))

    def by_words(self) -> None:
        """Pair columns as `link` does, by the words that they share."""
        names = [name for name in self.rest if (self.sample[name] != "").any()]
        kinds = {column.name: column.kind for column in self.free if column.name in self.saved.cells.columns}
        if not (names and kinds):
            return
        own = self.saved.cells[list(kinds)]
        try:
            settings = replace(self.saved.settings, columns=(), ignore=(), kinds=kinds)
            samples = draw_sample(own), draw_sample(self.sample[names])
            stacking = link_schema(*samples, (len(own), self.rows), settings)
        except StrclustError:  # None of these columns has a counterpart.
            return
        self.names |= {name: stacked for name, stacked in stacking.right_names.items() if stacked in kinds}
        for name in filter(_is_subjects, self.rest):
            for field in typed_fields(stacking.schema):
                if sources := [source for source in field.sources if source.column == name]:
                    self._feed(field.name, sources[0])

    def place(self, kinds: Mapping[str, str]) -> None:
        """Let new columns of these kinds continue saved ones, the surest first, or else feed their fields."""
        offers = [
            (rank, name, column.name)
            for name, kind in kinds.items()
            for column in self.free
            if (rank := self._rank(name, kind, column))
        ]
        for _, name, saved in sorted(offers, key=lambda offer: offer[0], reverse=True):
            if name not in self.names and saved not in self.names.values():
                self.names[name] = saved
        for name in [name for name in self.rest if kinds.get(name) in KINDS and _is_subjects(name)]:
            if kinds[name] == COMBINED and self.schema.head:
                parted = take_apart(self.sample, {name: self.profile(name)}, {name: COMBINED})
                for part, kind in parted.kinds.items():
                    field = kind if kind == "address" else self.schema.head.name
                    self._feed(field, SourceColumn(name, kind, pattern=parted.parts[part].pattern))
            elif (shared := KINDS[kinds[name]].field) in _IN_PARTS:
                self._feed(str(shared), SourceColumn(name, kinds[name]))

    def _rank(self, name: str, kind: str, saved: RecognisedColumn) -> tuple[bool, bool, int] | None:
        """Return how surely a new column of this kind continues a saved one, if it may at all."""
        head = self.schema.head
        heads = head is not None and saved.field == head.name
        same_party = _is_subjects(name) == (heads or _is_subjects(saved.name))
        words = len({*header_words(name)} & {*header_words(saved.name)})
        # A town may have been saved as an area, and a colour as a variant.
        same_kind = kind == saved.kind or (kind in hints(saved.name)[:1] and not heads)
        titles = heads and kind in _TITLES and saved.kind in _TITLES[1:]
        # Two texts or two labels may be about anything, unless their headers tell.
        telling = kind not in _VAGUE or heads or words or roles(name) & roles(saved.name) - {SECONDARY}
        if not (same_party and telling and (same_kind or titles)):
            return None
        return same_kind, SUBJECT in roles(name) and heads, words

    def _feed(self, field_name: str, source: SourceColumn) -> None:
        """Let a field draw on a new column too, unless the new rows have already given it such a value."""
        field = next((field for field in self.schema.fields if field.name == field_name), None)
        if field is None or {own.column for own in field.sources} <= self._same_names:
            return
        given = {own.kind for own in field.sources if own.column in self.names.values()}
        if source.kind != "address" and not given.isdisjoint((source.kind, "name")):
            return
        fields = tuple(
            one.with_sources([source]) if one is field or isinstance(one, WholeRecord) else one
            for one in self.schema.fields
        )
        kept = [column for column in self.schema.columns if column.name != source.column]
        columns = (*kept, RecognisedColumn(source.column, source.kind, field_name))
        self.schema = replace(
            self.schema, columns=columns, fields=fields, head=self.schema.head and fields[0]
        )
        self.names[source.column] = source.column


def _is_subjects(header: str) -> bool:
    """Say whether a header leaves a column to the row's subject, as "Account owner" does not."""
    return SECONDARY not in roles(header)


def line_up(saved: SavedList, headers: list[str], sample: pl.DataFrame, rows: int) -> Continuation:
    """Return how a table of so many `rows` continues the saved list. Its `sample` may be the whole."""
    aligner = _Aligner(saved, sample[headers], rows)
    if len(headers) == len(aligner.rest) == len(aligner.free) == 1 and not hints(headers[0]):
        aligner.names[headers[0]] = aligner.free[0].name
    aligner.by_headers([name for name in aligner.rest if is_one_hint(name)])
    if rows >= FEWEST_PAIRED:
        aligner.by_words()
    aligner.by_headers([name for name in aligner.rest if not is_one_hint(name)])
    if rows < FEWEST_PAIRED and aligner.free:
        aligner.by_looks()
    continuation = Continuation(aligner.schema, {name: aligner.names.get(name, name) for name in headers})
    _check(saved, continuation)
    return continuation


def _check(saved: SavedList, continuation: Continuation) -> None:
    for name in saved.settings.within:
        if name not in continuation.names.values():
            raise StrclustError(f'The index was made with --within "{name}", so new rows need that column.')
    compared = [column.name for column in saved.schema.columns if column.field]
    if compared and continuation.names and not any(column.field for column in continuation.columns):
        raise StrclustError(
            f"No column fits those that the index compares. Head them: {', '.join(compared[:12])}."
        )
