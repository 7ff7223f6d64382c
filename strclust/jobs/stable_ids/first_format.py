"""Recover the rows behind a merged result of format 1, up to release 0.3.1.

It lists what lost in `other_values`, but not whose it was, and in `source_keys` a hash of some of each row's
cells, but not of which.
"""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from strclust.engine.exchange import attach, over
from strclust.engine.listing import Listing
from strclust.engine.shards import Frame, Shards
from strclust.jobs.choices import content_names
from strclust.jobs.content import Hashes
from strclust.jobs.recognition.first_format import cell_terms, parse_hashes, row_hashes
from strclust.tables.table import plain_name

_IS_FIRST_FORMAT = pl.col("source_keys").str.contains(r"^k[0-9a-f]{16}")
_TRIED_ROWS = 20  # from which the hashed columns are worked out
_TRIED_COLUMNS = 40  # of a row's filled ones; each two more double the work


def likely_members(text: Frame, names: Sequence[str]) -> tuple[pl.Series, Frame]:
    """Return the place of a result's row, and cells in which a row that was merged into it may differ.

    Those are the first value that lost in each column, the second, and so on; then each value alone.
    """
    lost = text.select(
        pl.col("other_values") if "other_values" in text else pl.lit(""), merged=_IS_FIRST_FORMAT
    )
    lost = lost.select(entries=pl.nth(0).filter("merged"), at=pl.col("merged").arg_true())
    if lost.is_empty():
        return lost["at"], text[list(names)].clear()
    heads = "|".join(re.escape(name).replace(r"\ ", " ") for name in text.columns)
    entries = (
        pl.col("entries").str.replace_all(rf"(?:^| \| )({heads}): ", "\0${1}\0").str.split("\0").list.slice(1)
    )
    lost = lost.select("at", name=entries.list.gather_every(2), value=entries.list.gather_every(2, 1))
    lost = (
        lost.explode("name", "value")
        .drop_nulls()
        .with_columns(turn=pl.int_range(pl.len()).over("at", "name"))
    )
    columns = (
        pl.col("value").filter(pl.col("name") == name).first().alias(str(at)) for at, name in enumerate(names)
    )
    alone = lost.with_columns(turn=-1 - pl.int_range(pl.len()))
    members = pl.concat([lost, alone]).group_by("at", "turn", maintain_order=True).agg(columns)
    return members["at"], pl.DataFrame([members[str(at)].alias(name) for at, name in enumerate(names)])


def by_hashes(old: Listing, ids: Shards, new: Listing, found: Shards) -> Shards | None:
    """Return, beside each new row, the `old` id that its hash names, if it names one cluster a side."""
    layout, new_layout = old.layout, new.layout
    if "source_keys" not in layout.empty.names:
        return None
    names, text = content_names(layout.empty), old.rows.map(layout.text)
    tried = text.filter(_IS_FIRST_FORMAT).reduce(lambda own: _fullest(own, names))
    if not (hashed := _hashed_columns(tried, names)):
        return None

    def stored(own: Frame, numbers: Frame) -> Frame:
        keys = pl.DataFrame({"key": own["source_keys"].str.split(" "), "old": numbers["cluster_id"]}).explode(
            "key"
        )
        survivors = pl.DataFrame({"key": row_hashes(own, hashed), "old": numbers["cluster_id"]})
        return pl.concat([keys.with_columns(parse_hashes(keys["key"])), survivors]).drop_nulls()

    def unshared(keys: Frame) -> Frame:
        return keys.unique().filter(pl.col("key").is_unique(), pl.col("key") != 0)

    def keyed(own: Frame, labels: Frame) -> Frame:
        return labels.select(key=row_hashes(new_layout.text(own), hashed), low="label", high="label")

    keys = over(new.rows.map(keyed, found).keep(), "key", pl.min("low"), pl.max("high"))
    keys = attach(keys.keep(), text.map(stored, ids).send("key").map(unshared), "key", keys.grid.by_hash)
    return keys.select(old=pl.when(pl.col("low") == pl.col("high")).then("old"))


def _fullest(text: Frame, names: Sequence[str]) -> Frame:
    blanks = sum(
        ((text[name] == "").cast(pl.Int32) for name in names), pl.zeros(len(text), pl.Int32, eager=True)
    )
    return text.bottom_k(_TRIED_ROWS, by=[blanks, text["source_keys"]])


def _hashed_columns(merged: Frame, names: Sequence[str]) -> list[str]:
    """A hash is a sum of one term a cell, so find those of a merged row that add up to one of its hashes."""
    if merged.is_empty():
        return []
    at, lost = likely_members(merged, names)
    others = pl.DataFrame([lost[name].fill_null(merged[name].gather(at)) for name in names])
    rows = pl.concat([merged[list(names)], others]).head(2 * _TRIED_ROWS)
    keys = pl.concat([merged["source_keys"], merged["source_keys"].gather(at)])
    terms, hashed = np.column_stack([cell_terms(plain_name(name), rows[name]) for name in names]), set[int]()
    for own, listed in zip(terms, keys, strict=False):
        filled = np.flatnonzero(own)[:_TRIED_COLUMNS]
        targets = parse_hashes(pl.Series(listed.split()[:4])).drop_nulls().to_numpy()
        hashed.update(filled[_subset(own[filled], targets)].tolist())
    return [names[column] for column in sorted(hashed)]


def _subset(terms: Hashes, targets: Hashes) -> list[int]:
    """Return the places of terms that add up to a target, by meeting in the middle.

    >>> _subset(np.uint64([1, 10, 100, 1000]), np.uint64([7, 1010]))
    [1, 3]
    """
    half, sums = len(terms) // 2, []
    for part in (terms[:half], terms[half:]):
        sums.append(np.zeros(1, np.uint64))
        for term in part:
            sums[-1] = np.append(sums[-1], sums[-1] + term)
    for target in targets:
        if len(hits := pl.Series(target - sums[1]).is_in(pl.Series(sums[0]).implode()).arg_true()):
            chosen = hits[0] << half | int(np.flatnonzero(target - sums[1][hits[0] :][:1] == sums[0])[0])
            return [place for place in range(len(terms)) if chosen >> place & 1]
    return []
