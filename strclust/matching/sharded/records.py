"""The records of a list, numbered as on one machine, each with all that is needed to compare it.

A record carries its cells and how common each of its words is, so no table of words is broadcast.
"""

import dataclasses
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.pairs import NO_PAIRS, Pairs, distinct, pack, unpack
from strclust.engine.exchange import fetch, totals
from strclust.engine.shards import Frame, Home, Shards, by_range, evenly, starts_of
from strclust.fields.field import Encoded
from strclust.fields.inference.schema import Schema
from strclust.matching.blocking.candidates import BlockingTerms, weighed_terms
from strclust.matching.records.collapsing import Records
from strclust.matching.records.preparation import identify
from strclust.matching.records.rules import rules_of
from strclust.matching.records.true_ids import check_rules, same_id_pairs
from strclust.matching.resolution.clusters import Rules
from strclust.matching.scoring.scores import Scores
from strclust.matching.settings import NO_MARKS, Marks

CODES = pl.selectors.starts_with("code:")


def compared_rows(
    schema: Schema, cells: Frame, codes: NDArray[np.int64], rows: pl.Series, sides: NDArray[Any] | None = None
) -> Frame:
    """Return what matching needs of a batch of rows."""
    names = dict.fromkeys(source.column for field in schema.fields for source in field.sources)
    return pl.DataFrame(
        [
            rows.alias("row"),
            *([] if sides is None else [pl.Series("side", sides.astype(np.uint8))]),
            *(pl.Series(f"code:{rule}", row) for rule, row in enumerate(codes)),
            *(cells[name].alias(f"cell:{name}") for name in names),
        ]
    )


def codes_of(frame: Frame) -> NDArray[np.int64]:
    columns = [column.to_numpy() for column in frame.select(CODES)]
    return np.array(columns, np.int64).reshape(len(columns), len(frame))


def _cells(frame: Frame) -> Frame:
    return frame.select(pl.selectors.starts_with("cell:")).rename(lambda name: name.removeprefix("cell:"))


@dataclass(frozen=True)
class Batch:
    """Some records, ready for the matcher, which knows them by their places here."""

    numbers: NDArray[np.int64]  # in the whole list, rising
    records: Records
    terms: list[BlockingTerms]
    rules: Rules
    sides: NDArray[np.uint8] | None

    def places(self, edges: Frame) -> Pairs:
        return places_among(self.numbers, edges)

    def edges(self, scores: Scores) -> Frame:
        """Return scores with their records' numbers in the whole list."""
        left, right = (self.numbers[side] for side in unpack(scores.pairs))
        edges = pl.DataFrame({"left": left, "right": right} | scores._asdict())
        return edges.drop("pairs").cast({"affinity": pl.Float64})


def places_among(numbers: NDArray[np.int64], edges: Frame) -> Pairs:
    """Return the records `left` and `right` as pairs of places among these rising `numbers`."""
    return pack(*(np.searchsorted(numbers, edges[side].to_numpy()) for side in ("left", "right")))


def scores_of(edges: Frame, pairs: Pairs) -> Scores:
    """Undo `Batch.edges`, and sort the scores."""
    return Scores(pairs, *(edges[name].to_numpy() for name in Scores._fields[1:])).only(
        np.argsort(pairs, kind="stable")
    )


