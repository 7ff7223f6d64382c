"""Learn from the two lists which columns changed between them, and so by which a row is still known.

Some columns are the core, which must agree: those of words, such as names. Rows with the same core are
compared in a sample, which shows how often each other column changed, and how often it alone tells two
rows apart. A balance changes and tells none apart; a pack size is the opposite.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from strclust.engine.shards import Frame, Shards
from strclust.jobs.recognition.shapes import Shape
from strclust.jobs.recognition.sides import SAMPLE

BLANK = 0  # the hash of a blank cell
STRONG = 3  # varied cells that, if all agree, leave no doubt whose row it is
WIDELY = 0.05  # a column that changed in this share of the rows is one that the export keeps up to date
SELDOM = 0.01  # a column that tells apart no more than this share of the rows does not name them
DUPLICATES = 0.25  # nor one that tells apart this share, where the rows may be each other's duplicates
_ROWS_A_CORE = 30  # of the rows that share a core, so many are compared with each other
_CORES = (Shape.WORDS, Shape.PROSE, Shape.CODE, Shape.NUMBER, Shape.CATEGORY, Shape.DATE, Shape.RECENT_DATE)


class Way(NamedTuple):
    """Know a row by these `columns`, if it fills at `least` so many varied ones."""

    columns: Sequence[str]
    least: int = 0


@dataclass(frozen=True, eq=False)
class Drift:
    """Samples of two lists as hashes of cells, and how many `old` rows show a change in each column."""

    old: Frame
    new: Frame
    core: Sequence[str]
    changes: Mapping[str, int]
    ids_kept: pl.Series  # for each owner's core that is in the new list, whether it has one of its ids there

    @classmethod
    def measure(
        cls, old: Shards, new: Shards, core: Sequence[str], shared: Sequence[str], id_column: str | None
    ) -> Drift:
        old, new = (side.with_columns(core=key_of(core)).keep() for side in (old, new))
        olds = old.reduce(lambda own: _families(own, shared))
        wanted = pl.col("core").is_in(olds["core"].implode())
        kin = new.filter(wanted).reduce(lambda own: _thinned(own, shared))
        others = [column for column in shared if column not in (*core, id_column)]
        differs = [(pl.col(column) != pl.col(f"{column}_right")) for column in others]
        pairs = olds.join(kin, on="core")
        same_id = pl.col(id_column) == pl.col(f"{id_column}_right") if id_column else pl.lit(True)
        ids_kept = pairs.group_by("owner", "core").agg(kept=same_id.any())["kept"]
        pairs = pairs.select("row", *differs, distance=pl.sum_horizontal(0, *differs))
        nearest = pairs.filter(pl.col("distance") == pl.min("distance").over("row"))
        changed = nearest.group_by("row").agg(pl.col(column).all() for column in others)
        changes = {column: int(changed[column].sum()) for column in others}
        return cls(olds, new.reduce(lambda own: _families(own, shared)), core, changes, ids_kept)

    def varied(self, columns: Sequence[str]) -> list[str]:
        """Return the columns in which most entities have a value of their own."""
        cores = self.new["core"].n_unique()
        return [column for column in columns if 2 * self.new[column].n_unique() > cores]

    def is_renumbered(self, is_counter: bool) -> bool:
        """Say whether so many rows have a new id that it cannot be their lasting key."""
        changes = int((~self.ids_kept).sum())
        return changes >= 2 and changes > max(
            WIDELY * len(self.old), 0 if is_counter else len(self.ids_kept) / 2
        )


def core_columns(shapes: Mapping[str, Shape], passing: Collection[str]) -> list[str]:
    """Return the columns of the most telling shape, but none that is known to be `passing`."""
    for shape in _CORES:
        if core := [column for column in shapes if shapes[column] == shape and column not in passing]:
            return core
    return list(shapes)


def choose_ways(
    drift: Drift, shapes: Mapping[str, Shape], passing: Collection[str], has_owners: bool, has_lost: bool
) -> list[Way]:
    """Return the ways to try in turn, each by fewer columns. Without owners, the old rows are only a few."""
    rows = drift.old if has_owners else drift.new.with_columns(owner=pl.col("whole"))
    kept, harmless = list(shapes), SELDOM if has_owners else DUPLICATES
    if has_lost and (
        set(kept) <= set(passing)
        or 2 * rows.select(key_of(kept).n_unique()).item() < rows["owner"].n_unique()
    ):
        return []  # The columns that told the rows apart are not in both lists.

    def rest(column: str) -> list[str]:
        return [other for other in kept if other != column]

    def confusion(column: str) -> float:
        """Return the share of the rows that only this column tells from another owner's."""
        owners = pl.col("owner").n_unique()
        return float(rows.select((owners.over(rest(column)) > owners.over(kept)).mean()).item() or 0)

    def is_kept_up_to_date(column: str) -> bool:
        changes, shape = drift.changes[column], shapes[column]
        share = changes / len(drift.old)
        if shape == Shape.MONEY and confusion(column) <= max(harmless, 10 * SELDOM):
            return True
        often = share > 0.5 if shape in (Shape.CODE, Shape.PROSE) else share >= WIDELY
        return often and changes >= min(3, max(len(drift.old), 2)) and share > confusion(column)

    def is_a_detail(column: str) -> bool:
        is_strong = len(drift.varied(rest(column))) >= STRONG
        return shapes[column] not in (Shape.CODE, Shape.DATE) and is_strong and confusion(column) <= harmless

    changed = [column for column in kept if drift.changes.get(column)]
    changed.sort(key=lambda column: (-drift.changes[column], -drift.new[column].n_unique(), column))
    ways = [Way(kept)]
    for may_go, least in ((passing.__contains__, 0), (is_kept_up_to_date, 1), (is_a_detail, STRONG)):
        for column in changed:
            if column in kept and may_go(column):
                kept = rest(column)
        if kept != ways[-1].columns:
            ways.append(Way(kept, least))
    return ways


def key_of(columns: Sequence[str]) -> pl.Expr:
    """Return a hash of these columns, which holds within one run."""
    return pl.struct(sorted(columns)).hash()


def _families(rows: Frame, shared: Sequence[str]) -> Frame:
    """Draw a sample in which the rows that share a core come together, and the same cores from any list."""
    cores = rows["core"].unique().bottom_k(SAMPLE)
    return _thinned(rows.filter(pl.col("core").is_in(cores.implode())), shared)


def _thinned(rows: Frame, shared: Sequence[str]) -> Frame:
    return rows.sort(key_of(shared), "owner").filter(pl.int_range(pl.len()).over("core") < _ROWS_A_CORE)
