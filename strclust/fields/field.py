"""What every kind of field provides: slots of words for each row, and graded comparisons of two rows."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.hashing import Hashes, Ids
from strclust.fields.tokens.splitting import gists
from strclust.fields.tokens.transliteration import to_ascii
from strclust.fields.tokens.vocabulary import NO_WORD, Vocabulary, Words
from strclust.runtime.jit import kernel

MISSING = 0  # the level of every attribute that one of the two rows lacks

# How many imagined records stand beside the real ones when a word's frequency is judged. More keeps a
# short list from finding its own words common; fewer lets a list speak for itself sooner.
IMAGINED_RECORDS = 300
OWN_RECORDS = 1.7  # holders of a word that are taken to be the entity in hand
UNIQUE_HOLDERS = 5.0  # the same for a phone or a mailbox, which few strangers share
EMPHASIS = 1.5  # a word weighs its rarity, from 0 to about 1, to this power
RARE_WORD = 1e-4  # how common a word is among the imagined records

# How hard the data may pull at the priors about matches, companions and namesakes: the imagined pairs that
# stand beside each real one. Without some, the classes trade places and housemates become matches.
LOOSE = (0.0, 0.5, 0.5)
FIRM = (0.15, 20.0, 20.0)  # for what defines who is who
FIXED = (1e9, 1e9, 1e9)


class Level(NamedTuple):
    """One outcome of comparing an attribute, with what is expected of it before any data is seen."""

    name: str
    match: float  # how often two records of one entity show it
    chance: float  # how often two unrelated records do
    by_value: bool = False  # the comparison gives the chance for these very values
    measured: bool = True  # if not, random pairs give it; unless this is False, and the prior stands
    companions: float | None = None  # how often these show it, where that is a figure of its own
    namesakes: float | None = None


@dataclass(frozen=True)
class Attribute:
    """Something that two records agree on to some level. Level n of a comparison is `levels[n - 1]`."""

    name: str
    levels: tuple[Level, ...]
    companions: float = 0.0  # how often it is shared by different entities at one place, such as housemates
    namesakes: float = 0.0  # how often by different entities of one name
    firmness: tuple[float, float, float] = LOOSE
    commonest: float = 1.0  # a value more frequent than this is one large entity, not a common value
    gathers: bool = False  # many different entities may share one value, as with a switchboard
    descriptive: bool = False  # such attributes tend to repeat one another, so together they count for less


class SourceColumn(NamedTuple):
    """A column that feeds a field."""

    column: str
    kind: str
    placeholders: tuple[str, ...] = ()
    pattern: str | None = None  # where only a part of each cell is meant


def part_of(cells: pl.Series, pattern: str | None) -> pl.Series:
    """Keep of what `pattern` matches in each cell only its first two groups."""
    return cells.str.replace(pattern, "${1}${2}") if pattern else cells


@kernel
def _count(ids: Ids, counts: NDArray[np.int64]) -> None:
    for position in range(len(ids)):
        if ids[position] != NO_WORD:
            counts[ids[position]] += 1


@dataclass(frozen=True)
class Encoded:
    """A field of a batch of records: for each, a row of word ids."""

    slots: Ids
    vocabulary: Vocabulary

    def take(self, rows: NDArray[np.integer]) -> Encoded:
        return replace(self, slots=self.slots.take(rows, axis=0))

    def tally(self) -> tuple[NDArray[np.int64], int]:
        """Return how many records hold each word, and how many hold any."""
        counts = np.zeros(len(self.vocabulary.words), np.int64)
        _count(self.slots.ravel(), counts)
        return counts, int(np.count_nonzero(self.slots[:, -1]))


class Comparisons(NamedTuple):
    """How pairs of records compare; one row an attribute, one column a pair."""

    levels: NDArray[np.uint8]
    chances: NDArray[np.float32]  # of a stranger agreeing on these values, where the level is `by_value`
    similarity: NDArray[np.float32]  # in [0, 1], where the attribute has a finer measure than its levels

    def only(self, pairs: NDArray[np.bool_] | NDArray[np.int64] | slice) -> Comparisons:
        return Comparisons._make(np.ascontiguousarray(part[:, pairs]) for part in self)


@dataclass(frozen=True)
class Field(ABC):
    """The columns that describe one thing. A row's last slot is a key that is filled if any other is."""

    name: str
    sources: tuple[SourceColumn, ...]
    of_people: bool  # the records are people, not organisations or things

    key_is_rare: ClassVar[bool] = True  # equal keys alone make two records worth comparing
    nearly_unique: ClassVar[bool] = False  # so its terms gain nothing from another field's
    pairs_own_terms: ClassVar[bool] = False  # its words are so independent that two make a key

    @classmethod
    def fitted(
        cls, name: str, sources: tuple[SourceColumn, ...], of_people: bool, samples: Sequence[pl.Series]
    ) -> Self:
        """Return the field, having learnt how its values are written from a sample of each source."""
        return cls(name, sources, of_people)

    def with_sources(self, more: Sequence[SourceColumn]) -> Self:
        """Return the field, drawing on further columns too. It must compare in the same ways as before."""
        return replace(
            self, sources=(*self.sources, *(source for source in more if source not in self.sources))
        )

    @property
    @abstractmethod
    def attributes(self) -> tuple[Attribute, ...]: ...

    @abstractmethod
    def encode(self, cells: pl.DataFrame) -> Encoded:
        """Clean any batch of rows, without regard to other batches."""

    @abstractmethod
    def compare(self, left: Ids, right: Ids, vocabulary: Vocabulary, out: Comparisons) -> None:
        """Fill `out`, which is all MISSING, for the slots of each pair of records."""

    def blocking_terms(self, encoded: Encoded) -> Ids:
        """Return, for each record, the words by which its duplicates may be found."""
        return encoded.slots

    def leading_words(self, encoded: Encoded) -> tuple[Ids, Ids]:
        """Return the word that leads each record's name, and the one that leads its alias, if it has one."""
        return encoded.slots[:, 0], np.full(len(encoded.slots), NO_WORD, np.int32)

    def prior_shares(self, words: Words) -> NDArray[np.float64] | float:
        """Return how common each word is among the imagined records."""
        return RARE_WORD

    def weigh(self, words: Words, counts: NDArray[np.integer], records: int) -> None:
        """Set each word's share and weight, given how many of the `records` hold it."""
        # The records of one entity say nothing of how common their word is, and a short list is mostly such.
        short = IMAGINED_RECORDS / (records + IMAGINED_RECORDS)
        own, least = (UNIQUE_HOLDERS, 0.01) if self.nearly_unique else (OWN_RECORDS + 2 * short, 0.3)
        others = np.maximum(counts - own, least * (1 - 0.9 * short)) * (counts > 1)
        words["share"] = share = others / (records + IMAGINED_RECORDS)
        imagined = self.prior_shares(words) * IMAGINED_RECORDS
        rarity = np.log(share + (imagined + 0.3) / (records + IMAGINED_RECORDS)) / -np.log(
            records + IMAGINED_RECORDS
        )
        words["weight"] = np.maximum(rarity, 0.01) ** EMPHASIS

    def clean(self, cells: pl.Series, source: SourceColumn) -> pl.Series:
        """Return a column in ASCII, ready to be split."""
        return to_ascii(cells, spaced=True)

    @cached_property
    def placeholders(self) -> list[Hashes]:
        """The gists of each source's placeholders, once cleaned."""
        return [gists(self.clean(pl.Series(one.placeholders, dtype=pl.String), one)) for one in self.sources]

    def columns(self, cells: pl.DataFrame) -> Iterator[tuple[pl.Series, Hashes]]:
        """Yield each column, cleaned, with the gists of its placeholders."""
        for source, placeholders in zip(self.sources, self.placeholders, strict=True):
            yield self.clean(part_of(cells[source.column], source.pattern), source), placeholders
