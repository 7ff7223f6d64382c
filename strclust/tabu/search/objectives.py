"""Score a move from the running totals, and make it. Each objective is defined here, by its changes alone."""

from typing import NamedTuple

import numpy as np

from strclust.evaluation.items import Floats
from strclust.runtime.jit import subkernel
from strclust.tabu.search.centres import separation_gained, squared_distance
from strclust.tabu.search.members import (
    diameter_after,
    medoid_after,
    radius_after,
    update_costs,
    update_reaches,
)
from strclust.tabu.search.problem import (
    CLOSENESS,
    CUT,
    DIAMETER,
    IMBALANCE,
    MEDOID_SCATTER,
    SCATTER,
    Problem,
)
from strclust.tabu.search.state import FREE, JOINING, LEAVING, Flag, State, Whole, shared


class Aim(NamedTuple):
    """A direction to search in. Its score is the weighted sum of the objectives.

    The largest of one value a group seldom changes with a move, and so could not steer. In its place
    stands the sum, over all groups, of the squared excess above the objective's level.
    """

    weights: Floats
    levels: Floats


@shared
def score(problem: Problem, state: State, aim: Aim, first: Whole, last: Whole, strict: Flag) -> None:
    """Fill the outcomes of the moves `first:last`. If `strict`, one that worsens anything scores infinity.

    Otherwise, in a batch of several moves, the radius of a large group may come out a little high.
    """
    k, parts, outcomes, count = problem.k, state.groups.parts, state.moves.outcomes, len(state.values)
    previous, drawn_away, exact = -1, np.nan, strict or last - first == 1
    for move in range(first, last):
        unit, target = state.moves.units[move], state.moves.targets[move]
        source = np.intp(state.labels[unit])
        if unit != previous:
            drawn_away = 0.0 if source == FREE else np.nan
        for side in range(JOINING if unit == previous or source == FREE else LEAVING, JOINING + 1):
            _preview(problem, state, unit, target if side == JOINING else source, side, exact)
        previous, change, costly = unit, 0.0, -1
        for at in range(count):
            kind, value = problem.objectives[at, 0], state.values[at]
            if kind == CLOSENESS:
                costly = at
                continue
            joined, target_was = parts[k + JOINING, at], parts[target, at]
            left, source_was = (0.0, 0.0) if source == FREE else (parts[k + LEAVING, at], parts[source, at])
            if kind < IMBALANCE:
                step = (joined - target_was) + (left - source_was)
                outcome = value + step
            else:
                level = aim.levels[at]
                step = _excess(joined, level) - _excess(target_was, level)
                step += _excess(left, level) - _excess(source_was, level)
                outcome = max(joined, left, value)
                if max(target_was, source_was) >= value:
                    outcome = max(joined, left)
                    for group in range(k):
                        if group != source and group != target:
                            outcome = max(outcome, parts[group, at])
                            if outcome >= value:
                                break
            outcomes[move, at] = outcome
            change += np.inf if strict and outcome > value + problem.noise[at] else aim.weights[at] * step
        if costly >= 0 and change < np.inf:
            if np.isnan(drawn_away):
                drawn_away = separation_gained(problem, state, source, source, LEAVING)
            step = -drawn_away - separation_gained(problem, state, source, target, JOINING)
            outcomes[move, costly] = state.values[costly] + step
            change += np.inf if strict and step > problem.noise[costly] else aim.weights[costly] * step
        outcomes[move, count] = change


@shared
def commit(problem: Problem, state: State, move: Whole) -> None:
    """Make a move, which must be the last that was scored, and alone."""
    groups, members, k = state.groups, state.members, problem.k
    unit, target = state.moves.units[move], state.moves.targets[move]
    source = np.intp(state.labels[unit])
    for side in range(JOINING if source == FREE else LEAVING, JOINING + 1):
        group, sign = (target, 1) if side == JOINING else (source, -1)
        size, mass = groups.sizes[group], sign * problem.mass[unit]
        room = size + (side == JOINING)
        if not problem.dimensions:
            update_costs(
                members.by_cost[group, :room], members.costs[group], problem.distances[unit], unit, side
            )
        if problem.tracks_reach:
            update_reaches(
                members.by_reach[group, :room],
                members.reaches,
                members.farthest[group],
                problem.distances,
                unit,
                side,
            )
        groups.sizes[group] += sign
        groups.masses[group] += mass
        groups.medoids[group] = groups.medoids[k + side]
        for column in range(problem.features.shape[1]):
            groups.sums[group, column] += mass * problem.features[unit, column]
            groups.means[group, column] = groups.sums[group, column] / groups.masses[group]
        for column in range(problem.dimensions):
            groups.axes[column, group] = groups.means[group, column]
        for at in range(len(state.values)):
            groups.parts[group, at] = groups.parts[k + side, at]
    for at in range(len(state.values)):
        state.values[at] = state.moves.outcomes[move, at]
    state.labels[unit] = target
    for slot in range(state.near.shape[1]):
        if state.near[unit, slot] == target:
            state.near[unit, slot] = source


@subkernel(forceinline=True)
def _preview(problem: Problem, state: State, unit: int, group: Whole, side: int, exact: Flag) -> None:
    """Write what `group` becomes, when `unit` leaves or joins it, into the extra rows."""
    groups, features, after = state.groups, problem.features, np.uintp(problem.k + side)
    row, own = np.uintp(unit), np.uintp(group)  # Unsigned, they are not checked for counting from the end.
    sign = 1.0 if side == JOINING else -1.0
    mass = sign * problem.mass[row]
    share = mass / (groups.masses[own] + mass)
    cost = 0.0
    if not problem.dimensions:
        groups.medoids[after], cost = medoid_after(
            state.members.by_cost[own, : groups.sizes[own]],
            state.members.costs[own],
            problem.distances[row],
            unit,
            side,
            problem.widest,
        )
    for at in range(len(state.values)):
        kind, first, part = problem.objectives[at, 0], problem.objectives[at, 1], groups.parts[own, at]
        if kind == SCATTER:
            last = problem.objectives[at, 2]
            square = squared_distance(features[row, first:last], groups.means[own, first:last])
            part += groups.masses[own] * share * square
        elif kind == IMBALANCE:
            part = abs(groups.sums[own, np.uintp(first)] + mass * features[row, np.uintp(first)] - 1)
        elif kind == CUT:
            for link in range(problem.links.starts[row], problem.links.starts[unit + 1]):
                other = state.labels[np.uintp(problem.links.ends[link])]
                part += sign * problem.links.strengths[link] * ((other != group) & (other != FREE))
        elif kind == CLOSENESS:
            for column in range(np.uintp(problem.dimensions)):
                mean = groups.means[own, column]
                groups.means[after, column] = mean + share * (features[row, column] - mean)
        elif kind == MEDOID_SCATTER:
            part = cost
        else:
            members, away = state.members.by_reach[own, : groups.sizes[own]], problem.distances[row]
            reaches, farthest = state.members.reaches, state.members.farthest[own]
            if kind == DIAMETER:
                part = diameter_after(members, reaches, farthest, away, unit, side, part)
            else:
                part = radius_after(members, reaches, farthest, away, unit, side, exact)
        groups.parts[after, at] = part


@subkernel
def _excess(value: float, level: float) -> float:
    excess = max(value - level, 0.0)
    return excess * excess
