"""Keep the cluster ids of an earlier result."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from strclust.arrays.hashing import intern
from strclust.arrays.runs import grouped, positions
from strclust.errors import StrclustError
from strclust.jobs.choices import content_names
from strclust.jobs.content import Hashes, Ints, cell_hashes, exact_hashes, named_columns, row_hashes, unspell
from strclust.runtime.threads import each
from strclust.tables import Table
from strclust.tables.source import excerpt
from strclust.tables.table import plain_name

NO_ID = 0
_SAMPLED = 32  # of a long list, one row in so many shows whether its ids last


@dataclass(frozen=True, eq=False)
class Earlier:
    """What is needed of an earlier result. `merged` holds the `key` and `id` of each row merged away."""

    text: pl.DataFrame
    ids: Ints
    last_id: int
    merged: pl.DataFrame | None


def read_earlier(earlier: Table, table: Table, id_column: str | None) -> Earlier:
    """Take what is needed of an earlier result, refusing one that cannot belong to `table`."""
    name = earlier.source.name
    if "cluster_id" not in earlier.names:
        raise StrclustError(
            f'{name} has no column "cluster_id". Give --previous an earlier result of dedupe.'
        )
    if id_column is not None:
        earlier.find(id_column)
    text = earlier.text[content_names(earlier)]
    if id_column is not None and not named_columns(text, [id_column]):
        raise StrclustError(f'--id takes a column of your own that names each row, not "{id_column}".')
    if table.columns and not named_columns(text, table.names):
        raise StrclustError(f"{name} and {table.source.name} share no column, so no row can be recognised.")

    ids = _whole_numbers(earlier, "cluster_id")
    last_id = ids.max(initial=0)
    if "last_cluster_id" in earlier.names:
        last_id = max(last_id, _whole_numbers(earlier, "last_cluster_id").max(initial=0))
    merged = None
    if "source_keys" in earlier.names:
        keys = pl.DataFrame({"key": earlier.text["source_keys"], "id": ids}).filter(pl.col("key") != "")
        keys = keys.with_columns(pl.col("key").str.split(" ")).explode("key")
        merged = keys.with_columns(unspell(keys["key"])).drop_nulls()
    return Earlier(text, ids, int(last_id), merged)


def _whole_numbers(table: Table, name: str) -> Ints:
    text = table.text[name]
    numbers = text.cast(pl.Int64, strict=False)
    if numbers.has_nulls():  # A row that the user added has none; a spreadsheet may have written 7.0.
        text = text.str.strip_chars().str.strip_suffix(".0")
        numbers = text.cast(pl.Int64, strict=False)
    if len(bad := ((text != "") & ~numbers.is_between(1, 1 << 62).fill_null(False)).arg_true()):
        raise StrclustError(
            f'Row {bad[0] + 1} of {table.source.name} has "{excerpt(text[bad[0]])}" in column "{name}", '
            "which must be a whole number from 1."
        )
    return numbers.fill_null(NO_ID).to_numpy()


class Way(NamedTuple):
    """A way to know a row again: by these columns, just as they are or by what they say."""

    names: list[str]
    exact: bool
    last_resort: bool = False  # not for a row that has a value in the id column

    def keys(self, text: pl.DataFrame, rows: Ints) -> Hashes:
        return exact_hashes(text, self.names)[rows] if self.exact else row_hashes(text, self.names, rows)

    def applies(self, text: pl.DataFrame, id_column: str | None) -> Any:
        return cell_hashes(text[id_column]) == 0 if self.last_resort and id_column is not None else True


def ways_to_know(
    old: pl.DataFrame, names: Sequence[str], compared: Sequence[str], id_column: str | None
) -> list[Way]:
    """Return the ways to try, in order.

    A row is known by all its cells, or by `id_column`, or by the `compared` cells, which leave out what
    an export changes by itself, such as line numbers and timestamps.
    """
    shared, described = (list(named_columns(old, wanted)) for wanted in (names, compared))
    ways = [Way(shared, exact=True)]
    if id_column is not None:
        ways.append(Way([id_column], exact=False))
    if len(described) < len(shared):
        ways.append(Way(described, exact=True, last_resort=True))
    return [*ways, Way(described, exact=False, last_resort=True)]


def merged_key_columns(old: pl.DataFrame, described: Sequence[str]) -> list[tuple[str, ...]]:
    """Return what `source_keys` may be hashes of. A column that held one value then was not compared."""
    varied = [name for name, cells in named_columns(old, described).items() if _varies(cells)]
    return list(dict.fromkeys([tuple(described), tuple(varied)]))


def earlier_ids(earlier: Earlier, text: pl.DataFrame, compared: Sequence[str], id_column: str | None) -> Ints:
    """Return the id that each row of `text` had, or `NO_ID`."""
    described = list(named_columns(earlier.text, compared))
    ids, unpaired = np.full(len(text), NO_ID), earlier.ids != NO_ID
    if id_column is not None:
        check_lasting(earlier.text, text, id_column, described)
    for way in ways_to_know(earlier.text, text.columns, compared, id_column):
        new, old = np.flatnonzero((ids == NO_ID) & way.applies(text, id_column)), np.flatnonzero(unpaired)
        if len(new) and len(old):
            new_places, old_places = pair_off(way.keys(text, new), way.keys(earlier.text, old))
            ids[new[new_places]], unpaired[old[old_places]] = earlier.ids[old[old_places]], False
    if earlier.merged is not None:
        known = earlier.merged.unique("key", keep="first")
        for names in merged_key_columns(earlier.text, described):
            rows = np.flatnonzero(ids == NO_ID)
            hashes = pl.Series(row_hashes(text, names, rows))
            ids[rows] = hashes.replace_strict(known["key"], known["id"], default=NO_ID).to_numpy()
    return ids


def check_lasting(old: pl.DataFrame, new: pl.DataFrame, id_column: str, compared: Sequence[str]) -> None:
    """Refuse an id column that the export numbers afresh, which would hand people each other's ids."""
    names = [name for name in compared if name != plain_name(id_column)]
    sides = []
    for text in (old, new):
        keys = exact_hashes(text, names)
        rows = np.flatnonzero((keys % _SAMPLED == 0) | (len(new) < _SAMPLED**3))
        sample = pl.DataFrame({"key": keys[rows], "id": row_hashes(text, [id_column], rows)})
        sides.append(sample.filter(pl.col("key").is_unique(), pl.col("id") != 0))
    unchanged = sides[0].join(sides[1], on="key")
    if 2 * (unchanged["id"] != unchanged["id_right"]).sum() > len(unchanged) > 2:
        raise StrclustError(
            f'Most rows that are otherwise unchanged have a new value in "{id_column}", so it cannot tell '
            "who is who. Leave out --id, and rows will be known by their content."
        )


