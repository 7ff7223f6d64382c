"""Tags name the groups that hold an item. Two items are related by the tags that they share."""

from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from typing import Any, overload

import numpy as np

from strclust.errors import StrclustError, suggest
from strclust.evaluation.clades import Clades
from strclust.evaluation.items import Floats
from strclust.runtime import memory

type SetMeasure = Callable[[Set[Hashable], Set[Hashable]], float]

# Each takes the number of shared tags and the sizes of the two sets, as numbers or arrays.
MEASURES: dict[str, Callable[[Any, Any, Any], Any]] = {
    "dice": lambda shared, left, right: 2 * shared / (left + right),
    "jaccard": lambda shared, left, right: shared / (left + right - shared),
    "cosine": lambda shared, left, right: shared / np.sqrt(left * right),
    "overlap": lambda shared, left, right: shared / np.minimum(left, right),
}


def relation(
    left: Iterable[Hashable], right: Iterable[Hashable], measure: str | SetMeasure = "dice"
) -> float:
    """Return how related two items are by their tags, from 0 to 1.

    `measure` is dice, jaccard, cosine, overlap, or any function of two sets.

    >>> relation({6, 8, 9, 10}, {8, 9, 10}) == 6 / 7
    True
    >>> relation({6, 8, 9, 10}, {8, 9, 10}, measure="jaccard")
    0.75
    """
    these, those = _as_set(left), _as_set(right)
    if callable(measure):
        return float(measure(these, those))
    formula = _formula(measure)
    return float(formula(len(these & those), len(these), len(those)) if these and those else these == those)


class TreeTags(Sequence[frozenset[int]]):
    """Each item's merges, found on demand: all the sets of a deep tree would take quadratic memory."""

    def __init__(self, clades: Clades) -> None:
        self._clades = clades

    def __len__(self) -> int:
        return self._clades.size

    @overload
    def __getitem__(self, index: int) -> frozenset[int]: ...
    @overload
    def __getitem__(self, index: slice) -> list[frozenset[int]]: ...
    def __getitem__(self, index: int | slice) -> Any:
        chosen = range(len(self))[index]
        return (
            self._clades.above(chosen) if isinstance(chosen, int) else list(map(self._clades.above, chosen))
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        shown = [str(sorted(tags)) for tags in self[:5]] + ["..."] * (len(self) > 5)
        return f"TreeTags({', '.join(shown)})"


def tree_relations(clades: Clades, measure: str | SetMeasure) -> Floats:
    """Return the relation of every pair. Two items share their smallest common clade and all above it."""
    require_relations(clades.size)
    table = np.empty((clades.size, clades.size))
    if callable(measure):
        sets = list(TreeTags(clades))
        for row, left in zip(table, sets, strict=True):
            row[:] = [measure(left, right) for right in sets]
        return table
    formula, counts = _formula(measure), np.maximum(clades.depths[: clades.size], 1)
    for item in range(clades.size):
        table[item] = formula(clades.depths[clades.shared_with(item)] + 1, counts[item], counts)
    np.fill_diagonal(table, 1)
    return table


def require_relations(size: int) -> None:
    """Raise unless the relations of `size` items fit in memory."""
    memory.require(9 * size**2, f"The relation matrix of {size:,} items", "Ask for the tags instead.")


def _formula(measure: str) -> Callable[[Any, Any, Any], Any]:
    if str(measure) not in MEASURES:
        raise StrclustError(f'There is no set measure "{measure}". {suggest(str(measure), MEASURES)}')
    return MEASURES[measure]


def _as_set(tags: Any) -> Set[Hashable]:
    """A bare label is one tag."""
    try:
        return frozenset(tags if isinstance(tags, Iterable) and not isinstance(tags, str) else [tags])
    except TypeError as error:
        raise StrclustError(
            f"Each tag must be a single value, such as a number or a string ({error})."
        ) from None
