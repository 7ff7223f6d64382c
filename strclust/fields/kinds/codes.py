"""Values in which every character counts: the base of such kinds, and the simplest of them."""

from itertools import product
from typing import ClassVar

import numpy as np
import polars as pl

from strclust.arrays.hashing import Ids
from strclust.fields.field import MISSING, Attribute, Comparisons, Encoded, Field, Level, SourceColumn
from strclust.fields.tokens.rewriting import replaced, rewritten
from strclust.fields.tokens.splitting import Bytes, Splitter
from strclust.fields.tokens.transliteration import to_ascii
from strclust.fields.tokens.vocabulary import (
    NO_LEXICON,
    NO_WORD,
    PLAIN,
    Lexicon,
    Vocabulary,
    Words,
    gather,
    tokenise,
)
from strclust.fields.tokens.word_similarity import is_slip, shared_start
from strclust.runtime.jit import kernel

EQUAL, SLIP, DIFFERENT = 1, 2, 3
SHORTEST_WITH_SLIPS = 5  # in a shorter code, one change makes another code
COMMONEST = 5e-4  # a code that is more frequent, and no placeholder, belongs to one large entity
SHORTEST_STEM = 10  # a code that starts another, as a site does its page, is as near as a slip
AS_NUMBER = r"^ *(?:[0-9]+[.,]0+|[0-9](?:[.,][0-9]+[eE]\+?|[eE]\+)[0-9]{1,2}) *$"
ONE_DIGIT = "|".join(rf"(?:{digit}[^0-9]*){{6,}}" for digit in range(10))  # as a dummy number repeats


@kernel
def _grade(lefts: Ids, rights: Ids, words: Words, text: Bytes, levels: Bytes) -> None:
    for pair in range(len(lefts)):
        a, b = words[lefts[pair]], words[rights[pair]]
        slipped = max(a.length, b.length) >= SHORTEST_WITH_SLIPS and is_slip(a, b, text)
        stem = shared_start(a, b, text) == min(a.length, b.length) >= SHORTEST_STEM
        levels[pair] = SLIP if slipped or stem else DIFFERENT


def as_typed(cells: pl.Series) -> pl.Series:
    """Undo what a spreadsheet does to a code that it takes for a number. Digits that it lost leave a blank.

    >>> as_typed(pl.Series(["5602.00", "4.1E+15", "1.2345E+4", "10.0.0", "4E15"])).to_list()
    ['5602', '', '12345', '10.0.0', '4E15']
    """

    def restore(numbers: pl.Series) -> pl.Series:
        digits = replaced(numbers, [(r"[.,]0+\s*$|[eE].*|\D", "")])
        exponents = numbers.str.extract(r"[eE]\+?(\d+)").cast(pl.Int32, strict=False)
        whole = (digits.str.len_bytes() == exponents + 1).fill_null(True)
        return digits.zip_with(whole, pl.Series([""]))

    return rewritten(cells, AS_NUMBER, restore)


class Code(Field):
    """Columns of one kind form one field, so a mobile may match a home phone."""

    shortest: ClassVar[int] = 1

    def splitter(self) -> Splitter:
        return Splitter(breaks="", drop_zeros=True)

    def lexicon(self) -> Lexicon:
        return NO_LEXICON

    def clean(self, cells: pl.Series, source: SourceColumn) -> pl.Series:
        return as_typed(to_ascii(cells))

    @property
    def width(self) -> int:
        """How many codes of a record are kept."""
        return len(self.sources)

    def encode(self, cells: pl.DataFrame) -> Encoded:
        tokens = tokenise(list(self.columns(cells)), self.splitter(), self.lexicon())
        wanted = tokens.vocabulary.words["length"] >= self.shortest
        slots = np.zeros((len(cells), self.width), np.int32)
        gather(tokens, wanted, self.width, slots)
        return Encoded(np.ascontiguousarray(slots[:, ::-1]), tokens.vocabulary)

    def grade(self, left: Ids, right: Ids, vocabulary: Vocabulary, levels: Bytes) -> None:
        """Fill the levels of pairs of different codes."""
        _grade(left, right, vocabulary.words, vocabulary.text, levels)

    def compare(self, left: Ids, right: Ids, vocabulary: Vocabulary, out: Comparisons) -> None:
        """Give each pair the level of its closest two codes."""
        best, chances = out.levels[0], out.chances[0]
        for a, b in product(left.T, right.T):
            unequal = np.flatnonzero((a != b) & (a != NO_WORD) & (b != NO_WORD))
            levels = np.empty(len(unequal), np.uint8)
            self.grade(a[unequal], b[unequal], vocabulary, levels)
            best[unequal] = np.where(best[unequal] == MISSING, levels, np.minimum(best[unequal], levels))
            equal = np.flatnonzero((a == b) & (a != NO_WORD))
            shares = vocabulary.words["share"][a[equal]]
            chances[equal] = np.where(best[equal] == EQUAL, np.minimum(chances[equal], shares), shares)
            best[equal] = EQUAL


def code_levels(equal: float, slip: float, chance: float) -> tuple[Level, ...]:
    """Return the levels of a code that matches share or mistype this often, and strangers by this chance."""
    return (
        Level("equal", equal, chance, by_value=True),
        # Twins and colleagues are given consecutive numbers.
        Level("nearly equal", slip, min(10 * chance, 0.01), companions=0.04),
        Level("different", 1 - equal - slip, 1 - chance),
    )


class WebAddress(Code):
    @property
    def attributes(self) -> tuple[Attribute, ...]:
        levels = code_levels(0.8, 0.08, 1e-4)
        return (Attribute(self.name, levels, companions=0.3, namesakes=0.5, gathers=True),)

    def clean(self, cells: pl.Series, source: SourceColumn) -> pl.Series:
        return to_ascii(cells).str.replace_all(
            r"(?i)^\s*(?:[a-z]+://)?(?:www\d?\.)?|(?:/index\.\w+|[?#].*)$", ""
        )


class Category(Code):
    key_is_rare = False

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return (
            Attribute(
                self.name, code_levels(0.75, 0.02, 0.3), companions=0.5, namesakes=0.3, descriptive=True
            ),
        )


class Territory(Code):
    key_is_rare = False

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return (Attribute(self.name, code_levels(0.93, 0.005, 0.1), companions=1.0, descriptive=True),)


class Sex(Code):
    key_is_rare = False

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return (Attribute(self.name, code_levels(0.98, 1e-4, 0.5), namesakes=0.95),)

    def lexicon(self) -> Lexicon:
        return Lexicon.of("sexes", (("sex", PLAIN),))
