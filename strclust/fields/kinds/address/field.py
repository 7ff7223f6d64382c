"""Addresses: house, flat, street, town and postcode, in one column or several."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.hashing import Hashes, Ids, mix
from strclust.fields.field import LOOSE, Attribute, Comparisons, Encoded, Field, Level, SourceColumn
from strclust.fields.kinds.address import slots as slot
from strclust.fields.kinds.address.cleaning import plain_lines, plain_places
from strclust.fields.kinds.address.levels import compare_addresses
from strclust.fields.kinds.address.postcodes import LETTERED_POSTCODE, has_zip_codes, plain_postcodes
from strclust.fields.tokens.phrases import workspace
from strclust.fields.tokens.splitting import Splitter
from strclust.fields.tokens.transliteration import to_ascii
from strclust.fields.tokens.vocabulary import NO_PLACEHOLDERS, NO_WORD, Lexicon, Vocabulary, tokenise

COLUMNS = {
    "house number": slot.HOUSE_COLUMN,
    "address": slot.ADDRESS_COLUMN,
    "address with postcode": slot.ADDRESS_COLUMN,
    "unit": slot.UNIT_COLUMN,
    "place": slot.PLACE_COLUMN,
    "postcode": slot.POSTCODE_COLUMN,
}
LETTERED_SHARE = 0.2  # of addresses, from which such postcodes are looked for in them
SPLITTER = Splitter(cut_at_digits=True, drop_zeros=True)


def _attributes(
    moving: float, branches: float, firmness: tuple[float, float, float]
) -> tuple[Attribute, ...]:
    """Return the attributes of an address, for entities that appear at a second one this often.

    `branches` is how often two of one name are in one town by more than chance.
    """
    street = (
        Level("same building", 0.86 - moving, 1e-4, by_value=True),
        Level("same building, spelt otherwise", 0.08, 3e-5, by_value=True),
        Level("same street, no number", 0.02, 3e-4, by_value=True),
        Level("same street, a slip in the number", 0.01, 3e-4, by_value=True),
        Level("same street and number, another town", 0.01, 1e-4, by_value=True),
        Level("same street, another number", 0.01, 2e-3, by_value=True),
        Level("same town and number, another street", 0.01, 3e-4, by_value=True),
        Level("same town", 0.3 * moving, 0.1, by_value=True, namesakes=branches),
        Level("different", 0.7 * moving, 0.89),
    )
    postcode = (
        Level("equal", 0.9 - moving, 0.01, by_value=True),
        Level("one slip", 0.04, 0.01, by_value=True),
        Level("same town", 0.04, 0.03, by_value=True),
        Level("same district", 0.02, 0.03),
        Level("different", moving, 0.9),
    )
    town = (Level("same", 0.97 - moving, 0.03, by_value=True), Level("different", 0.03 + moving, 0.9))
    return (
        Attribute("address", street, companions=1.0, firmness=firmness, gathers=True),
        Attribute("postcode", postcode, companions=1.0, firmness=firmness),
        Attribute("town", town, companions=1.0, firmness=firmness),
        Attribute("flat", (Level("same", 0.98, 0.1), Level("different", 0.02, 0.9)), companions=0.9),
    )


# People move. An organisation at a second address is more often a second branch, whatever the data suggest.
_OF_PEOPLE, _OF_PLACES = _attributes(0.1, 0.0, LOOSE), _attributes(0.02, 0.1, (3.0, 3.0, 3.0))


@dataclass(frozen=True)
class Address(Field):
    zip_codes: bool = True

    @classmethod
    def fitted(
        cls, name: str, sources: tuple[SourceColumn, ...], of_people: bool, samples: Sequence[pl.Series]
    ) -> Self:
        read, zip_codes = [], True
        for source, cells in zip(sources, samples, strict=True):
            lines = cells.filter(cells.str.contains(LETTERED_POSTCODE) & (source.kind == "address"))
            lettered = plain_lines(lines).str.contains(LETTERED_POSTCODE).sum() if len(lines) else 0
            inline = lettered >= LETTERED_SHARE * max(cells.count(), 1)
            read.append(source._replace(kind="address with postcode") if inline else source)
            zip_codes &= source.kind != "postcode" or has_zip_codes(cells)
        return cls(name, tuple(read), of_people, zip_codes)

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return _OF_PEOPLE if self.of_people else _OF_PLACES

    def clean(self, cells: pl.Series, source: SourceColumn) -> pl.Series:
        if source.kind == "postcode":
            return plain_postcodes(to_ascii(cells), self.zip_codes)
        return plain_lines(cells) if COLUMNS[source.kind] == slot.ADDRESS_COLUMN else plain_places(cells)

    def encode(self, cells: pl.DataFrame) -> Encoded:
        parts, holds, postcodes = [], [], []
        for source, (column, placeholders) in zip(self.sources, self.columns(cells), strict=True):
            if source.kind == "postcode":
                postcodes.append((column, placeholders))
                continue
            if source.kind == "address with postcode":
                postcodes.append((column.str.extract(LETTERED_POSTCODE, 0), NO_PLACEHOLDERS))
                column = column.str.replace(LETTERED_POSTCODE, ",")
            parts.append((column, placeholders))
            holds.append(COLUMNS[source.kind])
        lexicon = Lexicon.of("address", slot.ROLES)
        tokens = tokenise(parts, SPLITTER, lexicon, whole=postcodes)
        slots = np.zeros((len(cells), slot.WIDTH), np.int32)
        slot.arrange(
            tokens.offsets, tokens.ids, tokens.gaps, np.array(holds, np.int64), tokens.vocabulary.words, slots
        )
        for codes in reversed(tokens.wholes):
            np.copyto(slots[:, slot.POSTCODE], codes, where=codes != 0)
        vocabulary, (slots[:, slot.DOOR], slots[:, slot.KEY]) = tokens.vocabulary.with_keys(
            *_keys(slots, tokens.vocabulary.hashes)
        )
        return Encoded(slots, vocabulary)

    def blocking_terms(self, encoded: Encoded) -> Ids:
        return encoded.slots.take([slot.STREET, slot.PLACE, slot.POSTCODE, slot.DOOR, slot.KEY], axis=1)

    def has_flat(self, encoded: Encoded) -> NDArray[np.bool_]:
        """Say of each record whether it names a flat or a suite."""
        return np.asarray(encoded.slots[:, slot.UNIT] != NO_WORD)

    def compare(self, left: Ids, right: Ids, vocabulary: Vocabulary, out: Comparisons) -> None:
        compare_addresses(left, right, vocabulary.words, vocabulary.text, workspace(), out[:2])


def _keys(slots: Ids, hashes: Hashes) -> tuple[Hashes, Hashes]:
    house, street, place, postcode = (
        hashes.take(slots[:, part]) for part in (slot.HOUSE, slot.STREET, slot.PLACE, slot.POSTCODE)
    )
    door = mix(house, np.where(postcode != 0, postcode, place)) * (house != 0)
    return door, mix(mix(street, house), np.where(place != 0, place, postcode))
