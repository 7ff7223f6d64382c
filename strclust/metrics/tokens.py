"""The tokens of many texts, as integers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

type Indices = NDArray[np.int64]
type Tokenizer = Callable[[str], Iterable[str]]


def intern(values: Sequence[str]) -> tuple[list[str], Indices]:
    """Return the distinct values in order of first appearance, and each value's place among them.

    >>> intern(["b", "a", "b"])
    (['b', 'a'], array([0, 1, 0]))
    """
    firsts: dict[str, int] = {}
    leaders = np.fromiter(map(firsts.setdefault, values, count()), np.int64, len(values))
    places = np.cumsum(leaders == np.arange(len(values))) - 1
    return list(firsts), places[leaders]


def offsets_of(sizes: Indices) -> Indices:
    """Return where each run of these sizes starts, and where the last one ends."""
    return np.concatenate(([0], np.cumsum(sizes, dtype=np.int64)))


def code_points(texts: Sequence[str]) -> tuple[NDArray[np.int32], Indices]:
    """Return the characters of all the texts end to end, and the offsets of the texts."""
    letters = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), "<i4")
    return letters, offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)))


def ranges(starts: Indices, sizes: Indices) -> Indices:
    """Return `range(start, start + size)` for each pair, end to end.

    >>> ranges(np.array([5, 0]), np.array([2, 3]))
    array([5, 6, 0, 1, 2])
    """
    offsets = offsets_of(sizes)
    return np.repeat(starts - offsets[:-1], sizes) + np.arange(offsets[-1])


@dataclass(frozen=True)
class TokenIds:
    """Text i has the tokens `ids[offsets[i] : offsets[i + 1]]`, which are places in `vocabulary`.

    That comes shortest first, the order in which metrics score fastest.
    """

    vocabulary: list[str]
    ids: Indices
    offsets: Indices

    @classmethod
    def of(cls, texts: Sequence[str], tokenizer: Tokenizer) -> TokenIds:
        tokens, ends = list[str](), [0]
        for text in texts:  # A list for each text would keep the garbage collector busy.
            tokens += tokenizer(text)
            ends.append(len(tokens))
        vocabulary, ids = intern(tokens)
        order = np.argsort(np.fromiter(map(len, vocabulary), np.int64, len(vocabulary)), kind="stable")
        return cls(
            [vocabulary[token] for token in order.tolist()], np.argsort(order)[ids], np.array(ends, np.int64)
        )

    def select(self, texts: Indices) -> tuple[Indices, Indices]:
        """Return the `ids` and `offsets` of some of the texts."""
        starts = self.offsets[texts]
        sizes = self.offsets[texts + 1] - starts
        return self.ids[ranges(starts, sizes)], offsets_of(sizes)
