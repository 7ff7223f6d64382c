"""Decide which columns are compared, and as what, for one table or for two."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from strclust.errors import StrclustError
from strclust.fields.inference.choosing import Said
from strclust.fields.inference.combined import END_OF_NAME
from strclust.fields.inference.kinds import COMBINED
from strclust.fields.inference.pairing import pair_columns
from strclust.fields.inference.profile import Profile
from strclust.fields.inference.recognise import IGNORED, kind_named, recognise
from strclust.fields.inference.schema import RecognisedColumn, Schema, build_schema
from strclust.matching.records.whole_record import with_whole_record
from strclust.matching.settings import Settings


def _profiles(sample: pl.DataFrame, rows: int) -> dict[str, Profile]:
    return {column.name: Profile(column, rows, sample.width) for column in sample}


def _kinds(profiles: Mapping[str, Profile], settings: Settings) -> dict[str, str]:
    wanted = [
        name for name in profiles if name in (settings.columns or profiles) and name not in settings.ignore
    ]
    given = {name: kind_named(kind) for name, kind in settings.kinds.items()}
    kinds = recognise([profiles[name] for name in wanted], given, insist=bool(settings.columns))
    return {name: kinds.get(name, IGNORED) for name in profiles}


def _said(settings: Settings, stacked: Mapping[str, str] | None = None) -> Said:
    """Return the columns that the user named, also by the names that they have when `stacked`."""
    named = (settings.kinds, settings.columns)
    return Said(*(frozenset({*names, *((stacked or {}).get(n, n) for n in names)}) for names in named))


def _checked(schema: Schema, sample: pl.DataFrame) -> Schema:
    if len(sample) > 1 and not schema.fields and any(column.kind != "empty" for column in schema.columns):
        taken = ", ".join(f'"{column.name}": {column.kind}' for column in schema.columns[:10])
        raise StrclustError(f"No column is left to compare ({taken}). Name some with --columns or --kind.")
    return schema


def table_schema(sample: pl.DataFrame, rows: int, settings: Settings) -> Schema:
    """Return the schema of a table of so many rows, from a sample of it."""
    profiles = _profiles(sample, rows)
    schema = build_schema(sample, profiles, _kinds(profiles, settings), _said(settings))
    return with_whole_record(_checked(schema, sample), rows)


@dataclass(frozen=True)
class Stacking:
    """How two tables become one, the right below the left."""

    schema: Schema
    left_columns: tuple[RecognisedColumn, ...]
    right_columns: tuple[RecognisedColumn, ...]
    right_names: Mapping[str, str]  # each right column's name in the stack
    whole_names: tuple[list[str], list[str]]  # each side's plain names that continue a combined column

    def stack(self, left: pl.DataFrame, right: pl.DataFrame) -> pl.DataFrame:
        return _stack(left, right, self.right_names, self.whole_names)

    def rule_columns(self, left: pl.DataFrame, right: pl.DataFrame, names: Sequence[str]) -> list[pl.Series]:
        """Return these columns of both tables, stacked. One table may know a column by another name."""
        aliases = {**self.right_names, **{stacked: name for name, stacked in self.right_names.items()}}
        columns = []
        for name in names:
            found = [
                next((table[n] for n in (name, aliases.get(name)) if n in table.columns), None)
                for table in (left, right)
            ]
            if found[0] is None or found[1] is None:
                raise StrclustError(f'A rule needs its column in both files, and only one has "{name}".')
            columns.append(pl.concat([found[0].alias(name), found[1].alias(name)]))
        return columns


def _stack(
    left: pl.DataFrame, right: pl.DataFrame, right_names: Mapping[str, str], whole_names: Sequence[list[str]]
) -> pl.DataFrame:
    left, right = (
        table.with_columns(table[name] + END_OF_NAME for name in names)
        for table, names in zip((left, right), whole_names, strict=True)
    )
    return pl.concat([left, right.rename(dict(right_names))], how="diagonal")


def link_schema(
    left: pl.DataFrame, right: pl.DataFrame, rows: tuple[int, int], settings: Settings
) -> Stacking:
    """Return how to stack two tables of so many rows, from a sample of each."""
    left_profiles, right_profiles = _profiles(left, rows[0]), _profiles(right, rows[1])
    for name in left_profiles.keys() & right_profiles.keys():
        shared = left_profiles[name].cells.is_in(right_profiles[name].cells.implode()).any()
        left_profiles[name].recurs = right_profiles[name].recurs = shared
    left_kinds, right_kinds = _kinds(left_profiles, settings), _kinds(right_profiles, settings)
    left_own, right_own = dict(left_kinds), dict(right_kinds)
    partners = pair_columns(left_profiles, right_profiles, left_kinds, right_kinds, set(settings.kinds))
    left_whole, right_whole = (
        [name for name, kind in own.items() if kind in ("name", "organisation") and paired[name] == COMBINED]
        for own, paired in ((left_own, left_kinds), (right_own, right_kinds))
    )
    names = {name: f"{name} (right)" if name in left_kinds else name for name in right_kinds}
    names |= {b: a for a, b in partners.items()}
    kinds = left_kinds | {names[name]: kind for name, kind in right_kinds.items()}
    # Rows of both sides alternate, so that the first values of a column speak for both.
    order = np.argsort(np.concatenate([np.arange(len(left)), np.arange(len(right))]), kind="stable")
    sample = _stack(left, right, names, (left_whole, right_whole))[order]
    said = _said(settings, names)
    schema = build_schema(sample, _profiles(sample, sum(rows)), kinds, said, order >= len(left))
    if len(left) and len(right):
        _checked(schema, sample)
    columns = {column.name: column for column in schema.columns}

    def shown(
        own: Mapping[str, str], stacked: Mapping[str, str], whole: list[str]
    ) -> tuple[RecognisedColumn, ...]:
        found = (columns[stacked.get(name, name)]._replace(name=name) for name in own)
        return tuple(c._replace(kind=own[c.name]) if c.name in whole else c for c in found)

    sides = shown(left_own, {}, left_whole), shown(right_own, names, right_whole)
    return Stacking(
        with_whole_record(schema, sum(rows), linking=True), *sides, names, (left_whole, right_whole)
    )
