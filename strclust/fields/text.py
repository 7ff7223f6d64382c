"""The names of organisations and things, and other running text."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.fields.field import FIRM, RARE_WORD, Attribute, Comparisons, Encoded, Field, Level, Source
from strclust.fields.interning import Hashes, Ids, mix
from strclust.fields.phrases import MOST_WORDS, workspace
from strclust.fields.splitting import Splitter
from strclust.fields.text_levels import ALTERNATIVE, GENERIC, LEGAL_FORM, ROLES, STOP_WORD, compare_texts
from strclust.fields.vocabulary import (
    LETTER,
    NO_WORD,
    NUMBER,
    PLAIN,
    Lexicon,
    Vocabulary,
    Words,
    gather,
    tokenise,
)

COMMON_WORD = 0.05  # how common a generic word, a letter or a small number is among the imagined records
LONGEST_NAME = 20  # words; a longer description finds only its exact copies
CLUES = 6  # a record's rarest words, by which it is found

# Branches of a chain and tenants of one building often share part of a name.
LEVELS = (
    Level("equal", 0.55, 1e-4, by_value=True, companions=0.002, namesakes=0.3),
    Level("nearly equal", 0.10, 1e-4, by_value=True, companions=0.001, namesakes=0.03),
    Level("most of the other", 0.09, 3e-4, by_value=True, companions=0.01, namesakes=0.1),
    Level("half of the other", 0.06, 1e-3, by_value=True, companions=0.01, namesakes=0.08),
    Level("a little of the other", 0.03, 3e-3, by_value=True, companions=0.01, namesakes=0.03),
    Level("mostly alike", 0.06, 3e-4, by_value=True, companions=0.04, namesakes=0.12),
    Level("more alike than not", 0.04, 1e-3, by_value=True, companions=0.06, namesakes=0.12),
    Level("partly alike", 0.025, 3e-3, by_value=True, companions=0.04, namesakes=0.08),
    Level("slightly alike", 0.015, 0.01, by_value=True, companions=0.03, namesakes=0.04),
    Level("barely alike", 0.01, 0.05),
    Level("another number or side", 1e-4, 1e-4, companions=0.05, namesakes=0.08),
    Level("different", 0.01, 0.93),
)


# The name's own level already counts a code as one rare word, so this adds only a little.
MODEL_CODE = Attribute(
    "model code",
    (
        Level("shared", 0.8, 0.003, measured=False),
        Level("of one series", 0.1, 0.03, measured=False),
        Level("different", 0.1, 0.96, measured=False),
    ),
    namesakes=0.1,
    descriptive=True,
)


def _ends(vocabulary: Vocabulary) -> list[Hashes]:
    """Return a hash of each word's first four letters and of its last four; 0 for a short word."""
    starts, lengths = vocabulary.words["start"], vocabulary.words["length"]
    long, ends = (lengths > 4) & (vocabulary.words["role"] == PLAIN), []
    for side, first in enumerate((starts[long], starts[long] + lengths[long] - 4)):
        letters = vocabulary.text[first[:, None] + np.arange(4)].view(np.uint32)[:, 0]
        ends.append(np.zeros(len(starts), np.uint64))
        ends[-1][long] = mix(letters.astype(np.uint64), side)
    return ends


@dataclass(frozen=True)
class Text(Field):
    width: int = MOST_WORDS
    head: bool = False  # it names the entity, rather than describing it

    pairs_own_clues = True

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        if self.head:
            return Attribute(self.name, LEVELS, 0.03, 1.0, firmness=FIRM, commonest=0.05), MODEL_CODE
        loose = tuple(
            level._replace(match=level.match**0.5, companions=None, namesakes=None) for level in LEVELS[:-1]
        )
        return (
            Attribute(
                self.name,
                (*loose, Level("different", 0.4, 0.93)),
                companions=0.6,
                namesakes=0.2,
                descriptive=True,
            ),
        )

    def clean(self, cells: pl.Series, source: Source) -> pl.Series:
        cells = super().clean(cells, source)
        if not cells.str.contains("(", literal=True).any():
            return cells
        # A name followed by its own acronym says the same thing twice.
        acronym = r"\(([A-Z])[A-Z.&]{2,7}\)"
        own = cells.str.extract(acronym) == cells.str.extract(r"^\W*(?:The )?(\w)\S* \S+ ")
        return cells.str.replace(acronym, " ").zip_with(own.fill_null(False), cells)

    def encode(self, cells: pl.DataFrame) -> Encoded:
        tokens = tokenise(list(self.columns(cells)), Splitter(join_initials=True), Lexicon.of("text", ROLES))
        roles, rows = tokens.vocabulary.words["role"], len(cells)
        words = gather(tokens, (roles != STOP_WORD) & (roles != LEGAL_FORM), rows, self.width)
        if (bare := words[:, 0] == NO_WORD).any():  # The Limited is a name.
            words[bare] = gather(tokens, np.ones_like(roles, np.bool_), rows, self.width)[bare]
        whole = np.zeros(rows, np.uint64)
        for column in words.T:
            whole += tokens.vocabulary.hashes.take(column)
        vocabulary, ends = tokens.vocabulary.with_keys(*_ends(tokens.vocabulary))
        vocabulary, keys = vocabulary.with_keys(mix(whole, 0))
        leading = words[np.arange(rows), np.argmax((roles == PLAIN).take(words), axis=1)]
        return Encoded(np.column_stack([words, *(end[leading] for end in ends), *keys]), vocabulary)

    def prior_shares(self, words: Words) -> NDArray[np.float64]:
        roles = words["role"]
        common = (roles == GENERIC) | (roles == LETTER) | (roles >= ALTERNATIVE)
        return np.where(common | ((roles == NUMBER) & (words["length"] <= 2)), COMMON_WORD, RARE_WORD)

    def clues(self, encoded: Encoded) -> Ids:
        if self.width > LONGEST_NAME and not self.head:
            return encoded.slots[:, -1:]
        if self.width <= CLUES:
            return encoded.slots
        words, hashes = encoded.vocabulary.words, encoded.vocabulary.hashes
        # A word that no other record holds finds nothing. Hashes break ties the same way in every batch.
        order = np.lexsort((hashes, np.where(words["share"] > 0, words["share"], np.inf))).astype(np.int32)
        ranks: Any = np.empty_like(order)
        ranks[order] = np.arange(len(order))
        rarest = np.sort(ranks[encoded.slots[:, : self.width]], axis=1)[:, :CLUES]
        return np.column_stack([order[rarest], encoded.slots[:, self.width :]])

    def compare(self, left: Ids, right: Ids, vocabulary: Vocabulary, out: Comparisons) -> None:
        compare_texts(left, right, vocabulary.words, vocabulary.text, workspace(), tuple(out))
