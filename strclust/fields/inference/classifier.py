"""Tell a column's kind from its values alone, in any language, with a small learned model.

A linear model scores each value from the hashed n-grams of its spelling and of its shape. A network of one
hidden layer then reads the column's mean scores. `python -m training.column_kinds` makes the weights.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

WEIGHTS = Path(__file__).parents[1] / "data" / "column_kinds.npz"
CLASSES = (
    "name", "given name", "family name", "organisation", "title", "label", "prose", "other",
    "address", "place", "region", "postcode", "phone", "identifier", "number",
)  # fmt: skip
BITS = 16  # of an n-gram's hash. More makes fewer collisions and a larger file.
LONGEST = 64  # characters of a value that are read
MOST_VALUES = 60  # distinct values of a column that are read
_SPELLING_SIZES, _SHAPE_SIZES = (3, 4, 5, 6), (2, 3, 5, 8)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_REPEATS = re.compile(r"([^\W\d])\1{2,}")
_DIGITS = str.maketrans("123456789", "000000000")

type Floats = NDArray[np.float32]


class Weights(NamedTuple):
    grams: NDArray[np.int8]  # one row a hash, one column a class
    scale: Floats  # of `grams`
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats


class _Shapes(dict[int, str]):
    """Maps a character to its class: capital, small letter, digit, sign of a syllable, or itself."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        letter = {"Lu": "A", "Ll": "a", "Nd": "0"}.get(category, "s" if code >= 0x3000 else "x")
        self[code] = shape = letter if category[0] in "LMN" else anyascii(character)[:1] or "?"
        return shape


_SHAPES = _Shapes()


def _hashes(texts: list[str], sizes: Sequence[int], salt: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the text that each n-gram belongs to, and its hash."""
    letters = np.frombuffer("".join(texts).encode("ascii"), np.uint8).astype(np.uint64)
    owners = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
    rolling, found = np.full(len(letters), salt, np.uint64), []
    for size in range(1, max(sizes) + 1):
        count = max(len(letters) - size + 1, 0)
        rolling = (rolling[:count] + letters[size - 1 :]) * _MULTIPLIER
        rolling ^= rolling >> np.uint64(31)
        if size in sizes:
            inside = owners[:count] == owners[size - 1 :]
            found.append((owners[:count][inside], (rolling[inside] >> np.uint64(64 - BITS)).astype(np.intp)))
    return np.concatenate([owner for owner, _ in found]), np.concatenate([hashes for _, hashes in found])


def n_grams(values: Sequence[str]) -> tuple[NDArray[np.intp], NDArray[np.intp], Floats]:
    """Return the values' features as a sparse matrix: rows, columns and entries."""
    cut = [" ".join(value[:LONGEST].split()) for value in values]
    spellings = [f"^ {(v if v.isascii() else anyascii(v)).lower().translate(_DIGITS)} $" for v in cut]
    shapes = ["^" + _REPEATS.sub(r"\1\1", value.translate(_SHAPES)) + "$" for value in cut]
    parts = _hashes(spellings, _SPELLING_SIZES, 1), _hashes(shapes, _SHAPE_SIZES, 2 << 8)
    entries = [np.bincount(rows)[rows] ** -0.5 for rows, _ in parts]
    rows, columns = (np.concatenate(sides) for sides in zip(*parts, strict=True))
    return rows, columns, np.concatenate(entries).astype(np.float32)


def _softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def value_scores(values: Sequence[str], grams: NDArray[np.int8], scale: Floats) -> Floats:
    """Return each value's score for each class."""
    rows, columns, entries = n_grams(values)
    sums = [np.bincount(rows, weights * entries, len(values)) for weights in grams[columns].T]
    return np.asarray(np.column_stack(sums) * scale, np.float32)


def column_features(values: Sequence[str], scores: Floats) -> Floats:
    """Sum up a column of distinct values, given the scores of each."""
    words = [value[: 4 * LONGEST].split() or [""] for value in values]
    sizes = np.log([[len(value) + 1, len(own)] for value, own in zip(values, words, strict=True)])
    spoken = [word for own in words for word in own]
    chances = _softmax(scores)
    return np.concatenate(
        [
            scores.mean(axis=0) / 3,
            chances.mean(axis=0) * 3,
            np.sqrt((chances**4).mean(axis=0)),  # A few values that are plainly of one class tell much.
            sizes.mean(axis=0) / 2,
            sizes.std(axis=0) * 3,
            [len(values) ** -0.5, np.mean([word.islower() for word in spoken])],
        ],
        dtype=np.float32,
    )


@cache
def _weights() -> Weights:
    with np.load(WEIGHTS, allow_pickle=False) as stored:
        return Weights(**stored)


def classify(values: Sequence[str], weights: Weights | None = None) -> dict[str, float]:
    """Return the probability of each class for a column of these distinct values.

    >>> found = classify(["Zsófia Halász", "Bence Takács", "Réka Szűcs", "Gergő Bálint"])
    >>> max(found, key=found.get)
    'name'
    """
    weights, values = weights or _weights(), values[:MOST_VALUES]
    features = column_features(values, value_scores(values, weights.grams, weights.scale))
    hidden = np.maximum(features @ weights.hidden + weights.hidden_bias, 0)
    return dict(zip(CLASSES, _softmax(hidden @ weights.output + weights.output_bias).tolist(), strict=True))
