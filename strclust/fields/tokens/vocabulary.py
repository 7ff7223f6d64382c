"""The distinct words of a field, and what is known of each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.hashing import SPREAD, Hashes, Ids, intern, mix
from strclust.fields.tokens.splitting import Bytes, SplitCells, Splitter, split
from strclust.fields.tokens.wordlists import word_lists
from strclust.runtime.jit import kernel

Column = tuple[pl.Series, Hashes]  # cells in ASCII, and the gists of those that count as blank
Words = NDArray[Any]
WORD = np.dtype(
    [
        ("start", np.int64),  # of its letters in the vocabulary's text
        ("value", np.int64),  # what its field reads in it: a name's Phonix key, a date, a quantity
        ("letters", np.uint32),  # a bit for each letter that it holds
        ("share", np.float32),  # of the other records that hold it
        ("weight", np.float32),  # its rarity, for Monge-Elkan
        ("length", np.uint8),
        ("role", np.uint8),
    ],
    align=True,
)
NO_WORD = 0  # fills an empty slot

# Roles that any word gets from its letters; a lexicon's own roles count on from LISTED.
PLAIN, LETTER, NUMBER, CODE, LISTED = range(5)
NO_PLACEHOLDERS = np.zeros(0, np.uint64)


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Listed words. They are every batch's first words, so their ids are the same in all."""

    spellings: pl.Series
    standard: Ids  # for each id, the id of the word's usual spelling
    roles: Bytes

    @staticmethod
    @cache
    def of(name: str, roles: tuple[tuple[str, int], ...], more: tuple[str, ...] = ()) -> Lexicon:
        """Read a word list, giving each section a role, and add `more` plain words."""
        entries = [(entry, role) for section, role in roles for entry in word_lists(name)[section]]
        known = {"": ("", PLAIN)}
        for entry, role in entries + [([word], PLAIN) for word in more]:
            for word in entry:
                known.setdefault(word, (entry[0], role))
        ids = {word: number for number, word in enumerate(known)}
        return Lexicon(
            pl.Series(list(known)[1:], dtype=pl.String),
            np.array([ids[usual] for usual, _ in known.values()], np.int32),
            np.array([role for _, role in known.values()], np.uint8),
        )


NO_LEXICON = Lexicon(pl.Series([], dtype=pl.String), np.zeros(1, np.int32), np.zeros(1, np.uint8))


@kernel
def _write_lines(words: Words, text: Bytes, lines: Bytes) -> None:
    written = 0
    for number in range(len(words)):
        for at in range(words[number].length):
            lines[written + at] = text[words[number].start + at]
        written += words[number].length + 1
        lines[written - 1] = 10


@dataclass(frozen=True)
class Vocabulary:
    words: Words
    hashes: Hashes
    text: Bytes

    def spellings(self) -> pl.Series:
        """Return the letters of each word."""
        lines = np.empty(int(self.words["length"].sum(dtype=np.int64)) + len(self.words), np.uint8)
        _write_lines(self.words, self.text, lines)
        return pl.Series(lines.tobytes().decode().split("\n")[:-1], dtype=pl.String)

    def with_keys(self, *columns: Hashes) -> tuple[Vocabulary, list[Ids]]:
        """Add words that have a hash but no letters, and return their ids. The hash 0 is no word."""
        keys = np.concatenate([np.zeros(1, np.uint64), *columns])
        ids, firsts = intern(keys)
        ids[ids > 0] += len(self.words) - 1
        words = np.zeros(len(self.words) + len(firsts) - 1, WORD)
        words[: len(self.words)] = self.words
        larger = Vocabulary(words, np.concatenate([self.hashes, keys[firsts[1:]]]), self.text)
        return larger, np.split(ids[1:], np.cumsum([len(column) for column in columns[:-1]]))

    @staticmethod
    def of_values(values: NDArray[np.int64]) -> tuple[Vocabulary, Ids]:
        """Make a word of each distinct value but 0, and return each value's id."""
        values = np.concatenate([[0], values])
        ids, firsts = intern(values.view(np.uint64))
        words = np.zeros(len(firsts), WORD)
        words["value"] = values[firsts]
        return Vocabulary(words, mix(values[firsts].view(np.uint64), 0), np.zeros(0, np.uint8)), ids[1:]


