"""The names of organisations and things, and other running text."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.hashing import Hashes, Ids, mix
from strclust.fields.field import FIRM, RARE_WORD, Attribute, Comparisons, Encoded, Field, Level, SourceColumn
from strclust.fields.kinds.decorations import undecorated
from strclust.fields.kinds.text.levels import EQUAL, EVERY_WORD_MATCHED, UNLIKELY, compare_texts
from strclust.fields.kinds.text.similarity import PAIRS_AT_ONCE, as_similarity, pair_log_odds
from strclust.fields.kinds.text.slots import (
    ALTERNATIVE,
    COUNTRY,
    GENERIC,
    KEYS,
    LEGAL_FORM,
    PUNCTUATION,
    ROLES,
    STOP_WORD,
    TRAILING,
    first_in_brackets,
    marked,
    punctuation_of,
)
from strclust.fields.tokens.phrases import MOST_WORDS, workspace
from strclust.fields.tokens.splitting import Splitter
from strclust.fields.tokens.vocabulary import (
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
from strclust.phonetic.phonix_kernels import phonix_keys
from strclust.runtime.jit import kernel
from strclust.runtime.threads import each_span

ROWS_AT_ONCE = 1 << 15  # to a thread, and they stay in its cache
COMMON_WORD = 0.05  # how common a generic word, a letter or a small number is among the imagined records
LONGEST_NAME = 20  # words; a longer description finds only its exact copies
TERMS = 6  # a record's rarest words, by which it is found
# The Monge-Elkan similarity from which the trees judge a pair, by the list's digits: a long list can afford
# them less, and its faint pairs are nearly all strangers. Below it, this share of that similarity stands.
WORTH_JUDGING, UNJUDGED = ((4.5, 5.0, 6.0), (0.2, 0.7, 0.8)), 0.25
# In a list of more rows than this, the trees see neither the unlikely pairs, nor those that are so similar
# with every word matched. The latter get these log odds.
LONG_LIST, PLAIN_MATCH, PLAIN_LOG_ODDS = 50_000, 0.93, 4.0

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


def _ends(vocabulary: Vocabulary, plain: NDArray[np.bool_]) -> list[Hashes]:
    """Return a hash of each word's first four letters and of its last four; 0 for a short word."""
    starts, lengths = vocabulary.words["start"], vocabulary.words["length"]
    long, ends = (lengths > 4) & plain, []
    for side, first in enumerate((starts[long], starts[long] + lengths[long] - 4)):
        letters = vocabulary.text[first[:, None] + np.arange(4)].view(np.uint32)[:, 0]
        ends.append(np.zeros(len(starts), np.uint64))
        ends[-1][long] = mix(letters.astype(np.uint64), side)
    return ends


@kernel
def _sum_up(hashes: Hashes, plain: NDArray[np.bool_], ends: Any, slots: Ids, whole: Hashes) -> None:
    """Give each row the ends of its first plain word, and the sum of its words' hashes."""
    width = slots.shape[1] - TRAILING
    for row in range(len(slots)):
        leading = slots[row, 0]
        for slot in range(width - 1, -1, -1):
            word = slots[row, slot]
            whole[row] += hashes[word]
            leading = word if plain[word] else leading
        slots[row, -KEYS], slots[row, 1 - KEYS] = ends[0][leading], ends[1][leading]


