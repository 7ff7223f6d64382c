"""Pair the rows of an earlier list with those of a later one, wherever that is certain."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import polars as pl

from strclust.engine.shards import Frame, Shards
from strclust.errors import StrclustError
from strclust.fields.kinds.dates.reading import DateStyle
from strclust.jobs.recognition.hints import Hints
from strclust.jobs.recognition.shapes import Shape, counters, date_styles, shape_of
from strclust.jobs.recognition.sides import Side, cell_columns, follow_renames
from strclust.jobs.recognition.spelling import plain_cells
from strclust.jobs.recognition.ways import BLANK, STRONG, Drift, choose_ways, core_columns, key_of
from strclust.runtime.threads import each

MOST_COPIES = 2_500  # of one row, that a mark is applied to
_PAIRS = {"row": pl.Int64, "place": pl.Int64, "owner": pl.Int64}


@dataclass(frozen=True, eq=False)
class Recognised:
    """`pairs` holds a new `row`, the `place` of the old one, and its `owner`; both null if several fit."""

    pairs: Shards  # at the home of the new row
    shared: Sequence[str]  # the columns that both lists have
    changed: list[str] = field(default_factory=list)  # those that were passed over


def recognise(old: Side, new: Side, hints: Hints, *, few: bool = False) -> Recognised:
    """Pair each new row with the old row that it is.

    Copies pair off in order. But if the old rows are a `few` that were noted in different runs, such as
    those of a review file, each is paired with all its copies, and two may be the same row.
    """
    old = follow_renames(old, new)
    shared = [column for column in new.columns if column in old.columns]
    found = Recognised(new.rows.map(lambda _: pl.DataFrame(schema=_PAIRS)), shared)
    olds, news = (side.rows.select("row", open=pl.lit(True)).keep() for side in (old, new))
    pairs, changed = found.pairs, list[str]()
    for old_keys, new_keys in _keys(old, new, hints, found, few) if shared else ():
        offered, wanted = (
            keys.map(_with_state, state).send("key") for keys, state in ((old_keys, olds), (new_keys, news))
        )
        settled = offered.map(partial(_settle, few), wanted).keep()
        arrived = settled.send("row", new.home).keep()
        pairs = pairs.stack(arrived)
        if found.changed and arrived.total(pl.col("place").is_not_null())[0]:
            changed = list(found.changed)
        taken = settled.map(lambda own: own.drop_nulls().select(row="place")).send("row", old.home)
        olds = olds.map(_close, taken).keep()
        if not few:
            news = news.map(_close, arrived.map(Frame.drop_nulls)).keep()
        if not all(state.total(pl.col("open"))[0] for state in (olds, news)):
            break
    return Recognised(pairs.map(_certain_first).keep(), shared, changed)


def _keys(old: Side, new: Side, hints: Hints, found: Recognised, few: bool) -> Iterator[list[Shards]]:
    """Yield both lists' keys in each way that there is to know a row, the surest first.

    Beside its `key`, a row has a `variant`, in which only copies agree, and is `strong` if the key alone
    leaves no doubt whose row it is.
    """
    shared = found.shared
    if len(shared) == len(old.columns):
        yield [_keyed(side.rows, key_of(shared), key_of(side.columns)) for side in (old, new)]

    id_column = next((c for c in cell_columns([hints.id] if hints.id else []).values() if c in shared), None)
    samples = old.sample(), new.sample()
    shapes = {column: shape_of(*(sample[column] for sample in samples)) for column in shared}
    dates = [column for column in shared if shapes[column] in (Shape.DATE, Shape.RECENT_DATE)]
    styles = {column: date_styles(*(sample[column] for sample in samples)) for column in dates}
    numbering = counters(new, samples[1])
    hashed = [
        side.rows.map(
            partial(_hashed, side.columns, {c: styles[c][at] for c in dates}, id_column, numbering)
        ).keep()
        for at, side in enumerate((old, new))
    ]
    passing = {*numbering, *cell_columns(hints.ignored).values()}
    drift = Drift.measure(
        hashed[0], hashed[1], core_columns(shapes, {*passing, id_column or ""}), shared, id_column
    )
    if id_column:
        if drift.is_renumbered(id_column in numbering):
            raise StrclustError(
                f'Many rows that are otherwise unchanged have a new value in "{hints.id}", so it cannot tell '
                "who is who. Leave out --id, and rows will be known by their content."
            )
        yield [_keyed(rows, pl.col("id"), pl.col("whole")) for rows in hashed]

    has_lost = len(shared) < len(old.columns)
    for way in choose_ways(drift, shapes, passing, has_owners=not few, has_lost=has_lost):
        found.changed[:] = [column for column in shared if column not in way.columns]
        filled = pl.sum_horizontal(0, *(pl.col(column) != BLANK for column in drift.varied(way.columns)))
        key = pl.when(filled >= way.least).then(key_of(way.columns))
        yield [_keyed(rows, key, pl.col("whole"), filled >= STRONG) for rows in hashed]


def _keyed(rows: Shards, key: pl.Expr, variant: pl.Expr, strong: pl.Expr | bool = False) -> Shards:
    return rows.select("row", "owner", key=key, variant=variant, strong=strong)


def _hashed(
    columns: Sequence[str],
    dates: Mapping[str, DateStyle],
    id_column: str | None,
    numbering: Collection[str],
    rows: Frame,
) -> Frame:
    """Hash each cell's plain spelling, the `whole` row less its number, and the `id` just as it is."""

    def hashes(column: str) -> pl.Series:
        plain = plain_cells(rows[column], dates.get(column), keep_case=column == id_column)
        return (plain.hash() * (plain != "")).alias(column)

    hashed = rows.select("row", "owner").hstack(each(hashes, columns))
    hashed = hashed.with_columns(whole=key_of([c for c in columns if c not in numbering] or columns))
    if id_column:
        ids = pl.lit(rows[id_column]).str.strip_chars()
        hashed = hashed.with_columns(id=pl.when(ids != "").then(ids.hash()))
    return hashed


