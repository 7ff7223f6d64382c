"""Numbers that name one thing: accounts, passports, tax numbers and ISBNs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import polars as pl
lazy from stdnum import ean, iban, isbn, vatin

from strclust.fields.field import FIRM, Attribute, SourceColumn
from strclust.fields.inference.headers import OFFICIAL, roles
from strclust.fields.kinds.codes import COMMONEST, ONE_DIGIT, Code, code_levels
from strclust.fields.tokens.rewriting import blanked, replaced

_MASK = r"[*#•]{3}|[xX]{3}[ .-]?[xX]{2}"
DUMMY_IDENTIFIER = rf"^[^0-9]*(?:{ONE_DIGIT}|123[^0-9]?45[^0-9]?6789)$|{_MASK}"
_BARE = ((r"(?i)^\s*(?:isbn(?:-?1[03]:)?|vat|tva|nip|cif|nif|btw|p\.? ?iva)|[^0-9a-z]", ""),)
# Both lengths of an ISBN share nine digits; the check digit differs.
_ISBN = r"^(?:978)?(\d{9})[\dxX]$"
_COUNTRIES = "at|be|bg|che|cy|cz|de|dk|ee|el|es|fi|gb|hr|hu|ie|it|lt|lu|lv|mt|nl|no|pl|pt|ro|se|si|sk|xi"
# France and Sweden add digits to the number that a firm has at home.
_VAT = (
    rf"(?i)^(?:fr\w\w(\d{{9}})|se(\d{{10}})01|(?:{_COUNTRIES})(\w?\d{{6}}\w{{0,5}}?)(?:mva|mwst|tva|iva)?)$"
)


def is_checked(cells: pl.Series) -> pl.Series:
    """Say which cells are ISBNs, bar codes, IBANs or VAT numbers whose check digits hold. For samples only.

    >>> is_checked(pl.Series(["0-306-40615-2", "DE136695977", "DE136695976", "0-306-40615-3"])).to_list()
    [True, False, True, False]
    """

    def holds(cell: str | None) -> bool:
        if not cell or not cell.isascii() or sum(map(str.isdigit, cell)) < 8:
            return False
        schemes = (iban, vatin) if cell[:2].isalpha() else (isbn, ean)
        return any(scheme.is_valid(cell) for scheme in schemes)

    return pl.Series([holds(cell) for cell in cells], dtype=pl.Boolean)


@dataclass(frozen=True)
class Identifier(Code):
    # Where the list writes one scheme in two ways: a pattern whose groups are what both ways share.
    scheme: str | None = None

    nearly_unique = True

    @classmethod
    def fitted(
        cls, name: str, sources: tuple[SourceColumn, ...], of_people: bool, samples: Sequence[pl.Series]
    ) -> Self:
        bare = replaced(pl.concat(list(samples)).drop_nulls(), _BARE)
        books, taxes = bare.str.contains(_ISBN), bare.str.contains(_VAT)
        if 2 * books.sum() > len(bare) and bare.str.contains(r"^978\d{10}$").any():
            return cls(name, sources, of_people, _ISBN)
        at_home = bare.filter(~taxes).str.contains(r"^\w?\d{6}")
        return cls(name, sources, of_people, _VAT if taxes.any() and at_home.any() else None)

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        # A passport number stays with its holder, while a duplicate is often given a new customer number.
        official = bool(self.scheme) or OFFICIAL in roles(self.sources[0].column)
        levels = code_levels(0.955 if official else 0.8, 0.04, 2e-5)
        companions = 1e-4 if official else 0.005
        return (Attribute(self.name, levels, companions, firmness=(0.0, *FIRM[1:]), commonest=COMMONEST),)

    def clean(self, cells: pl.Series, source: SourceColumn) -> pl.Series:
        cells = blanked(super().clean(cells, source), DUMMY_IDENTIFIER)
        return replaced(cells, [*_BARE, (self.scheme, "${1}${2}${3}")]) if self.scheme else cells