@dataclass(frozen=True)
class Tokens:
    """Cell `column * rows + row` holds `ids[offsets[cell] : offsets[cell + 1]]`."""

    offsets: NDArray[np.int64]
    ids: Ids
    gaps: Bytes
    vocabulary: Vocabulary
    wholes: list[Ids]  # for each column that was not cut, each cell's word

    def wordings(self) -> Hashes:
        """Return a hash of each cell's words, with gaps only between numbers; 0 if it has none."""
        hashes = np.zeros(len(self.offsets) - 1, np.uint64)
        _hash_wordings(self.offsets, self.ids, self.vocabulary.words, self.vocabulary.text, hashes)
        return hashes


@kernel
def _hash_wordings(offsets: NDArray[np.int64], ids: Ids, words: Words, text: Bytes, hashes: Hashes) -> None:
    for cell in range(len(hashes)):
        value, after_number = np.uint64(0), False
        for position in range(offsets[cell], offsets[cell + 1]):
            word = words[ids[position]]
            value += np.uint64(after_number and word.role == NUMBER)
            after_number = word.role == NUMBER
            for at in range(word.start, word.start + word.length):
                value = (value ^ value >> np.uint64(29) ^ np.uint64(text[at])) * SPREAD
        hashes[cell] = value


@kernel
def _describe(words: Words, text: Bytes) -> None:
    for number in range(len(words)):
        word = words[number]
        letters = numerals = 0
        for position in range(word.start, word.start + word.length):
            numeral = text[position] < 97
            letters |= 1 << (26 + text[position] % 6 if numeral else text[position] - 97)
            numerals += numeral
        word.letters = letters
        if word.role == PLAIN and numerals:
            word.role = NUMBER if numerals == word.length else CODE
        elif word.role == PLAIN and word.length == 1:
            word.role = LETTER


@cache
def _listed(lexicon: Lexicon, splitter: Splitter) -> tuple[SplitCells, Words]:
    """Return the tokens and the words with which every batch starts. The first is NO_WORD."""
    spellings = pl.concat([pl.Series([splitter.kept[0]]), lexicon.spellings])
    pieces, words = split([(spellings, NO_PLACEHOLDERS, splitter)]), np.zeros(len(spellings), WORD)
    pieces.hashes[0] = 0
    words["start"][1:], words["length"][1:], words["role"] = (
        pieces.starts[1:],
        pieces.lengths[1:],
        lexicon.roles,
    )
    _describe(words[1:], pieces.text)
    return pieces, words


def tokenise(
    columns: Sequence[Column], splitter: Splitter, lexicon: Lexicon = NO_LEXICON, whole: Sequence[Column] = ()
) -> Tokens:
    """Turn columns into words in their usual spelling. Each cell of a `whole` column is a single word."""
    (listed, known), uncut = _listed(lexicon, splitter), replace(splitter, breaks="", cut_at_digits=False)
    batches = [(*column, splitter) for column in columns]
    pieces = split(batches + [(*column, uncut) for column in whole], after=listed)
    ids, firsts = intern(pieces.hashes)
    words = np.zeros(len(firsts), WORD)
    words["start"], words["length"] = pieces.starts[firsts], pieces.lengths[firsts]
    words[: len(known)] = known
    _describe(words[len(known) :], pieces.text)
    if len(known) > 1:
        standard = np.arange(len(words), dtype=np.int32)
        standard[: len(known)] = lexicon.standard
        ids = standard.take(ids)
    cut = len(known) + sum(len(cells) for cells, *_ in batches)
    starts = pieces.offsets[cut:]
    wholes = np.split(ids.take(starts[:-1] * (starts[1:] > starts[:-1])), len(whole)) if whole else []
    vocabulary = Vocabulary(words, pieces.hashes[firsts], pieces.text)
    return Tokens(pieces.offsets[len(known) : cut + 1], ids, pieces.gaps, vocabulary, wholes)


@kernel
def _gather(offsets: NDArray[np.int64], ids: Ids, wanted: NDArray[np.bool_], width: int, slots: Ids) -> None:
    rows = len(slots)
    for row in range(rows):
        if slots[row, 0] != NO_WORD:
            continue
        filled = 0
        for cell in range(row, len(offsets) - 1, rows):
            for position in range(offsets[cell], offsets[cell + 1]):
                fresh = filled < width and wanted[ids[position]]
                for slot in range(filled):
                    fresh &= slots[row, slot] != ids[position]
                if fresh:
                    slots[row, filled] = ids[position]
                    filled += 1


def gather(tokens: Tokens, wanted: NDArray[np.bool_], width: int, slots: Ids) -> None:
    """Give each row of `slots` that is still empty its first `width` distinct words among those `wanted`."""
    _gather(tokens.offsets, tokens.ids, wanted, width, slots)
