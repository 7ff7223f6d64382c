"""The result of a search: the solutions that trade its objectives off, and the choice among them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.labels import Indices, number_clusters
from strclust.errors import StrclustError, suggest
from strclust.evaluation.items import Floats
from strclust.tabu.pareto import best_for
from strclust.tabu.search.state import Labels

type Reference = Sequence[float | None] | Mapping[str, float] | Floats


@dataclass(frozen=True, eq=False, repr=False)
class Front:
    """Solutions of which none dominates another, from the best in the first objective to the worst.

    >>> front = Front(
    ...     labels=np.array([[0, 0, 1], [0, 1, 1]]), objectives=np.array([[1.0, 5.0], [3.0, 8.0]]),
    ...     names=("intra", "inter"), maximised=np.array([False, True]), default=0,
    ... )
    >>> front.ideal.tolist(), front.nadir.tolist()
    ([1.0, 8.0], [3.0, 5.0])
    >>> front.choose().tolist(), front.choose({"inter": 7}).tolist()
    ([0, 0, 1], [0, 1, 1])
    """

    labels: Indices  # one row a solution; groups count from 0 in order of first appearance
    objectives: Floats  # one row a solution, in each objective's own units
    names: tuple[str, ...]
    maximised: NDArray[np.bool_]  # by objective, whether higher is better
    default: int  # the solution to take when the user states no wish

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        spans = zip(self.names, self.ideal, self.nadir, strict=True)
        listed = ", ".join(f"{name} {best:.6g} to {worst:.6g}" for name, best, worst in spans)
        return f"<Front of {len(self)}: {listed}>"

    @property
    def costs(self) -> Floats:
        """The objectives, negated where higher is better, as `hypervolume` and its kin expect."""
        return self.objectives * self._signs

    @property
    def ideal(self) -> Floats:
        """Each objective's best value on the front."""
        return np.asarray(self.costs.min(axis=0) * self._signs)

    @property
    def nadir(self) -> Floats:
        """Each objective's worst value on the front."""
        return np.asarray(self.costs.max(axis=0) * self._signs)

    def choose(self, reference: Reference | None = None) -> Indices:
        """Return the labels of the solution that `index` picks."""
        return np.array(self.labels[self.index(reference)])

    def index(self, reference: Reference | None = None) -> int:
        """Return the row of the solution that best meets the levels hoped for, or else the default.

        Give one level for each objective, or some by name. Objectives with no level (or None) are
        made as good as the others' levels allow.
        """
        if reference is None:
            return self.default
        return best_for(self.costs, self._levels(reference) * self._signs)

    @property
    def _signs(self) -> Floats:
        return np.where(self.maximised, -1.0, 1.0)

    def _levels(self, reference: Reference) -> Floats:
        if isinstance(reference, Mapping):
            for name in reference.keys() - set(self.names):
                raise StrclustError(f'The front has no objective "{name}". {suggest(str(name), self.names)}')
            reference = [reference.get(name) for name in self.names]
        try:
            levels = np.array(reference, np.float64)
        except TypeError, ValueError:
            levels = np.empty(0)
        if levels.shape != (len(self.names),) or np.isinf(levels).any():
            raise StrclustError(
                f"A reference point has one finite number, or None, for each of {', '.join(self.names)}; "
                f"this one is {reference!r}."
            )
        return levels


def in_order(costs: Floats, labels: Labels) -> tuple[Floats, Indices]:
    """Return solutions sorted by their costs, with their groups numbered by first appearance."""
    order = np.lexsort(costs.T[::-1])
    return costs[order], np.array([number_clusters(row) for row in labels[order]])
