"""Cells that list something for each cluster: its rows, their keys, the values that lost."""

import numpy as np
import polars as pl

from strclust.arrays.hashing import intern, mix
from strclust.arrays.runs import grouped, positions
from strclust.jobs.content import Ints, row_hashes, slices, spell
from strclust.jobs.survivorship.members import Members
from strclust.metrics.tokens import offsets_of
from strclust.runtime.threads import each_span

MOST_LISTED = 1_500  # of one cluster's rows; more would overflow a spreadsheet's cell
_CLUSTERS_AT_ONCE = 1 << 16


def listed(text: pl.Series, sizes: Ints, separator: str = "", skip: int = 0) -> pl.Series:
    """Join each run of `text`, of these `sizes`, and leave out its first `skip` bytes.

    >>> listed(pl.Series(["a", "é", "c"]), np.array([2, 0, 1]), "; ").to_list()
    ['a; é', '', 'c']
    """
    bounds = offsets_of(sizes)

    def join(start: int, stop: int) -> pl.Series:
        own = text[int(bounds[start]) : int(bounds[stop])]
        lengths = own.str.len_bytes().to_numpy().astype(np.int64) + len(separator)
        ends = offsets_of(lengths)[bounds[start : stop + 1] - bounds[start]]
        kept = np.maximum(np.diff(ends) - len(separator) - skip, 0)
        return slices(own.str.join(separator), ends[:-1] + skip, kept)

    return pl.concat([pl.Series(dtype=pl.String), *each_span(join, len(sizes), _CLUSTERS_AT_ONCE)])


def source_rows(labels: Ints, numbers: Ints) -> pl.Series:
    """List each cluster's rows by their `numbers`."""
    rows, _, sizes = grouped(labels, 0)
    if (long := sizes > MOST_LISTED).any():
        rows, sizes = rows[positions(sizes) <= MOST_LISTED], np.minimum(sizes, MOST_LISTED + 1)
    spelled = pl.Series(numbers[rows]).cast(pl.String)
    return listed(spelled.scatter(np.cumsum(sizes)[long] - 1, "...") if long.any() else spelled, sizes, "; ")


def source_keys(members: Members) -> pl.Series:
    """List the members' hashes, by which `--previous` will know them. A lone row needs none."""
    hashes = row_hashes(members.text, members.compared)[members.places]
    _, distinct = intern(mix(hashes, members.group.astype(np.uint64)))
    sizes = members.count(members.group[distinct])
    kept = distinct[positions(sizes[members.labels]) < MOST_LISTED]
    return listed(spell(hashes[kept]), np.minimum(sizes, MOST_LISTED), " ")


def other_values(members: Members, lost: dict[str, Ints]) -> pl.Series:
    """List, column by column, the cells of the members that `lost`."""
    places = [np.empty(0, np.int64), *lost.values()]
    heads = pl.Series([f" | {name}: " for name in lost], dtype=pl.String)
    cells = [members.text[name].gather(members.places[own]) for name, own in lost.items()]
    groups = members.group[np.concatenate(places)]
    order, _, _ = grouped(groups, 0)
    columns = np.repeat(np.arange(len(lost)), [len(own) for own in lost.values()])
    pieces = np.column_stack([columns[order], len(heads) + order]).ravel()
    return listed(
        pl.concat([heads, *cells], rechunk=True).gather(pieces), 2 * members.count(groups), skip=len(" | ")
    )
