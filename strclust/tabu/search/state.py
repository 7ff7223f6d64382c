"""One solution in the making, with the running totals that make a move cheap to score."""

from math import isqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.labels import Indices
from strclust.evaluation.items import Floats
from strclust.runtime.jit import kernel
from strclust.tabu.search.problem import Problem

type Labels = NDArray[np.int32]
# Kernels pass constants as NumPy's types, or Numba would compile the callee again for each value.
type Whole = int | np.intp
type Flag = bool | np.bool_
# A subkernel is compiled anew for each kind of caller, and this only once. Python must not call it.
shared = kernel(no_cpython_wrapper=True)

FREE = -1  # the label of a unit that is in no group yet
LEAVING, JOINING = 0, 1  # the two sides of a move
BLOCK = 16  # units scored together in a sweep: the cost of a call against scores gone stale
NEAR_GROUPS = 4  # that a unit may move to, until the final check tries all: speed against reach
FEW_MOVES = 600  # A small problem is given more near groups, up to this many moves in all.
SHORTLIST = 24  # the fewest units whose moves a step of the walk looks at


class Groups(NamedTuple):
    """Totals by group. Two extra rows of `means` and `medoids` hold the centres after a move."""

    sizes: Indices
    masses: Floats
    sums: Floats
    means: Floats
    axes: Floats  # the centroids again, one row a dimension
    medoids: Indices
    parts: Floats  # by group and objective, with the same two extra rows


class GroupMembers(NamedTuple):
    """Who is in each group, and how far apart. Kept only where there is a distance matrix."""

    by_cost: Labels  # by group, its members from the medoid on
    by_reach: Labels  # the same, from the least of the next greatest distances in `reaches`
    costs: Floats  # by group and unit, the sum of its squared distances to the members; only for medoids
    reaches: Floats  # two rows: each unit's greatest distance to another member, and the next greatest
    farthest: Floats  # by group and unit, its greatest distance to a member; if negative, a bound on that


class Moves(NamedTuple):
    """A batch of moves, and what each would lead to."""

    units: Indices
    targets: Indices
    outcomes: Floats  # by move: every objective's new value, and last the change in the aim's score


class State(NamedTuple):
    labels: Labels
    values: Floats
    groups: Groups
    members: GroupMembers
    moves: Moves
    near: Labels  # by unit, the groups that it may move to
    gaps: Floats  # two rows of one number a group, for distances to the centres
    order: Indices  # all units, the shortlist first
    promise: Floats  # by unit, the score of its best move when last seen
    scratch: Indices  # rows of one number a unit, for `stays_connected`


def new_state(problem: Problem) -> State:
    """Return room for a solution, to be filled by `load`."""
    (size, width), k, count = problem.features.shape, problem.k, len(problem.objectives)
    near = min(k - 1, max(NEAR_GROUPS, FEW_MOVES // size))
    choices = min(k, np.diff(problem.links.starts).max()) if problem.contiguous else near
    moves = 1 + max(BLOCK * k, shortlist_size(size) * choices)
    costed, reached = 0 if problem.dimensions else size, size if problem.tracks_reach else 0
    return State(
        labels=np.empty(size, np.int32),
        values=np.empty(count),
        groups=Groups(
            sizes=np.empty(k, np.intp),
            masses=np.empty(k),
            sums=np.empty((k, width)),
            means=np.empty((k + 2, width)),
            axes=np.empty((problem.dimensions, k)),
            medoids=np.empty(k + 2, np.intp),
            parts=np.empty((k + 2, count)),
        ),
        members=GroupMembers(
            by_cost=np.empty((k, costed), np.int32),
            by_reach=np.empty((k, reached), np.int32),
            costs=np.empty((k, costed)),
            reaches=np.empty((2, reached)),
            farthest=np.empty((k, reached)),
        ),
        moves=Moves(np.empty(moves, np.intp), np.empty(moves, np.intp), np.empty((moves, count + 1))),
        near=np.zeros((size, near), np.int32),
        gaps=np.empty((2, k)),
        order=np.arange(size),
        promise=np.empty(size),
        scratch=np.zeros((4, size if problem.contiguous else 0), np.intp),
    )


def clear(state: State) -> None:
    """Empty every group."""
    state.labels.fill(FREE)
    for totals in (state.values, state.members.costs, state.members.farthest, *state.groups):
        totals.fill(0)


def shortlist_size(size: int) -> int:
    """Return how many of `size` units a step of the walk looks at."""
    return min(size, max(SHORTLIST, 3 * isqrt(size) // 2))