def _with_state(keys: Frame, state: Frame) -> Frame:
    return keys.with_columns(state["open"]).drop_nulls("key")


def _close(state: Frame, paired: Frame) -> Frame:
    return state.with_columns(pl.col("open") & ~pl.col("row").is_in(paired["row"].implode()))


def _settle(few: bool, olds: Frame, news: Frame) -> Frame:
    """Pair the open rows that share a key, unless the key also stands for a different row."""
    for _ in range(2):  # Only the keys that both sides still seek matter.
        olds, news = news.join(olds.filter("open"), on="key", how="semi"), olds
    alike = pl.min("variant") == pl.max("variant")
    offers = olds.group_by("key").agg(
        one_owner=pl.min("owner") == pl.max("owner"), copies=alike, offered=pl.sum("open")
    )
    claims = news.group_by("key").agg(alike=alike, strong=pl.col("strong").all(), wanted=pl.sum("open"))
    certain = pl.col("alike") | pl.col("strong")
    if not few:
        certain = pl.col("one_owner") & (certain | (pl.col("wanted") <= pl.col("offered")))
        certain |= pl.col("copies") & pl.col("alike")
    keys = offers.join(claims, on="key").select("key", certain=certain)

    olds, news = (
        side.filter("open").join(keys, on="key").sort("key", "variant", "row").with_columns(turn=_turn())
        for side in (olds, news)
    )
    olds, sure = olds.select("key", "turn", "owner", place="row"), news.filter("certain").drop("owner")
    pairs = (
        sure.filter(pl.col("turn") < MOST_COPIES).join(olds, on="key")
        if few
        else sure.join(olds, on=["key", "turn"])
    )
    return pl.concat([pairs.select(*_PAIRS), news.filter(~pl.col("certain")).select("row")], how="diagonal")


def _turn() -> pl.Expr:
    """Count from 0 along each run of one key."""
    place = pl.int_range(pl.len())
    return place - pl.when(pl.col("key").ne_missing(pl.col("key").shift())).then(place).forward_fill()


def _certain_first(pairs: Frame) -> Frame:
    paired = pairs.drop_nulls()
    return pl.concat(
        [paired, pairs.filter(pl.col("place").is_null()).join(paired, on="row", how="anti").unique()]
    )
