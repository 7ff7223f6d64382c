"""Load a solution, and take it downhill to a local optimum."""

import sys

import numpy as np

from strclust.runtime.jit import kernel, subkernel
from strclust.tabu.search.centres import find_near_groups
from strclust.tabu.search.moves import is_allowed, list_moves, shortlist
from strclust.tabu.search.objectives import Aim, commit, score
from strclust.tabu.search.problem import Problem
from strclust.tabu.search.state import BLOCK, FREE, Labels, State, Whole, clear, shared

# What a sweep does with the moves that it scores.
LOOK = 0
IMPROVE = 1  # make those that better the aim's score
DOMINATE = 2  # make those that better some objective and worsen none
VERIFY = 3  # the same, with every group as a target

BORDER_SHARE = 8  # Between sweeps of all units, one in this many is swept until none of them moves.
SETTLED = 1000  # Improving stops when fewer than one unit in this many moves: time against the last digits.
BORDER_SWEEPS = 16  # the most, after each sweep of all units
CLEAR_GAIN = 10  # times the noise; being above 1, it lets no chain of moves come round in a circle


def load(problem: Problem, state: State, labels: Labels) -> None:
    """Make `labels` the current solution. Free units join the group with the nearest centre."""
    clear(state)
    if problem.k == 1:  # There are no near groups to pick from.
        labels = np.zeros_like(labels)
    _load(problem, state, Aim(np.zeros_like(state.values), np.zeros_like(state.values)), labels)


def improve(problem: Problem, state: State, aim: Aim, rounds: int) -> None:
    """Make moves that better the aim's score, until few are left or for so many rounds."""
    _descend(problem, state, aim, IMPROVE, rounds, len(state.labels) // SETTLED)


def settle(problem: Problem, state: State, aim: Aim) -> None:
    """Make moves until none leads to a solution that dominates: a local Pareto optimum."""
    _descend(problem, state, aim, DOMINATE, sys.maxsize, 0)
    while _descend(problem, state, aim, VERIFY, 1, sys.maxsize):
        _descend(problem, state, aim, DOMINATE, sys.maxsize, 0)


@kernel
def _descend(problem: Problem, state: State, aim: Aim, mode: int, rounds: int, few: int) -> int:
    """Sweep all units and then the border, until a round makes `few` moves. Return how many it made."""
    size, made = len(state.labels), 0
    border = size // BORDER_SHARE
    for done in range(rounds):
        if not done & (done - 1) and mode != VERIFY:  # Centres move less and less.
            find_near_groups(problem, state)
        made = sweep(problem, state, aim, size, mode)
        if made <= few:
            break
        shortlist(state, border)
        for _ in range(BORDER_SWEEPS):
            if sweep(problem, state, aim, border, mode) <= few // BORDER_SHARE:
                break
    return made


@shared
def sweep(problem: Problem, state: State, aim: Aim, count: int, mode: Whole) -> int:
    """Score the moves of the first `count` units, note each one's promise, and return how many were made."""
    moves, made = state.moves, 0
    for first in range(0, count, BLOCK):
        last = min(first + BLOCK, count)
        for unit in state.order[first:last]:
            state.promise[unit] = np.inf
        end = list_moves(problem, state, first, last, mode == VERIFY)
        score(problem, state, aim, np.intp(1), end, mode == VERIFY)
        before = made
        for move in range(1, end):
            unit, change = moves.units[move], moves.outcomes[move, -1]
            wanted = mode != LOOK and _is_gain(problem, state, aim, move, mode)
            checked = wanted or (problem.contiguous and mode == LOOK and change < state.promise[unit])
            if checked and not is_allowed(problem, state, unit, moves.targets[move]):
                continue
            state.promise[unit] = min(state.promise[unit], change)
            if wanted:
                score(problem, state, aim, move, move + 1, mode == VERIFY)
                if made == before or _is_gain(problem, state, aim, move, mode):
                    commit(problem, state, move)
                    made += 1
    return made


@subkernel(forceinline=True)
def _is_gain(problem: Problem, state: State, aim: Aim, move: int, mode: Whole) -> bool:
    outcome, better, noise = state.moves.outcomes[move], False, 0.0
    if mode == IMPROVE:
        for at in range(len(state.values)):
            noise += aim.weights[at] * problem.noise[at]
        return bool(outcome[-1] < -noise)
    for at in range(len(state.values)):
        if outcome[at] > state.values[at] + problem.noise[at] or outcome[-1] == np.inf:
            return False
        better |= outcome[at] < state.values[at] - CLEAR_GAIN * problem.noise[at]
    return better


@kernel
def _load(problem: Problem, state: State, aim: Aim, labels: Labels) -> None:
    for free in (False, True):
        found = False
        for unit in range(len(labels)):
            if (labels[unit] == FREE) == free:
                if free and not found:
                    find_near_groups(problem, state)
                    found = True
                state.moves.units[0], state.moves.targets[0] = (
                    unit,
                    state.near[unit, 0] if free else labels[unit],
                )
                score(problem, state, aim, np.intp(0), np.intp(1), np.bool_(False))
                commit(problem, state, np.intp(0))
