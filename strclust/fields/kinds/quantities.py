"""Numbers, compared by their ratio, and coordinates, by the distance between them."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.hashing import Ids
from strclust.fields.field import MISSING, Attribute, Comparisons, Encoded, Field, Level
from strclust.fields.tokens.transliteration import to_ascii
from strclust.fields.tokens.vocabulary import Vocabulary
from strclust.tables.numbers import read_numbers

RATIOS = (0.0, 0.03, 0.15, 0.4)  # relative differences that end each level of a number
METRES = (30.0, 150.0, 1_000.0, 20_000.0)  # distances that end each level of a position
METRES_PER_DEGREE = 111_195.0
CELL = 0.005  # degrees; positions in one such square are compared
_DECIMAL = r"-?\d+(?:[.,]\d+)?"


def _grade(left: Ids, right: Ids, gaps: NDArray[np.floating], ends: tuple[float, ...]) -> NDArray[np.int64]:
    return np.where((left != 0) & (right != 0), 1 + np.searchsorted(ends, gaps), MISSING)


class Number(Field):
    key_is_rare = False

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        levels = (
            Level("equal", 0.6, 0.05, by_value=True),
            Level("within 3%", 0.1, 0.03),
            Level("within 15%", 0.1, 0.1),
            Level("within 40%", 0.08, 0.2),
            Level("different", 0.12, 0.62),
        )
        return (Attribute(self.name, levels, companions=0.2, namesakes=0.2, descriptive=True),)

    def encode(self, cells: pl.DataFrame) -> Encoded:
        numbers = read_numbers(cells[self.sources[0].column])
        # The bits of 0.0 mean "no value", so a real zero is kept as -0.0.
        vocabulary, ids = Vocabulary.of_values(
            np.nan_to_num(np.where(numbers == 0, -0.0, numbers)).view(np.int64)
        )
        return Encoded(ids[:, None], vocabulary)

    def compare(self, left: Ids, right: Ids, vocabulary: Vocabulary, out: Comparisons) -> None:
        a, b = (vocabulary.words["value"][slots[:, 0]].view(np.float64) for slots in (left, right))
        gaps = np.abs(a - b) / np.maximum(np.maximum(np.abs(a), np.abs(b)), 1e-300)
        out.levels[0] = _grade(left[:, 0], right[:, 0], gaps, RATIOS)
        out.chances[0] = vocabulary.words["share"][left[:, 0]]


class Position(Field):
    key_is_rare = False

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        # Beside an address a position mostly repeats it, so even the nearest level is not thought rare.
        levels = (
            Level("within 30 m", 0.7, 1e-3, by_value=True),
            Level("within 150 m", 0.2, 1e-3),
            Level("within 1 km", 0.05, 0.01),
            Level("within 20 km", 0.025, 0.2),
            Level("far apart", 0.025, 0.79),
        )
        return (Attribute(self.name, levels, companions=1.0),)

    def encode(self, cells: pl.DataFrame) -> Encoded:
        degrees = np.full((len(cells), 2), np.nan, np.float32)
        for column, kind, *_ in self.sources:
            found = to_ascii(cells[column]).str.extract_all(
                r"-?\d+\.\d+" if kind == "coordinates" else _DECIMAL
            )
            for index, axis in enumerate({"latitude": [0], "longitude": [1], "coordinates": [0, 1]}[kind]):
                text = found.list.get(index, null_on_oob=True).str.replace(",", ".")
                degrees[:, axis] = np.fmax(degrees[:, axis], text.cast(pl.Float32).to_numpy())
        degrees[~(np.abs(degrees) <= 360).all(axis=1)] = 0
        vocabulary, points = Vocabulary.of_values(degrees.view(np.int64)[:, 0])
        squares = np.floor(degrees / CELL).astype(np.int32).view(np.uint64)[:, 0]
        vocabulary, (near,) = vocabulary.with_keys(squares * (points != 0))
        return Encoded(np.column_stack([near, points]), vocabulary)

    def compare(self, left: Ids, right: Ids, vocabulary: Vocabulary, out: Comparisons) -> None:
        a, b = (vocabulary.words["value"][slots[:, 1:]].view(np.float32) for slots in (left, right))
        north, east = (a - b).T
        east = ((east + 180) % 360 - 180) * np.cos(np.radians((a[:, 0] + b[:, 0]) / 2))
        out.levels[0] = _grade(left[:, 1], right[:, 1], np.hypot(north, east) * METRES_PER_DEGREE, METRES)
        out.chances[0] = vocabulary.words["share"][left[:, 1]]