@dataclass(frozen=True)
class Reader:
    """What a task needs to know of the whole list to make a batch of any of its records."""

    schema: Schema
    known: bool = False  # the last code is of a true id
    filled: tuple[int, ...] = ()  # for each field, the records that have it
    together: Pairs = dataclasses.field(default_factory=NO_PAIRS.copy)
    apart: Pairs = dataclasses.field(default_factory=NO_PAIRS.copy)

    def encode(self, frame: Frame) -> list[Encoded]:
        cells = _cells(frame)
        return [field.encode(cells) for field in self.schema.fields]

    def batch(self, frame: Frame) -> Batch:
        frame = frame.unique("record").sort("record")
        numbers, encoded, terms = frame["record"].to_numpy(), self.encode(frame), []
        for at, filled in enumerate(self.filled):
            counts = np.zeros(len(encoded[at].vocabulary.words), np.int64)
            counts[encoded[at].slots.ravel()] = frame[f"counts:{at}"].to_numpy().ravel()
            terms.append(weighed_terms(self.schema.fields[at], encoded[at], counts, filled))
        places = np.arange(len(frame))
        records = Records(tuple(encoded), places, places, frame["copies"].to_numpy(writable=True))
        sides = frame["side"].to_numpy(writable=True) if "side" in frame else None
        return Batch(numbers, records, terms, self.rules(frame), sides)

    def rules(self, frame: Frame) -> Rules:
        """Return the rules among some records, which are in order."""
        numbers = frame["record"].to_numpy()
        together, apart = _among(self.together, numbers), _among(self.apart, numbers)
        return rules_of(together, apart, codes_of(frame), self.known, numbers)


def _among(pairs: Pairs, numbers: NDArray[np.int64]) -> Pairs:
    left, right = unpack(pairs)
    inside = np.isin(left, numbers) & np.isin(right, numbers)
    return pack(np.searchsorted(numbers, left[inside]), np.searchsorted(numbers, right[inside]))


@dataclass(frozen=True, eq=False)
class Catalogue:
    """A list's records, in order, and the `digest` by which each `row` finds its own."""

    records: Shards
    rows: Shards
    size: int
    home: Home  # of a record's number
    digest_home: Home
    reader: Reader

    def beside(self, edges: Shards) -> Shards:
        """Give each shard the records at both ends of its edges."""
        return fetch(edges, ["left", "right"], self.records, "record", self.home)

    def with_partners(self, edges: Shards) -> Shards:
        """Like `beside`, for edges that lie with their left records: only the other shards' records move."""
        home = self.home
        away = edges.map_numbered(lambda at, frame: frame.filter(home(frame["right"].to_numpy()) != at))
        fetched = fetch(away, ["right"], self.records, "record", home)
        return self.records.map(lambda own, others: pl.concat([own, others.select(own.columns)]), fetched)

    def pairs(self, *few: Pairs) -> Shards:
        """Return a few pairs, such as the marked ones, each with its left record."""
        left, right = unpack(np.concatenate(few))
        return self.records.grid.scatter(pl.DataFrame({"left": left, "right": right}), "left", self.home)

    def same_id_pairs(self) -> Shards:
        """Return pairs that join the records of each true id, after checking that the rules allow it."""
        if not self.reader.known:
            return self.pairs(NO_PAIRS)
        reader, true_id = self.reader, self.records.select(CODES).first_shard(lambda frame: frame.columns[-1])

        def paired(frame: Frame) -> Frame:
            frame = frame.sort("record")
            check_rules(reader.rules(frame), frame["row"].to_numpy())
            left, right = unpack(same_id_pairs(frame[true_id].to_numpy(), frame["copies"].to_numpy()))
            return pl.DataFrame({"left": frame["record"][left], "right": frame["record"][right]})

        filled = self.records.filter(pl.col(true_id) != 0).select("record", "row", "copies", CODES)
        return filled.send(true_id).map(paired).send("left", self.home).keep()


def _digests(schema: Schema, rows: Frame, marks: Marks = NO_MARKS) -> pl.Series:
    sides = rows["side"].to_numpy().astype(np.uint64) if "side" in rows else None
    cells = _cells(rows) if schema.fields else rows
    return pl.Series("digest", identify(schema, cells, codes_of(rows), marks, sides)[1])


def _collapsed(rows: Frame) -> Frame:
    firsts = rows.sort("digest", "row").with_columns(pl.col("copies").sum().over("digest"))
    return firsts.filter(pl.col("digest").is_first_distinct())


