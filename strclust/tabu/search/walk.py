"""The tabu walk: always take the best move that memory allows, even uphill."""

from typing import NamedTuple

import numpy as np

from strclust.arrays.labels import Indices
from strclust.evaluation.items import Floats
from strclust.runtime.jit import kernel, subkernel
from strclust.tabu.search.archive import Archive, admit, has_room, is_new
from strclust.tabu.search.centres import find_near_groups
from strclust.tabu.search.descent import LOOK, sweep
from strclust.tabu.search.moves import is_allowed, list_moves, shortlist
from strclust.tabu.search.objectives import Aim, commit, score
from strclust.tabu.search.problem import Problem
from strclust.tabu.search.state import State


class Memory(NamedTuple):
    """What steers a walk away from where the search has been."""

    tenures: Indices  # by step, for how many steps the unit that moved is tabu
    free_from: Indices  # the tabu list: by unit, the step from which it may move again
    aspiration: float  # A tabu move is made if it beats the walk's best by more than this.
    moved: Floats  # frequency memory: by unit, how often it has moved in all walks
    penalty: float  # on an uphill move, for each time that its unit has moved, in typical moves


@kernel
def walk(problem: Problem, state: State, aim: Aim, archive: Archive, memory: Memory, width: int) -> None:
    """Take one step for each tenure among the moves of `width` units, offering `archive` what is met."""
    moves, size = state.moves, len(state.labels)
    height = lowest = travelled = 0.0
    find_near_groups(problem, state)
    for step in range(len(memory.tenures)):
        if is_new(archive, state.values):
            admit(archive, state.values, state.labels)
        if width < size and step % (width // 2) == 0:
            sweep(problem, state, aim, size, np.intp(LOOK))
            shortlist(state, width)
        end = list_moves(problem, state, np.intp(0), width, np.bool_(False))
        score(problem, state, aim, np.intp(1), end, np.bool_(False))
        _offer_neighbours(problem, state, archive, end)
        penalty = memory.penalty * travelled / max(step, 1)
        move = _best_move(problem, state, memory, end, step, lowest - height - memory.aspiration, penalty)
        if move:
            unit, change = moves.units[move], moves.outcomes[move, -1]
            score(problem, state, aim, move, move + 1, np.bool_(False))
            commit(problem, state, move)
            memory.free_from[unit] = step + 1 + memory.tenures[step]
            memory.moved[unit] += 1
            height, travelled = height + change, travelled + abs(change)
            lowest = min(lowest, height)


@subkernel
def _best_move(
    problem: Problem, state: State, memory: Memory, end: int, step: int, aspired: float, penalty: float
) -> int:
    """Return the place of the best move that is allowed and not tabu, or 0."""
    moves = state.moves
    while True:
        best, least = 0, np.inf
        for move in range(1, end):
            unit, change = moves.units[move], moves.outcomes[move, -1]
            if memory.free_from[unit] <= step or change < aspired:
                change += penalty * memory.moved[unit] if change >= 0 else 0.0
                if change < least:
                    best, least = move, change
        if not best or is_allowed(problem, state, moves.units[best], moves.targets[best]):
            return best
        moves.outcomes[best, -1] = np.inf


@subkernel
def _offer_neighbours(problem: Problem, state: State, archive: Archive, end: int) -> None:
    """Offer the moves not taken too: they fill the hollows of a front, where no weighted sum leads."""
    moves, labels = state.moves, state.labels
    for move in range(1, end):
        if not has_room(archive):
            return
        unit, target = moves.units[move], moves.targets[move]
        if is_new(archive, moves.outcomes[move]) and is_allowed(problem, state, unit, target):
            source, labels[unit] = labels[unit], target
            admit(archive, moves.outcomes[move], labels)
            labels[unit] = source