@dataclass(frozen=True)
class Text(Field):
    width: int = MOST_WORDS
    head: bool = False  # it names the entity, rather than describing it
    rows: int = 0  # of the list

    pairs_own_terms = True

    @staticmethod
    def naming(texts: pl.Series) -> Text:
        """Return the field for a column of texts that name things."""
        longest = texts.str.count_matches(r"\p{Han}|[^\W\p{Han}]+").to_numpy().max(initial=0)
        return Text(
            texts.name, (SourceColumn(texts.name, "text"),), False, min(int(longest) + 4, MOST_WORDS), True
        )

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

    def clean(self, cells: pl.Series, source: SourceColumn) -> pl.Series:
        cells = super().clean(undecorated(cells), source)
        if not cells.str.contains("(", literal=True).any():
            return marked(cells)
        # A name followed by its own acronym says the same thing twice.
        acronym = r"\(([A-Z])[A-Z.&]{2,7}\)"
        own = cells.str.extract(acronym) == cells.str.extract(r"^\W*(?:The )?(\w)\S* \S+ ")
        return marked(cells.str.replace(acronym, " ").zip_with(own.fill_null(False), cells))

    def encode(self, cells: pl.DataFrame) -> Encoded:
        tokens = tokenise(list(self.columns(cells)), Splitter(join_initials=True), Lexicon.of("text", ROLES))
        vocabulary, rows = tokens.vocabulary, len(cells)
        roles, slots = vocabulary.words["role"], np.zeros((rows, self.width + TRAILING), np.int32)
        gather(tokens, (roles != STOP_WORD) & (roles != LEGAL_FORM), self.width, slots)
        gather(tokens, np.ones(len(roles), np.bool_), self.width, slots)  # The Limited is a name.
        if self.head:
            starts, lengths = vocabulary.words["start"].copy(), vocabulary.words["length"]
            vocabulary.words["value"] = phonix_keys(vocabulary.text, starts, starts + lengths)
        whole, plain = np.zeros(rows, np.uint64), (roles == PLAIN) | (roles == COUNTRY)
        with_ends, ends = vocabulary.with_keys(*_ends(vocabulary, plain))
        _sum_up(vocabulary.hashes, plain, tuple(ends), slots, whole)
        vocabulary, (slots[:, -1],) = with_ends.with_keys(mix(whole, 0))
        if self.head:
            punctuation = punctuation_of(cells[self.sources[0].column], tokens, slots)
            vocabulary, (slots[:, PUNCTUATION],) = vocabulary.with_keys(mix(punctuation.view(np.uint64), 0))
            vocabulary.words["value"][slots[:, PUNCTUATION]] = punctuation
        return Encoded(slots, vocabulary)

    def prior_shares(self, words: Words) -> NDArray[np.float64]:
        roles = words["role"]
        common = (roles == GENERIC) | (roles == LETTER) | (roles >= ALTERNATIVE)
        return np.where(common | ((roles == NUMBER) & (words["length"] <= 2)), COMMON_WORD, RARE_WORD)

    def leading_words(self, encoded: Encoded) -> tuple[Ids, Ids]:
        return encoded.slots[:, 0], first_in_brackets(encoded.slots, encoded.vocabulary.words)

    def blocking_terms(self, encoded: Encoded) -> Ids:
        if self.width > LONGEST_NAME and not self.head:
            return encoded.slots[:, -1:]
        if self.width <= TERMS:
            return np.delete(encoded.slots, PUNCTUATION, axis=1)
        slots, vocabulary = encoded.slots, encoded.vocabulary
        # A word that no other record holds finds nothing. Hashes break ties the same way in every batch.
        held = np.flatnonzero(vocabulary.words["share"] * (vocabulary.words["length"] > 0))
        order = held[np.lexsort((vocabulary.hashes[held], vocabulary.words["share"][held]))]
        ranks = np.full(len(vocabulary.words), len(order), np.int32)
        ranks[order] = np.arange(len(order))
        by_rank = np.append(order, NO_WORD).astype(np.int32)
        terms = np.empty((len(slots), TERMS + KEYS), np.int32)

        def choose(start: int, stop: int) -> None:
            rarest = np.sort(ranks.take(slots[start:stop, : self.width]), axis=1)[:, :TERMS]
            terms[start:stop, :TERMS] = by_rank.take(rarest)
            terms[start:stop, TERMS:] = slots[start:stop, -KEYS:]

        each_span(choose, len(slots), ROWS_AT_ONCE)
        return terms

    def compare(self, left: Ids, right: Ids, vocabulary: Vocabulary, out: Comparisons) -> None:
        outlooks = np.full(len(left), UNLIKELY, np.uint8)
        compare_texts(left, right, vocabulary.words, vocabulary.text, workspace(), (*out, outlooks))
        if not self.head:
            return
        similarity, unequal = out.similarity[0], out.levels[0] != EQUAL
        faint = similarity < np.interp(np.log10(self.rows + 1), *WORTH_JUDGING)
        plain = np.zeros_like(faint)
        if self.rows > LONG_LIST:
            faint |= outlooks == UNLIKELY
            plain = (outlooks == EVERY_WORD_MATCHED) & (similarity >= PLAIN_MATCH) & unequal
        similarity[faint] *= UNJUDGED
        similarity[plain] = as_similarity(np.array(PLAIN_LOG_ODDS))
        judged = np.flatnonzero(unequal & ~faint & ~plain)
        for start in range(0, len(judged), PAIRS_AT_ONCE):
            batch = judged[start : start + PAIRS_AT_ONCE]
            similarity[batch] = as_similarity(pair_log_odds(left[batch], right[batch], vocabulary))
