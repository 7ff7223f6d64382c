"""Phone numbers. Only their last digits are compared, which no country code or trunk prefix changes."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from string import digits
from typing import Self

import polars as pl
lazy import phonenumbers

from strclust.arrays.hashing import Hashes
from strclust.fields.field import Attribute, SourceColumn
from strclust.fields.kinds.codes import AS_NUMBER, COMMONEST, ONE_DIGIT, as_typed, code_levels
from strclust.fields.kinds.contacts import Contact
from strclust.fields.tokens.rewriting import blank, blanked, in_steps, replaced
from strclust.fields.tokens.splitting import Splitter
from strclust.fields.tokens.transliteration import to_ascii
from strclust.fields.tokens.vocabulary import NO_PLACEHOLDERS, tokenise

SHORTEST, FEWEST_TELLING, MOST_TELLING, LONGEST = 6, 7, 9, 15  # digits
# A freephone number rings at no one place. But where this many different ones make this share of a list,
# they are each firm's own, or the code is a town's in another country.
MANY_FREE, USUAL_SHARE = 10, 0.1
INSPECTED = 20  # numbers whose country code is read

_NORTH_AMERICAN_FREE = r"1?8(?:00|33|44|55|66|77|88)[0-9]{7}"
_COUNTING = r"0?1[^0-9]?2[^0-9]?3[^0-9]*4[^0-9]?5[^0-9]?6[^0-9]*7[^1-6]*"
DUMMY_PHONE = rf"^[^0-9]*(?:\+?[0-9]{{1,2}}[^0-9]+)?(?:{ONE_DIGIT}|{_COUNTING})$"
_MORE_THAN_A_NUMBER = r"[^0-9 ()+.-]|^.{19}"
# Nearly every country starts them with an 8 or has a 00 in their code, which spares most cells the test.
_MAY_BE_FREE = r"^[^0-9]*(?:(?:[01][^0-9]*)?8[^0-9]*(?:0|33|44|55|66|77|88)|(?:[0-9][^0-9]*){0,5}[01589]00)"
_WHOLE = r"(?:[(+]*\d[).-]*){9,}"
_PARTING = (
    (r"\S*@\S*", ";"),
    (r"((?:\d[ ().-]*){7})/", "${1};"),  # After fewer digits, a slash only ends the area code.
    (rf"({_WHOLE}|\d{{3}}[-.]\d{{4}})[ -]+({_WHOLE}|\(\d{{3}}\))", "${1};${2}"),
    (r"\(\d{1,4}\) *$", ""),
    (r"[^\d ()+./-]+", ";"),  # Whatever the word for "extension" or "mobile", it ends the number.
    (r"[^\d;]", ""),
)


def _parted(cells: pl.Series) -> pl.Series:
    return replaced(cells, _PARTING).str.extract_all(rf"\d{{{SHORTEST},}}").list.join(";")


_READING = ((AS_NUMBER, as_typed), (_MORE_THAN_A_NUMBER, _parted))


def _numbers(cells: pl.Series) -> pl.Series:
    """Return the numbers in each cell, parted by semicolons, without extensions and notes."""
    return in_steps(to_ascii(cells), *_READING)


def _first_digits(cells: pl.Series) -> pl.Series:
    return _numbers(cells).str.replace_all(r";.*|\D", "")


def _splitter(telling: int) -> Splitter:
    return Splitter(kept=digits, breaks=";", drop_zeros=True, keep_last=telling)


def is_phone(cells: pl.Series) -> pl.Series:
    """Say which cells could be phone numbers, with at most a few words beside them.

    >>> is_phone(pl.Series(["+44 20 7946 0000", "8182544109 ramal 12", "1234.56", "2001-02-03"])).to_list()
    [True, True, False, False]
    """
    other = (
        r"^\s*(?:-?\d+[.,]\d*[1-9]\d*|\d{4}[-/.]\d\d[-/.]\d\d|\d\d?[-/.]\d\d?[-/.]\d{4})(?:[ T].*:.*)?\s*$"
    )
    shaped = cells.str.contains(r"^\s*(?:[^\W\d]{1,9}\W+)?[+(\d]") & ~cells.str.contains(rf"{other}|@")
    sized = _first_digits(cells).str.len_bytes().is_between(FEWEST_TELLING, LONGEST)
    return (shaped & sized & (cells.str.count_matches(r"[^\W\d]+") <= 3)).fill_null(False)


def phone_meanings(cells: pl.Series) -> Hashes:
    """Return a hash of each cell that is equal for the spellings of one number; 0 if it holds none."""
    return tokenise([(_numbers(cells), NO_PLACEHOLDERS)], _splitter(MOST_TELLING - 1)).wordings()


def _free_pattern(cells: pl.Series) -> str:
    """Return the pattern of the freephone numbers of the country that the cells' codes most often name."""
    codes: Counter[int] = Counter()
    for cell in cells.filter(cells.str.contains(r"^\W*\+ ?[2-9]")).sort().head(INSPECTED):
        with suppress(phonenumbers.NumberParseException):
            codes[phonenumbers.parse(cell).country_code or 0] += 1
    for code, _ in codes.most_common(1):
        plan = phonenumbers.PhoneMetadata.metadata_for_region(phonenumbers.region_code_for_country_code(code))
        if plan and plan.toll_free and plan.toll_free.national_number_pattern:
            return f"(?:{code}|{plan.national_prefix or ''})?(?:{plan.toll_free.national_number_pattern})"
    return rf"{_NORTH_AMERICAN_FREE}|0800[0-9]+"


@dataclass(frozen=True)
class Phone(Contact):
    telling: int = MOST_TELLING  # the final digits that nearly all of the list's numbers have
    freephone: str | None = None  # the pattern of the digits of numbers that say nothing

    shortest = SHORTEST
    nearly_unique = True

    @classmethod
    def fitted(
        cls, name: str, sources: tuple[SourceColumn, ...], of_people: bool, samples: Sequence[pl.Series]
    ) -> Self:
        cells = pl.concat(list(samples)).drop_nulls().unique()
        numbers, free = _first_digits(cells).unique(), f"^(?:{_free_pattern(cells)})$"
        counts = numbers.str.strip_chars_start("0").str.len_bytes()
        lengths = sorted(counts.filter(counts >= FEWEST_TELLING)) or [FEWEST_TELLING]
        usual = numbers.str.contains(free).sum() >= max(MANY_FREE, USUAL_SHARE * len(numbers))
        return replace(
            super().fitted(name, sources, of_people, samples),
            telling=min(lengths[len(lengths) // 10], MOST_TELLING),
            freephone=None if usual else free,
        )

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        levels = code_levels(0.78, 0.02, 2e-5)
        namesakes = 0.0 if self.of_people else 0.1
        return (Attribute(self.name, levels, 0.4, namesakes, commonest=COMMONEST, gathers=True),)

    def clean(self, cells: pl.Series, source: SourceColumn) -> pl.Series:
        def without_free(some: pl.Series) -> pl.Series:
            return blanked(some.str.replace_all(r"[^\d;]", ""), self.freephone) if self.freephone else some

        steps = ((DUMMY_PHONE, blank), (_MAY_BE_FREE, without_free))
        return in_steps(to_ascii(cells), *_READING, *steps)

    def strays(self, cells: pl.Series) -> pl.Series:
        return cells.str.contains(r"^[0-9 ()+./-]{7,}$")

    def splitter(self) -> Splitter:
        return _splitter(self.telling)