def _varies(cells: pl.Series) -> bool:
    return bool((cells != cells.head(1)).any())


def pair_off(new: Hashes, old: Hashes) -> tuple[Ints, Ints]:
    """Return the places of equal keys. Repeats of one key pair off in order, and 0 pairs with nothing.

    >>> [places.tolist() for places in pair_off(np.uint64([7, 5, 7, 9]), np.uint64([5, 7, 7]))]
    [[0, 1, 2], [1, 0, 2]]
    """
    numbers, firsts = intern(np.concatenate([old, new]))
    (olds, starts, offered), (news, _, wanted) = each(
        lambda side: grouped(side.astype(np.int64), len(firsts)), np.split(numbers, [len(old)])
    )
    key, turn = np.repeat(np.arange(len(firsts)), wanted), positions(wanted)
    paired, partners = turn < offered[key], np.full(len(new), -1)
    partners[news[paired]] = olds[(starts[key] + turn)[paired]]
    places = np.flatnonzero((partners >= 0) & (new != 0))
    return places, partners[places]


def count_overlaps(labels: Ints, old_ids: Ints, order: Hashes) -> pl.DataFrame:
    """Return the number of `rows` that each new cluster (`label`) has from each `old` one.

    `order` is a hash of each row. It settles ties, so that the order of the rows does not.
    """
    rows = pl.DataFrame({"label": labels, "old": old_ids, "order": order}).filter(pl.col("old") != NO_ID)
    return rows.group_by("label", "old").agg(pl.len().alias("rows"), pl.col("order").min())


def hand_on(overlaps: pl.DataFrame, clusters: int, last_id: int) -> Ints:
    """Return each cluster's id: that of the old one it overlaps most, if still free, or else a new one.

    >>> overlaps = count_overlaps(np.array([0, 1, 1, 2]), np.array([4, 4, 4, 0]), np.uint64([1, 2, 3, 4]))
    >>> hand_on(overlaps, 3, last_id=9).tolist()
    [10, 4, 11]
    """
    ids = np.full(clusters, NO_ID)
    contested = _contested(overlaps)
    plain = overlaps.filter(~contested)
    ids[plain["label"].to_numpy()] = plain["old"].to_numpy()
    claims = overlaps.filter(contested).sort(-pl.col("rows").cast(pl.Int64), "old", "order", "label")
    while len(claims):
        granted = claims.filter(pl.col("label").is_first_distinct() & pl.col("old").is_first_distinct())
        ids[granted["label"].to_numpy()] = granted["old"].to_numpy()
        for side in ("label", "old"):
            claims = claims.join(granted, on=side, how="anti", maintain_order="left")
    new = np.flatnonzero(ids == NO_ID)
    ids[new] = last_id + 1 + np.arange(len(new))
    return ids


def list_changes(overlaps: pl.DataFrame, ids: Ints) -> pl.DataFrame:
    """Return a line for each part of a merge or a split: `change`, `old_cluster_id`, `cluster_id`, `rows`."""
    moved = overlaps.filter(_contested(overlaps))
    moved = pl.DataFrame(
        {"old_cluster_id": moved["old"], "cluster_id": ids[moved["label"].to_numpy()], "rows": moved["rows"]}
    )

    def parts(change: str, shared: str) -> pl.DataFrame:
        listed = moved.filter(pl.col(shared).is_duplicated()).sort(shared, pl.exclude(shared))
        return listed.with_columns(change=pl.lit(change)).select("change", *moved.columns)

    return pl.concat([parts("merge", "cluster_id"), parts("split", "old_cluster_id")])


def count_changes(old_ids: Ints, ids: Ints, changes: pl.DataFrame) -> tuple[int, int, int, int, int]:
    """Return how many rows were recognised, kept their ids and are new, and how many merges and splits."""
    known, kept = int(np.count_nonzero(old_ids)), int(np.count_nonzero(old_ids == ids))
    merges = changes.filter(change="merge")["cluster_id"].n_unique()
    splits = changes.filter(change="split")["old_cluster_id"].n_unique()
    return known, kept, len(ids) - known, merges, splits


def _contested(overlaps: pl.DataFrame) -> pl.Series:
    labels, (olds, _) = overlaps["label"].to_numpy(), intern(overlaps["old"].to_numpy().astype(np.uint64))
    return pl.Series((np.bincount(labels)[labels] > 1) | (np.bincount(olds)[olds] > 1))
