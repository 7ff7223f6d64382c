"""Look-ups between shards. A shard asks once for each key, so a common key weighs no more than a rare one."""

from collections.abc import Sequence

import polars as pl

from strclust.engine.shards import Frame, Home, Shards, starts_of


def _asking(at: int, frame: Frame) -> Frame:
    return frame.with_columns(asker=pl.lit(at, pl.Int32))


def _answering(answers: Shards) -> Shards:
    return answers.send("asker", lambda shards: shards).select(pl.exclude("asker"))


def fetch(asking: Shards, columns: Sequence[str], table: Shards, key: str, home: Home) -> Shards:
    """Give each shard the rows of `table`, which lies at the `home` of its `key`, that its `columns` name."""
    wanted = asking.map(lambda frame: pl.concat([frame[name].alias(key) for name in columns]).to_frame())
    questions = wanted.map(lambda keys: keys.drop_nulls().unique()).map_numbered(_asking).send(key, home)
    return _answering(questions.map(lambda asked, held: asked.join(held, on=key), table))


def _within_reach(asking: Shards, columns: Sequence[str], table: Shards, key: str, home: Home) -> Shards:
    return table if asking.grid.size == 1 else fetch(asking, columns, table, key, home)


def attach(asking: Shards, table: Shards, key: str, home: Home) -> Shards:
    """Add to each row the columns that `table` has for its `key`, or nulls."""
    found = _within_reach(asking, [key], table, key, home)
    return asking.map(lambda own, got: own.join(got, on=key, how="left", maintain_order="left"), found)


def translate(asking: Shards, table: Shards, home: Home, **columns: str) -> Shards:
    """Add columns that translate others by a `table` of `record` and `label`. What it lacks is kept."""

    def replaced(own: Frame, got: Frame) -> Frame:
        return own.with_columns(
            own[old].replace(got["record"], got["label"]).alias(new) for new, old in columns.items()
        )

    return asking.map(replaced, _within_reach(asking, list(columns.values()), table, "record", home))


def totals(table: Shards, keys: Sequence[str], *combined: pl.Expr) -> Shards:
    """Give each shard the whole table's sums, least or greatest values for each of its own `keys`."""
    partial = table.map(lambda frame: frame.group_by(keys).agg(*combined)).map_numbered(_asking).send(keys[0])
    return _answering(partial.map(lambda frame: frame.with_columns(each.over(keys) for each in combined)))


def over(table: Shards, key: str, *combined: pl.Expr) -> Shards:
    """Replace columns by their sums, least or greatest values among all the rows with the same `key`."""

    def joined(own: Frame, got: Frame) -> Frame:
        others = own.drop(got.drop(key).columns)
        return others.join(got, on=key, how="left", maintain_order="left")

    if table.grid.size == 1:
        return table.map(lambda frame: frame.with_columns(each.over(key) for each in combined))
    return table.map(joined, totals(table, [key], *combined))


def running_count(table: Shards, counted: pl.Expr, name: str) -> tuple[Shards, int]:
    """Add a column that counts, through all shards in order, the rows that are `counted`; and the total."""
    sizes = table.gather(lambda frame: int(frame.select(counted.sum()).item()))
    starts, running = starts_of(sizes), counted.cast(pl.Int64).cum_sum()
    numbered = table.map_numbered(lambda at, frame: frame.with_columns((running + starts[at]).alias(name)))
    return numbered, sum(sizes)
