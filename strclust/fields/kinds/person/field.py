"""People's names, in one column or several, with the couples and firms that stand among them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Self

import numpy as np
import polars as pl

from strclust.arrays.hashing import Hashes, Ids, mix
from strclust.fields.field import (
    MISSING,
    Attribute,
    Comparisons,
    Encoded,
    Field,
    SourceColumn,
)
from strclust.fields.kinds.legal_forms import without_legal_forms
from strclust.fields.kinds.person import firms
from strclust.fields.kinds.person import slots as slot
from strclust.fields.kinds.person.across_scripts import compare_by_sound, sound_scores
from strclust.fields.kinds.person.attributes import ATTRIBUTES, OF_STAFF
from strclust.fields.kinds.person.cleaning import OTHER_SCRIPT, TWO_SYLLABLES, joined_given_names, plain_names
from strclust.fields.kinds.person.levels import (
    BY_FAMILY,
    BY_FIRM,
    BY_MIDDLE,
    BY_PARTY,
    DISAGREES,
    NOTHING_ALIKE,
    compare_names,
)
from strclust.fields.kinds.person.lexicon import describe, firm_word, listed_words, name_lexicon
from strclust.fields.kinds.person.name_words import DIFFERENT, EQUAL, SOUND_KEY
from strclust.fields.kinds.person.nicknames import given_names
from strclust.fields.tokens.phrases import workspace
from strclust.fields.tokens.sounds import consonant_skeletons
from strclust.fields.tokens.splitting import LONGEST_TOKEN, Splitter, gists
from strclust.fields.tokens.transliteration import to_ascii
from strclust.fields.tokens.vocabulary import Vocabulary, tokenise
from strclust.fields.tokens.wordlists import words_of

COLUMNS = {
    "given name": slot.GIVEN_COLUMN,
    "middle name": slot.MIDDLE_COLUMN,
    "family name": slot.FAMILY_COLUMN,
    "name affix": slot.AFFIX_COLUMN,
    "name": slot.FULL_COLUMN,
    "name, family first": slot.FAMILY_FIRST_COLUMN,
    "name, either first": slot.EITHER_FIRST_COLUMN,
    "organisation": slot.FIRM_COLUMN,
}
_HALVES = (slot.GIVEN_COLUMN, slot.FAMILY_COLUMN)
# Of a list's names, from this share in each of Latin and another script, they are matched by sound.
SECOND_SCRIPT = 0.1
INSPECTED = 400  # names that show a column's order
ONE_ORDER = 3  # how many times commoner an order must be, to be taken for the only one


def _order(cells: pl.Series) -> str:
    """Return the kind of a column of whole names, by where the known given names stand in it."""
    names = plain_names(cells.drop_nulls().head(INSPECTED), whole=True).str.to_lowercase()
    titles, known = words_of("person", "male title", "female title", "title"), set(given_names())
    first = second = 0
    for name in names.filter(~names.str.contains(",", literal=True)).str.extract_all("[a-z']+").to_list():
        words = [word for word in name if word not in titles]
        if len(spelt := [word for word in words if len(word) > 1]) > 1 and len(words[0]) > 1:
            first += spelt[0] in known and spelt[-1] not in known
            second += spelt[-1] in known and spelt[0] not in known
    if second > ONE_ORDER * (first + 1):
        return "name, family first"
    return "name, either first" if ONE_ORDER * second > first + ONE_ORDER else "name"


@dataclass(frozen=True)
class Person(Field):
    across_scripts: bool = False
    syllabic: bool = False  # some given names may be Chinese or Korean ones in two words
    staff: bool = False  # an employer is compared too

    key_is_rare = False

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return OF_STAFF if self.staff else ATTRIBUTES

    @classmethod
    def fitted(
        cls, name: str, sources: tuple[SourceColumn, ...], of_people: bool, samples: Sequence[pl.Series]
    ) -> Self:
        cells = pl.concat(list(samples)).drop_nulls()
        latin = cells.str.contains("[A-Za-z]").sum() / max(len(cells), 1)
        stand_ins = tuple(sorted(words_of("placeholders", "for a name")))
        read = (
            source._replace(
                kind=_order(sample) if source.kind == "name" else source.kind,
                placeholders=source.placeholders + stand_ins,
            )
            for source, sample in zip(sources, samples, strict=True)
        )
        ordered = tuple(sorted(read, key=lambda source: COLUMNS[source.kind]))
        across_scripts = bool(SECOND_SCRIPT <= latin <= 1 - SECOND_SCRIPT)
        return cls(name, ordered, of_people, across_scripts, cells.str.contains(TWO_SYLLABLES).any())

    def clean(self, cells: pl.Series, source: SourceColumn) -> pl.Series:
        if COLUMNS[source.kind] == slot.FIRM_COLUMN:
            return to_ascii(without_legal_forms(cells))
        return plain_names(cells, whole=COLUMNS[source.kind] >= slot.FULL_COLUMN)

    @cached_property
    def placeholders(self) -> list[Hashes]:
        # They are plain words, and "n/a" would have every rule for names compiled.
        return [gists(pl.Series(source.placeholders, dtype=pl.String)) for source in self.sources]

    def columns(self, cells: pl.DataFrame) -> Iterator[tuple[pl.Series, Hashes]]:
        holds = {source.column: COLUMNS[source.kind] for source in self.sources}
        parts = [[name for name in holds if holds[name] == part] for part in _HALVES if self.syllabic]
        for one, other in product(*parts) if parts else ():
            cells = cells.with_columns(
                joined_given_names(cells[one], cells[other]), joined_given_names(cells[other], cells[one])
            )
        if fallbacks := [column for column in holds if holds[column] == slot.FIRM_COLUMN]:
            names = [column for column in holds if holds[column] not in (slot.FIRM_COLUMN, slot.AFFIX_COLUMN)]
            named = pl.any_horizontal(
                False, *(pl.nth(cells.columns.index(column)).str.contains(r"\w") for column in names)
            )
            unnamed = ~cells.select(named).to_series().fill_null(False)
            cells = cells.with_columns(
                cells[name].zip_with(unnamed, cells[name].clear(1)) for name in fallbacks
            )
        return super().columns(cells)

    def encode(self, cells: pl.DataFrame) -> Encoded:
        lexicon, forms = name_lexicon()
        tokens = tokenise(list(self.columns(cells)), Splitter(), lexicon)
        words, hashes = tokens.vocabulary.words, tokens.vocabulary.hashes
        for name in ("value", "role"):
            words[name][: len(forms)] = listed_words()[name]
        describe(replace(tokens.vocabulary, words=words[len(forms) :]))
        slots = np.zeros((len(cells), slot.WIDTH), np.int32)
        holds = np.array([COLUMNS[source.kind] for source in self.sources])
        context = (words, len(forms), firm_word(), np.zeros(slot.MOST_NAMES, np.int32))
        slot.arrange(tokens.offsets, tokens.ids, tokens.gaps, holds, context, slots)
        sound_keys = mix((words["value"] & SOUND_KEY).astype(np.uint64), 0) * (words["length"] > 0)
        vocabulary, (sounds,) = tokens.vocabulary.with_keys(sound_keys)
        slots[:, slot.SOUND] = sounds[slots[:, slot.FAMILY]]
        whole = hashes[slots[:, slot.GIVEN]] + hashes[slots[:, slot.FAMILY]]
        rows = np.flatnonzero(slots[:, slot.PARTY] == firm_word())
        whole[rows] = hashes[slots[rows, : slot.GENERATION]].sum(axis=1)
        vocabulary, (slots[:, slot.KEY],) = vocabulary.with_keys(mix(whole, 0))
        encoded = Encoded(slots, vocabulary)
        return self._with_scripts(encoded, cells) if self.across_scripts else encoded

    def _with_scripts(self, encoded: Encoded, cells: pl.DataFrame) -> Encoded:
        """Add each name's script, and terms that are rough enough to find it in another."""
        names = cells.select(source.column for source in self.sources)
        foreign = np.any([column.str.contains(OTHER_SCRIPT).fill_null(False) for column in names], axis=0)
        keys = [mix(foreign.astype(np.uint64), 0) * foreign]
        for skeletons in consonant_skeletons(encoded.vocabulary.spellings()):
            hashes = gists(skeletons)
            given, family = hashes[encoded.slots[:, slot.GIVEN]], hashes[encoded.slots[:, slot.FAMILY]]
            named = encoded.slots[:, slot.KEY] != 0
            keys += [mix(key, len(keys)) * named for key in (given, family, given + family)]
        vocabulary, terms = encoded.vocabulary.with_keys(*keys)
        return Encoded(np.column_stack([encoded.slots[:, :-1], *terms, encoded.slots[:, -1]]), vocabulary)

    def leading_words(self, encoded: Encoded) -> tuple[Ids, Ids]:
        slots = encoded.slots
        return slots[:, slot.GIVEN], slots[:, slot.ALIAS] * (slots[:, slot.PARTY] == 0)

    def blocking_terms(self, encoded: Encoded) -> Ids:
        names = [slot.ALIAS, slot.GIVEN, slot.MIDDLE, slot.FAMILY, slot.FAMILY + 1]
        return encoded.slots.take(
            [*names, slot.SOUND, *range(slot.WIDTH, encoded.slots.shape[1] - 1), slot.KEY], axis=1
        )

    def compare(self, left: Ids, right: Ids, vocabulary: Vocabulary, out: Comparisons) -> None:
        context = (vocabulary.words, vocabulary.text, name_lexicon()[1], np.empty(2 * LONGEST_TOKEN))
        compare_names(left, right, context, np.zeros((2, slot.SOUND), np.int32), out.levels, out.chances)
        if self.across_scripts:
            _compare_scripts(left, right, vocabulary, out)
        _compare_firms(left, right, vocabulary, out)


