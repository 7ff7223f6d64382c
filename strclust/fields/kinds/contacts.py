"""What phones and mail addresses share: a cell may list several, and one may stand in the other's column."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from strclust.arrays.hashing import Hashes
from strclust.fields.field import Field, SourceColumn
from strclust.fields.kinds.codes import Code
from strclust.fields.tokens.vocabulary import NO_PLACEHOLDERS

MOST_SPARE = 3  # values of a record beyond one a column; the time to compare grows with the square


@dataclass(frozen=True)
class Contact(Code):
    spare: int = 0  # slots for the further values of cells that list several
    beside: tuple[str, ...] = ()  # columns of the other kind

    @classmethod
    def fitted(
        cls, name: str, sources: tuple[SourceColumn, ...], of_people: bool, samples: Sequence[pl.Series]
    ) -> Self:
        field = cls(name, sources, of_people)
        lists = (field.clean(cells, source) for source, cells in zip(sources, samples, strict=True))
        further = max(
            max(cells.str.count_matches(";", literal=True).drop_nulls(), default=0) for cells in lists
        )
        return replace(field, spare=min(further, MOST_SPARE))

    @property
    def width(self) -> int:
        return len(self.sources) + self.spare

    @abstractmethod
    def strays(self, cells: pl.Series) -> pl.Series:
        """Say which cells of a column of the other kind hold this kind instead."""

    def columns(self, cells: pl.DataFrame) -> Iterator[tuple[pl.Series, Hashes]]:
        yield from super().columns(cells)
        for name in self.beside:
            if (strays := self.strays(cells[name])).any():
                rows = strays.arg_true()
                found = self.clean(cells[name].gather(rows), self.sources[0])
                yield found.clear(len(cells)).scatter(rows, found), NO_PLACEHOLDERS


def with_strays(fields: Sequence[Field]) -> tuple[Field, ...]:
    """Return the fields, with the phones also looking in the mail columns and the reverse."""

    def others(field: Field) -> tuple[str, ...]:
        rivals = (other for other in fields if isinstance(other, Contact) and type(other) is not type(field))
        return tuple(source.column for other in rivals for source in other.sources)

    return tuple(replace(one, beside=others(one)) if isinstance(one, Contact) else one for one in fields)
