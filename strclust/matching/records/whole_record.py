"""All the words of a record as one field, so that a value counts in whichever column it stands."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.hashing import Hashes, Ids
from strclust.fields.field import FIXED, Attribute, Comparisons, Encoded, Field, Level, SourceColumn
from strclust.fields.inference.pairing import UNPAIRED
from strclust.fields.inference.schema import Schema
from strclust.fields.tokens.splitting import Splitter
from strclust.fields.tokens.vocabulary import NO_WORD, Vocabulary, Words, gather, tokenise

# A record's slots hold the words of its details, the short cells beside its name, and then its other words.
DETAILS, OTHERS = 28, 36  # more is slower
LONGEST_DETAIL = 100  # bytes; a longer cell is a description, which may well repeat the name
TERMS = 3  # its rarest words, by which it is found
# People's columns are well understood, so their words add a little, and only to a link of so many rows.
MOST_PEOPLE = 100_000
STEPS = (0.8, 0.6, 0.4, 0.2)  # the cosine that ends each level
# The words repeat the other fields, so no level is evidence until the list has shown what it is worth.
LEVELS = tuple(
    Level(f"{share} words shared", 1 / (len(STEPS) + 1), 1 / (len(STEPS) + 1), measured=False)
    for share in ("nearly all", "most", "half of the", "some", "few")
)


@dataclass(frozen=True)
class WholeRecord(Field):
    """Compares two records by the cosine of their words, weighted by inverse document frequency."""

    key_is_rare = False
    nearly_unique = True

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return (Attribute(self.name, LEVELS, firmness=FIXED),)

    def encode(self, cells: pl.DataFrame) -> Encoded:
        columns, rows = list(self.columns(cells)), len(cells)
        details = [
            (column.set(column.str.len_bytes() > LONGEST_DETAIL, ""), blanks)
            for column, blanks in columns[1:]
        ]
        tokens = tokenise(details + columns, Splitter(drop_zeros=True))
        wanted = tokens.vocabulary.words["length"] > 0
        first, words = np.zeros((rows, DETAILS), np.int32), np.zeros((rows, DETAILS + OTHERS), np.int32)
        gather(replace(tokens, offsets=tokens.offsets[: len(details) * rows + 1]), wanted, DETAILS, first)
        gather(tokens, wanted, DETAILS + OTHERS, words)
        # Each word stands once. The others run backwards, since the last slot tells whether any is filled.
        places = np.count_nonzero(first, axis=1)[:, None] + np.arange(OTHERS)[::-1]
        return Encoded(np.hstack([first, np.take_along_axis(words, places, axis=1)]), tokens.vocabulary)

    def weigh(self, words: Words, counts: NDArray[np.integer], records: int) -> None:
        words["share"] = np.maximum(counts - 1, 0) / max(records, 1)
        words["weight"] = np.log1p(max(records, 1) / (1 + counts)) ** 2
        words["weight"][NO_WORD] = 0

    def blocking_terms(self, encoded: Encoded) -> Ids:
        vocabulary = encoded.vocabulary
        # A word that no other record holds finds nothing. Hashes break ties the same way in every batch.
        held = np.flatnonzero(vocabulary.words["share"])
        by_rank = np.append(
            held[np.lexsort((vocabulary.hashes[held], vocabulary.words["share"][held]))], NO_WORD
        )
        ranks = np.full(len(vocabulary.words), len(held), np.int32)
        ranks[by_rank] = np.arange(len(by_rank))
        return by_rank.astype(np.int32).take(np.sort(ranks.take(encoded.slots), axis=1)[:, :TERMS])

    def compare(self, left: Ids, right: Ids, vocabulary: Vocabulary, out: Comparisons) -> None:
        weights = vocabulary.words["weight"]
        both = np.sort(np.hstack([left, right]), axis=1)
        pairs, places = np.nonzero((both[:, 1:] == both[:, :-1]) & (both[:, 1:] != NO_WORD))
        shared = np.bincount(pairs, weights[both[pairs, places]], len(left))
        norms = np.sqrt(
            np.prod([weights[side].sum(axis=1, dtype=np.float64) for side in (left, right)], axis=0)
        )
        out.similarity[0] = shared / np.maximum(norms, 1e-9)
        out.levels[0] = (norms > 0) * (1 + (out.similarity[0, :, None] < STEPS).sum(axis=1))


def details_of(whole: Encoded, records: NDArray[np.integer]) -> Hashes:
    """Return the hashes of the words in these records' short cells, beside their names."""
    return whole.vocabulary.hashes.take(whole.slots[records, :DETAILS])


def typed_fields(schema: Schema) -> list[Field]:
    """Return the fields that each hold one kind of value."""
    return [field for field in schema.fields if not isinstance(field, WholeRecord)]


def with_whole_record(schema: Schema, rows: int, linking: bool = False) -> Schema:
    """Add the whole record as the last field of a table of several.

    It also holds the columns that only one of two tables has, whose values the other may keep elsewhere.
    """
    people = any(field.of_people for field in schema.fields)
    if len(schema.fields) < 2 or (people and not (linking and rows <= MOST_PEOPLE)):
        return schema
    sources = [source for field in schema.fields for source in field.sources]
    sources += [
        SourceColumn(column.name, column.kind) for column in schema.columns if column.kind == UNPAIRED
    ]
    return replace(schema, fields=(*schema.fields, WholeRecord("whole record", tuple(sources), people)))
