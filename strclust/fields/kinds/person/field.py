"""People's names, in one column or several."""

from functools import cache

import numpy as np
import polars as pl

from strclust.arrays.hashing import Ids, mix
from strclust.fields.field import FIRM, FIXED, Attribute, Comparisons, Encoded, Field, Level, Source
from strclust.fields.kinds.person import slots as slot
from strclust.fields.kinds.person.levels import compare_names
from strclust.fields.kinds.person.nicknames import given_names, other_forms
from strclust.fields.tokens.splitting import LONGEST_TOKEN, Splitter
from strclust.fields.tokens.transliteration import is_plain, to_ascii
from strclust.fields.tokens.vocabulary import Lexicon, Vocabulary, tokenise
from strclust.phonetic.phonix_kernels import phonix_keys

COLUMNS = {
    "given name": slot.GIVEN_COLUMN,
    "middle name": slot.MIDDLE_COLUMN,
    "family name": slot.FAMILY_COLUMN,
    "name affix": slot.AFFIX_COLUMN,
    "name": slot.FULL_COLUMN,
    "name, family first": slot.FAMILY_FIRST_COLUMN,
}
_SYLLABLES = r"[\p{Han}\p{Hangul}]"

ATTRIBUTES = (
    Attribute(
        "given name",
        (
            Level("equal", 0.75, 5e-3, by_value=True),
            Level("one slip", 0.08, 1e-3, by_value=True),
            Level("nickname", 0.08, 2e-3, by_value=True),
            Level("in another place", 0.03, 5e-3, by_value=True),
            Level("similar", 0.025, 5e-3, by_value=True),
            Level("same initial", 0.04, 0.07),
            Level("a like but different name", 0.005, 0.015, companions=0.01),
            Level("different", 0.003, 0.9),
        ),
        companions=0.006,
        namesakes=1.0,
        firmness=FIRM,
        commonest=0.05,
    ),
    Attribute(
        "family name",
        (
            Level("equal", 0.83, 1e-3, by_value=True),
            Level("one slip", 0.09, 3e-4, by_value=True),
            Level("part of the other", 0.015, 5e-4, by_value=True),
            Level("in another place", 0.015, 1e-3, by_value=True),
            Level("similar", 0.025, 2e-3, by_value=True),
            Level("same initial", 0.005, 0.003),
            Level("a like but different name", 0.003, 0.005),
            Level("different", 0.02, 0.99, measured=False),
            Level("different, like the given name", 2e-4, 0.99),
        ),
        companions=0.7,
        namesakes=1.0,
        commonest=0.05,
    ),
    Attribute(
        "middle name",
        (
            Level("agrees", 0.96, 0.08),
            Level("another initial", 0.036, 0.9, measured=False),
            Level("different", 0.001, 0.9, measured=False),
        ),
        companions=0.2,
    ),
    Attribute("generation", (Level("equal", 1.0, 0.5), Level("different", 1e-6, 0.5)), firmness=FIXED),
    Attribute(
        "form of address", (Level("equal", 0.999, 0.5), Level("different", 0.001, 0.5)), firmness=FIXED
    ),
)


@cache
def _knowledge() -> tuple[Lexicon, Ids]:
    lexicon = Lexicon.of("person", slot.ROLES, given_names())
    return lexicon, other_forms(lexicon.spellings)


class Person(Field):
    key_is_rare = False
    attributes = ATTRIBUTES

    def clean(self, cells: pl.Series, source: Source) -> pl.Series:
        if COLUMNS[source.kind] >= slot.FULL_COLUMN and not is_plain(cells):
            # In these scripts the family name comes first: two signs of four or more, else one.
            sign = rf"({_SYLLABLES})\s*"
            cells = cells.str.replace(
                rf"^\s*{sign}{sign}{sign}{sign}({_SYLLABLES}*)\s*$", "${1}${2},${3}${4}${5}"
            )
            cells = cells.str.replace(rf"^\s*{sign}{sign}({_SYLLABLES}?)\s*$", "${1},${2}${3}")
        return to_ascii(cells)

    def encode(self, cells: pl.DataFrame) -> Encoded:
        tokens = tokenise(list(self.columns(cells)), Splitter(), _knowledge()[0])
        words, hashes = tokens.vocabulary.words, tokens.vocabulary.hashes
        words["value"] = phonix_keys(
            tokens.vocabulary.text, words["start"].copy(), words["start"] + words["length"]
        )
        slots = np.zeros((len(cells), slot.WIDTH), np.int32)
        holds = np.array([COLUMNS[source.kind] for source in self.sources])
        scratch = np.zeros(slot.MOST_NAMES, np.int32)
        slot.arrange(
            tokens.offsets, tokens.ids, tokens.gaps, holds, words, len(_knowledge()[1]), scratch, slots
        )
        vocabulary, (sounds,) = tokens.vocabulary.with_keys(mix(words["value"].astype(np.uint64), 0))
        given, family = slots[:, slot.GIVEN], slots[:, slot.FAMILY]
        slots[:, slot.SOUND] = sounds[family]
        vocabulary, (slots[:, slot.KEY],) = vocabulary.with_keys(mix(hashes[given] + hashes[family], 0))
        return Encoded(slots, vocabulary)

    def blocking_terms(self, encoded: Encoded) -> Ids:
        return encoded.slots.take(
            [slot.GIVEN, slot.MIDDLE, slot.FAMILY, slot.FAMILY + 1, slot.SOUND, slot.KEY], axis=1
        )

    def compare(self, left: Ids, right: Ids, vocabulary: Vocabulary, out: Comparisons) -> None:
        context = (vocabulary.words, vocabulary.text, _knowledge()[1], np.empty(2 * LONGEST_TOKEN))
        compare_names(left, right, context, out.levels, out.chances)
