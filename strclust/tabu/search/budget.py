"""How long to search, and how many solutions to keep."""

from dataclasses import dataclass, replace
from math import inf
from time import monotonic

import numpy as np

from strclust.errors import StrclustError
from strclust.evaluation.checks import check_amount, check_count
from strclust.runtime import memory
from strclust.runtime.threads import thread_count
from strclust.tabu.search.problem import CLOSENESS, Problem
from strclust.tabu.search.team import WALKERS

WORK = 5e6  # the default number of walks times the `cost` of one: quality against time
FEWEST_WALKS, MOST_WALKS = 64, 720
REFINING_WALKS = 1.25  # on each level finer than the outline, for each solution that is kept
OUTLINE_TIME = 0.6  # the share of a time limit that goes to the coarser levels
FRONT_SIZE = 100  # by default, for each objective after the first
WHOLE_FRONT = 10_000  # divided by the number of units: room for all of a tiny problem's front
FRONT_WORK, SMALLEST_FRONT = 5e6, 24  # Where a solution costs much to settle, the default front is smaller.
UNIT_BYTES, COLUMN_BYTES = 600, 40  # about what a unit's links and totals take, and each of its numbers


@dataclass(frozen=True)
class Budget:
    iterations: int | None
    deadline: float
    size: int
    effort: float = 1.0  # An outline stands for more units than it has, and so deserves more walks.

    def walks(self, problem: Problem, refining: bool) -> float:
        """Return how many walks to take on this level."""
        if refining:
            return int(REFINING_WALKS * self.size)
        if self.iterations or self.deadline < inf:
            return self.iterations or inf
        return int(np.clip(self.effort * WORK / cost(problem), FEWEST_WALKS, self.effort * MOST_WALKS))

    def for_outline(self, shrinkage: float) -> Budget:
        """Return the budget of a problem with so many times fewer units."""
        now = monotonic()
        deadline = now + OUTLINE_TIME * max(0.0, self.deadline - now)
        return replace(self, deadline=deadline, effort=self.effort * shrinkage**0.2)


def check_limits(
    units: int, columns: int, objectives: int, iterations: int | None, seconds: float | None, size: int | None
) -> None:
    """Refuse, before any work, limits that are wrong and a search that cannot fit in memory."""
    if iterations is not None:
        check_count("iterations", iterations)
    if seconds is not None and check_amount("seconds", seconds) == inf:
        raise StrclustError("seconds must be finite.")
    kept = SMALLEST_FRONT if size is None else check_count("size", size, objectives)
    fronts = 4.0 * (units + 4 * objectives) * kept * (min(thread_count(), WALKERS) + 8)
    memory.require(
        fronts + units * (UNIT_BYTES + COLUMN_BYTES * columns),
        f"A front of {kept:,} solutions for {units:,} rows",
        "Ask for a smaller size, or use a sample.",
    )


def budget(problem: Problem, iterations: int | None, seconds: float | None, size: int | None) -> Budget:
    """Fill in the limits that the caller left out, to suit the problem. The time runs from now."""
    if size is None:
        count = len(problem.objectives)
        wanted = max(FRONT_SIZE * (count - 1), WHOLE_FRONT / len(problem.mass))
        size = max(SMALLEST_FRONT, count, int(min(wanted, FRONT_WORK / cost(problem))))
    return Budget(iterations, inf if seconds is None else monotonic() + seconds, int(size))


def cost(problem: Problem) -> float:
    """Return about how much work a walk is: the number of units times the work of scoring a move."""
    move = 10 + problem.features.shape[1] + problem.k / 20 + len(problem.distances) / 200
    if problem.tracks_reach:
        move += len(problem.distances) / problem.k / 12
    if CLOSENESS in problem.objectives[:, 0]:
        move += problem.k * (1 + problem.dimensions) / 8
    return float(len(problem.mass) * move)
