"""Turn the user's options into the matcher's settings."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from strclust.errors import StrclustError
from strclust.matching import Settings
from strclust.tables import Table

Names = str | Sequence[str] | None
Kinds = Mapping[str, str] | Names

_OURS = re.compile(
    "(old_)*(cluster_id|cluster_size|confidence|household_id|last_cluster_id"
    "|source_file|source_rows|source_keys|other_values(_\\d+)?|left_row|right_row|match_row)"
)


def is_ours(name: str) -> bool:
    """Say whether a column is one that we write. Those are never evidence, nor part of a row's content."""
    return bool(_OURS.fullmatch(name))


def content_names(table: Table) -> list[str]:
    """Return the columns that are the user's own."""
    return users_own(table.names)


def users_own(names: Sequence[str]) -> list[str]:
    """Leave out our columns. `canonical_NAME` is one only in a result that has the column NAME."""
    added = {f"canonical_{name}" for name in names} if "cluster_id" in names else set()
    return [name for name in names if not is_ours(name) and re.sub("^(old_)+", "", name) not in added]


def settings_for(
    tables: Sequence[Table],
    columns: Names,
    ignore: Names,
    kind: Kinds,
    within: Names,
    distinct: Names,
    known: str | None = None,
    **others: Any,
) -> Settings:
    """Return settings whose column names are spelled as in the `tables`."""
    ours = [name for table in tables for name in sorted(set(table.names) - set(content_names(table)))]
    for table in tables:
        if table.columns and not content_names(table):
            raise StrclustError(
                f"{table.source.name} has only columns that strclust itself writes. Rename one."
            )
    if not isinstance(kind, Mapping):
        pairs = [split_assignment(item) for item in listed(kind)]
        if any(value is None for _, value in pairs):
            raise StrclustError('--kind takes a column and its kind, such as --kind "Tel 2=phone".')
        kind = {name: value or "" for name, value in pairs}
    true_ids = _resolve(tables, known)
    if len(true_ids) > 1:
        raise StrclustError("--known takes one column, which holds the true ids.")
    if ours_named := set(true_ids) & set(ours):
        raise StrclustError(f'--known takes a column of your own. Rename "{ours_named.pop()}".')
    return Settings(
        columns=_resolve(tables, columns),
        ignore=tuple(dict.fromkeys([*_resolve(tables, ignore), *ours, *true_ids])),
        kinds={name: value for given, value in kind.items() for name in find_columns(tables, given)},
        within=_resolve(tables, within),
        distinct=_resolve(tables, distinct),
        known=next(iter(true_ids), None),
        **others,
    )


def split_assignment(text: str) -> tuple[str, str | None]:
    """Split `COLUMN=VALUE`.

    >>> split_assignment("source = crm"), split_assignment("updated")
    (('source', 'crm'), ('updated', None))
    """
    name, equals, value = text.partition("=")
    return name.strip(), value.strip() if equals else None


def listed(names: Names) -> list[str]:
    return [] if names is None else [str(names)] if isinstance(names, str | int) else list(map(str, names))


def _resolve(tables: Sequence[Table], names: Names) -> tuple[str, ...]:
    """Return the columns meant by names or by lists such as "A,B". A name may itself hold a comma."""
    found = []
    for given in listed(names):
        whole = any(given in table.names for table in tables)
        for name in [given] if whole else filter(str.strip, given.split(",")):
            found += find_columns(tables, name)
    return tuple(dict.fromkeys(found))


def find_columns(tables: Sequence[Table], name: str) -> list[str]:
    """Return the column that `name` means in each of the tables that have one."""
    found, errors = [], []
    for table in tables:
        try:
            found.append(table.find(name))
        except StrclustError as error:
            errors.append(error)
    if not found:
        raise max(errors, key=lambda error: str(error).endswith("?"))
    return found
