"""What tells apart things of one name: a pack's size, or the level of two schools on one site."""

import polars as pl

from strclust.fields.field import FIXED, Attribute, Level, SourceColumn
from strclust.fields.kinds.codes import Code
from strclust.fields.kinds.measures import in_base_units

# Agreement says little, since strangers agree too. A difference outweighs an equal name and address.
LEVELS = (
    Level("equal", 1.0, 0.5, measured=False),
    Level("nearly equal", 1e-4, 0.01, measured=False),
    Level("different", 1e-7, 0.5, measured=False),
)


class Variant(Code):
    key_is_rare = False

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return (Attribute(self.name, LEVELS, firmness=FIXED, descriptive=True),)


class Size(Variant):
    """Things of one name are listed once in each size, so an equal size all but makes them one."""

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        levels = (
            level._replace(namesakes=rate) for level, rate in zip(LEVELS, (0.01, 0.01, 0.98), strict=True)
        )
        return (Attribute(self.name, tuple(levels), firmness=FIXED, descriptive=True),)

    def clean(self, cells: pl.Series, source: SourceColumn) -> pl.Series:
        # A decimal point is spelt out, or 1.5 would be 15.
        return in_base_units(super().clean(cells, source)).str.replace(
            r"([0-9])[.,]([0-9]{1,2})\b", "${1}p${2}"
        )
