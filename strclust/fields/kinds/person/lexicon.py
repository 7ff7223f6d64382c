"""What is known of each word of a name: its role, its nicknames and its keys."""

from functools import cache

import numpy as np
import polars as pl

from strclust.arrays.hashing import Ids, mix
from strclust.fields.kinds.person import slots as slot
from strclust.fields.kinds.person.name_words import EASTERN_KEY, KEY_BITS
from strclust.fields.kinds.person.nicknames import given_names, other_forms
from strclust.fields.tokens.sounds import spelling_keys
from strclust.fields.tokens.splitting import Splitter
from strclust.fields.tokens.vocabulary import PLAIN, Lexicon, Vocabulary, Words, tokenise
from strclust.phonetic.phonix_kernels import phonix_keys

# Slavic, Baltic, Greek, Icelandic and Hungarian names end differently for men and women, and
# German and Dutch make one word of a firm's trade.
_ENDINGS = {
    slot.TRADE: r"(?:verein|schaft|stiftung|technik|..handel|schule|praxis|apotheke|...erei|bedrijf)$",
    slot.MASCULINE: r"..(?:[sc]k[iy][iyj]?|[oe]v|in|vich|son|[aiuo]s|ins)$",
    slot.FEMININE: r"..(?:[sc]ka(?:[iyj]a)?|[oe]va|ina|vna|dottir|iene|[aiyu]te|ou|[^i]ne)$",
}


@cache
def name_lexicon() -> tuple[Lexicon, Ids]:
    """Return the listed words, and the other forms of each."""
    lexicon = Lexicon.of("person", slot.ROLES, given_names())
    return lexicon, other_forms(lexicon.spellings)


@cache
def firm_word() -> int:
    """Return the word that marks a firm."""
    return int(np.argmax(name_lexicon()[0].roles == slot.LEGAL_FORM))


@cache
def _endings() -> list[pl.Expr]:
    return [pl.first().str.contains(ending).alias(str(role)) for role, ending in _ENDINGS.items()]


def describe(vocabulary: Vocabulary) -> None:
    """Give each word its keys, and the role that its ending shows."""
    if not len(words := vocabulary.words):
        return
    spellings = vocabulary.spellings()
    endings = spellings.to_frame().select_seq(_endings()).to_numpy().T
    for role, fits in zip(_ENDINGS, endings, strict=True):
        words["role"][(words["role"] == PLAIN) & fits] = role
    sounds = phonix_keys(vocabulary.text, words["start"].copy(), words["start"] + words["length"])
    keys = (sounds.astype(np.uint64), *spelling_keys(spellings))
    for place, (key, bits) in enumerate(zip(keys, KEY_BITS, strict=True)):
        words["value"] |= (mix(key, 1) >> np.uint64(64 - bits)).astype(np.int64) << sum(KEY_BITS[:place])
    words["value"][keys[-1] == 0] &= ~EASTERN_KEY


@cache
def listed_words() -> Words:
    vocabulary = tokenise([], Splitter(), name_lexicon()[0]).vocabulary
    describe(vocabulary)
    return vocabulary.words