def catalogue(schema: Schema, rows: Shards, marks: Marks | None, known: bool = False) -> Catalogue:
    """Clean `compared_rows`, collapse the copies, and number the records in the order of their digests."""
    size, marked = rows.grid.size, None
    if marks:  # A mark may tell two equal rows apart.
        marked = rows.filter(pl.col("row").is_in(np.union1d(marks.left, marks.right))).collect().sort("row")
        ends = (np.searchsorted(marked["row"].to_numpy(), side) for side in (marks.left, marks.right))
        marks = Marks(next(ends), next(ends), marks.same)
        marked = marked.select("row", _digests(schema, marked, marks))

    def digested(frame: Frame) -> Frame:
        frame = frame.with_columns(_digests(schema, frame), copies=pl.lit(1, pl.Int64))
        return frame if marked is None else frame.update(marked, on="row")

    def digest_home(digests: NDArray[np.uint64]) -> NDArray[np.uint64]:
        return evenly(digests, size)

    rows = rows.map(digested).keep()
    records = rows.map(_collapsed).send("digest", digest_home).map(_collapsed).keep()
    sizes = records.gather(len)
    starts = starts_of(sizes)
    records = records.map_numbered(
        lambda at, frame: frame.with_columns(record=pl.int_range(pl.len()) + starts[at])
    )
    reader = Reader(schema, known)
    if marks and marked is not None:
        reader = _with_marks(reader, records, marked, marks)
    return Catalogue(records, rows.select("row", "digest"), sum(sizes), by_range(starts), digest_home, reader)


def _with_marks(reader: Reader, records: Shards, marked: Frame, marks: Marks) -> Reader:
    """State `marks`, which are on the places of the `marked` rows, on the records."""
    own = records.filter(pl.col("digest").is_in(marked["digest"].implode()))
    known = own.select("record", "digest", "row", CODES).collect()
    numbers = known["record"].to_numpy()
    of_row = numbers[np.searchsorted(known["digest"].to_numpy(), marked["digest"].to_numpy())]
    pairs = pack(of_row[marks.left], of_row[marks.right])
    reader = replace(reader, together=distinct(pairs[marks.same]), apart=distinct(pairs[~marks.same]))
    check_rules(reader.rules(known), known["row"].to_numpy())
    return reader


def count_words(listed: Catalogue) -> Catalogue:
    """Count each field's words over the whole list, and let every record carry the counts of its own."""
    reader = listed.reader

    def tallied(frame: Frame) -> Frame:
        parts = []
        for at, encoded in enumerate(reader.encode(frame)):
            counts, filled = encoded.tally()
            # The hash 0 is no word's, so it can count the records that have the field.
            words = {"word": np.append(encoded.vocabulary.hashes[counts > 0], np.uint64(0))}
            counted = words | {"count": np.append(counts[counts > 0], filled).astype(np.uint32)}
            parts.append(pl.DataFrame(counted).with_columns(field=pl.lit(at, pl.UInt16)))
        return pl.concat(parts)

    def carrying(frame: Frame, known: Frame) -> Frame:
        for at, encoded in enumerate(reader.encode(frame)):
            words = known.filter(pl.col("field") == at, pl.col("word") != 0)
            counts = pl.Series(encoded.vocabulary.hashes).replace_strict(
                words["word"], words["count"], default=0, return_dtype=pl.UInt32
            )
            frame = frame.with_columns(_matrix(f"counts:{at}", counts.to_numpy()[encoded.slots]))
        return frame

    known = totals(listed.records.map(tallied), ["word", "field"], pl.col("count").sum())
    filled = known.filter(pl.col("word") == 0).reduce(Frame.unique).sort("field")["count"].to_list()
    records = listed.records.map(carrying, known).keep()
    return replace(listed, records=records, reader=replace(reader, filled=tuple(filled)))


def _matrix(name: str, values: NDArray[Any]) -> pl.Series:
    return pl.Series(name, values.ravel()).reshape(values.shape)
