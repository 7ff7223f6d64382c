"""How long to search, and how many solutions to keep."""

from dataclasses import dataclass, replace
from math import inf
from time import monotonic

import numpy as np

from strclust.errors import StrclustError
from strclust.evaluation.checks import check_amount, check_count
from strclust.runtime import memory
from strclust.runtime.threads import thread_count
from strclust.tabu.problem import CLOSENESS, Problem

WORK = 5e6  # the default number of walks times the `cost` of one: quality against time
FEWEST_WALKS, MOST_WALKS = 64, 720
REFINING_WALKS = 1.25  # on each level finer than the outline, for each solution that is kept
OUTLINE_TIME = 0.6  # the share of a time limit that goes to the coarser levels
FRONT_SIZE = 100  # by default, for each objective after the first
WHOLE_FRONT = 10_000  # divided by the number of units: room for all of a tiny problem's front
FRONT_WORK, SMALLEST_FRONT = 5e6, 24  # Where a solution costs much to settle, the default front is smaller.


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

    def for_outline(self, shrinkage: float) -> "Budget":
        """Return the budget of a problem with so many times fewer units."""
        now = monotonic()
        deadline = now + OUTLINE_TIME * max(0.0, self.deadline - now)
        return replace(self, deadline=deadline, effort=self.effort * shrinkage**0.2)


def budget(problem: Problem, iterations: int | None, seconds: float | None, size: int | None) -> Budget:
    """Check the caller's limits, and fill in those that suit the problem."""
    count = len(problem.objectives)
    if size is None:
        wanted = max(FRONT_SIZE * (count - 1), WHOLE_FRONT / len(problem.mass))
        size = max(SMALLEST_FRONT, count, int(min(wanted, FRONT_WORK / cost(problem))))
    size = check_count("size", size, count)
    held = 4.0 * (len(problem.mass) + 4 * count) * size * (thread_count() + 8)
    memory.require(held, f"A front of {size:,} solutions", "Ask for a smaller size.")
    if seconds is not None and check_amount("seconds", seconds) == inf:
        raise StrclustError("seconds must be finite.")
    walks = None if iterations is None else check_count("iterations", iterations)
    return Budget(walks, inf if seconds is None else monotonic() + seconds, size)


def cost(problem: Problem) -> float:
    """Return about how much work a walk is: the number of units times the work of scoring a move."""
    move = 10 + problem.features.shape[1] + problem.k / 20 + len(problem.distances) / 200
    if problem.tracks_reach:
        move += len(problem.distances) / problem.k / 12
    if CLOSENESS in problem.objectives[:, 0]:
        move += problem.k * (1 + problem.dimensions) / 8
    return float(len(problem.mass) * move)