def as_staff(fields: Sequence[Field]) -> list[Field]:
    """Return the fields, with people taken for staff if another field names their organisation."""
    others = (source for field in fields if not isinstance(field, Person) for source in field.sources)
    employed = any(source.kind == "organisation" for source in others)
    return [replace(field, staff=employed) if isinstance(field, Person) else field for field in fields]


def _compare_scripts(left: Ids, right: Ids, vocabulary: Vocabulary, out: Comparisons) -> None:
    """Compare by sound the pairs that are in two scripts, and whose letters do not already agree."""
    differing = out.levels[: BY_FAMILY + 1].max(axis=0) > EQUAL
    if len(pairs := np.flatnonzero((left[:, slot.SCRIPT] != right[:, slot.SCRIPT]) & differing)):
        turned = right[pairs, slot.SCRIPT, None] != 0
        foreign, latin = (
            np.where(turned, right[pairs], left[pairs]),
            np.where(turned, left[pairs], right[pairs]),
        )
        levels, chances = np.zeros((2, len(pairs)), np.uint8), np.zeros((2, len(pairs)), np.float32)
        scratch = (
            np.empty(LONGEST_TOKEN + 1),
            np.zeros((2, LONGEST_TOKEN), np.uint8),
            np.zeros((slot.GENERATION, 2, 2)),
        )
        compare_by_sound(
            foreign, latin, (vocabulary.words, vocabulary.text, sound_scores(), *scratch), levels, chances
        )
        levels[BY_FAMILY, levels.min(axis=0) == DIFFERENT] = NOTHING_ALIKE
        out.levels[: BY_FAMILY + 1, pairs], out.chances[: BY_FAMILY + 1, pairs] = levels, chances
        out.levels[BY_MIDDLE, pairs] = MISSING


def _compare_firms(left: Ids, right: Ids, vocabulary: Vocabulary, out: Comparisons) -> None:
    if len(
        pairs := np.flatnonzero((left[:, slot.PARTY] == firm_word()) | (right[:, slot.PARTY] == firm_word()))
    ):
        levels, chances = np.zeros(len(pairs), np.uint8), np.zeros(len(pairs), np.float32)
        context = (
            vocabulary.words,
            vocabulary.text,
            workspace(),
            np.zeros((2, slot.GENERATION + 1), np.int32),
        )
        firms.compare_firms(left[pairs], right[pairs], *context, (levels, chances))
        # A name without its legal form passes for a person's, so only other words make it another party.
        apart = (out.levels[BY_PARTY, pairs] == DISAGREES) & (levels == firms.DIFFERENT)
        out.levels[:, pairs] = MISSING
        out.levels[BY_PARTY, pairs] = DISAGREES * apart
        out.levels[BY_FIRM, pairs], out.chances[BY_FIRM, pairs] = levels, chances
