"""Cells that list something for each cluster: its rows, their own cells, the values that lost."""

import itertools
from collections.abc import Iterator, Mapping

import numpy as np
import polars as pl

from strclust.arrays.runs import grouped, positions
from strclust.jobs.content import Ints
from strclust.jobs.recognition.keys import VERSION_TAG
from strclust.jobs.survivorship.members import Members
from strclust.metrics.tokens import offsets_of
from strclust.runtime.threads import each_span

CELL_LENGTH = 32_000  # a little under what a workbook's cell holds
MOST_LISTED = 1_500  # of one cluster's rows, one by one
MOST_COLUMNS = 10  # that `other_values` may run on through; each costs memory in every row
_CLUSTERS_AT_ONCE = 1 << 16
_BAR = " | "


def joined(text: pl.Series, sizes: Ints, separator: str = "", skip: int = 0) -> pl.Series:
    """Join each run of `text`, of these `sizes`, and leave out its first `skip` bytes.

    >>> joined(pl.Series(["a", "é", "c"]), np.array([2, 0, 1]), "; ").to_list()
    ['a; é', '', 'c']
    """
    bounds = offsets_of(sizes)

    def join(start: int, stop: int) -> pl.Series:
        own = text[int(bounds[start]) : int(bounds[stop])]
        lengths = own.str.len_bytes().to_numpy().astype(np.int64) + len(separator)
        ends = offsets_of(lengths)[bounds[start : stop + 1] - bounds[start]]
        kept = np.maximum(np.diff(ends) - len(separator) - skip, 0)
        whole = pl.lit(own.str.join(separator).cast(pl.Binary))
        pieces = whole.bin.slice(pl.lit(pl.Series(ends[:-1] + skip)), pl.lit(pl.Series(kept)))
        return pl.select(pieces.cast(pl.String)).to_series()

    return pl.concat([pl.Series(dtype=pl.String), *each_span(join, len(sizes), _CLUSTERS_AT_ONCE)])


def source_rows(labels: Ints, numbers: Ints) -> pl.Series:
    """List each cluster's rows by their `numbers`; those of a very large one, as runs."""
    rows, starts, sizes = grouped(labels, 0)
    short = sizes <= MOST_LISTED
    lists = joined(pl.Series(numbers[rows[np.repeat(short, sizes)]]).cast(pl.String), sizes * short, "; ")
    for label in np.flatnonzero(~short).tolist():
        own = numbers[rows[starts[label] : starts[label] + sizes[label]]]
        runs = np.split(own, np.flatnonzero(np.diff(own) != 1)[:CELL_LENGTH] + 1)
        spelled = "; ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
        lists[label] = (
            spelled if len(spelled) <= CELL_LENGTH else spelled[:CELL_LENGTH].rpartition(" ")[0] + " ..."
        )
    return lists


def source_keys(members: Members, best: Mapping[str, pl.Series]) -> pl.Series:
    """List the cells in which each member differs from its cluster's `best`, as far as a cell holds."""
    if not best:
        return pl.repeat("", len(members.firsts), eager=True)
    groups = np.empty_like(members.group)
    groups[members.places] = members.group
    changed = pl.DataFrame({str(at): members.text[name] for at, name in enumerate(best)}).select(
        pl.when(pl.col(str(at)) != pl.lit(cells.gather(groups))).then(pl.col(str(at))).alias(str(at))
        for at, cells in enumerate(best.values())
    )
    entries = [_entry(name, changed[str(at)]) for at, name in enumerate(best)]
    entry = pl.concat_str(entries, separator=",", ignore_nulls=True)
    keys = pl.select(entry=entry)[members.places].with_columns(group=members.group)
    keys = keys.filter(pl.col("entry") != "", pl.struct("group", "entry").is_first_distinct())
    lengths = keys["entry"].str.len_bytes().to_numpy().astype(np.int64) + len("},{")
    lengths *= (fits := lengths <= CELL_LENGTH)
    ends, places = np.cumsum(lengths), np.arange(len(keys))
    firsts = places - positions(np.bincount(keys["group"].to_numpy()))
    keys = keys.filter(fits & (ends - (ends - lengths)[firsts] <= CELL_LENGTH))
    lists = pl.lit(joined(keys["entry"], members.count(keys["group"].to_numpy()), "},{"))
    return pl.select(
        pl.when(lists != "").then(VERSION_TAG + "[{" + lists + "}]").otherwise(lists)
    ).to_series()


def _entry(name: str, cells: pl.Series) -> pl.Series:
    """Spell the cells that are not null as members of a JSON object."""
    filled = cells.is_not_null().arg_true()
    objects = cells.gather(filled).to_frame(name).to_struct().struct.json_encode()
    return cells.clear(len(cells)).scatter(filled, objects.str.strip_prefix("{").str.strip_suffix("}"))


def other_values(members: Members, lost: Mapping[str, Ints]) -> pl.Series:
    """List, column by column, the cells of the members that `lost`."""
    places = [np.empty(0, np.int64), *lost.values()]
    heads = pl.Series([f"{_BAR}{name}: " for name in lost], dtype=pl.String)
    cells = [members.text[name].gather(members.places[own]) for name, own in lost.items()]
    groups = members.group[np.concatenate(places)]
    columns = np.repeat(np.arange(len(lost)), [len(own) for own in lost.values()])
    # A column with very many losers goes last, so that it crowds out no other.
    crowded = [np.bincount(own)[own] > MOST_LISTED for own in (members.group[some] for some in places)]
    order, _, _ = grouped(2 * groups + np.concatenate(crowded), 0)
    pieces = np.column_stack([columns[order], len(heads) + order]).ravel()
    text = pl.concat([heads, *cells], rechunk=True).gather(pieces)
    return joined(text, 2 * members.count(groups), skip=len(_BAR))


def run_on(cells: pl.Series, columns: int) -> list[pl.Series]:
    """Spread the text that is too long for a cell over so many `columns`, named with _2, _3 and so on."""
    long = (cells.str.len_bytes() > CELL_LENGTH).arg_true()
    blank = pl.repeat("", len(cells), eager=True)
    spread = [cells.clone(), *(blank.alias(f"{cells.name}_{number}") for number in range(2, columns + 1))]
    for row in long:
        pieces = list(itertools.islice(cell_sized(cells[row]), columns + 1))
        if len(pieces) > columns:
            pieces[columns - 1] += f"{_BAR}..."
        for column, piece in zip(spread, pieces, strict=False):
            column[row] = piece
    return spread


def cell_sized(text: str) -> Iterator[str]:
    """Cut a list of values into pieces that a cell holds, between two values where it can."""
    rest = text.encode()
    while len(rest) > CELL_LENGTH:
        head, bar, _ = rest[:CELL_LENGTH].rpartition(_BAR.encode())
        piece = (head or rest[:CELL_LENGTH]).decode(errors="ignore")
        yield piece
        rest = rest[len(piece.encode()) + len(bar) * bool(head) :]
    yield rest.decode()
