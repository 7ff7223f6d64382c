"""The medoid, diameter and radius of a group that one unit leaves or joins."""

import numpy as np

from strclust.evaluation.items import Floats
from strclust.runtime.jit import subkernel
from strclust.tabu.problem import ROUNDING
from strclust.tabu.state import JOINING, Labels, Whole

FARTHEST, RUNNER_UP = range(2)  # the columns of `Members.reaches`


@subkernel
def medoid_after(
    members: Labels, costs: Floats, away: Floats, unit: int, side: int, widest: float
) -> tuple[int, float]:
    """Return the new medoid and its cost. `away` holds the distances from `unit`, none over `widest`.

    The members are in order of cost, so only the first few can win. Of those that tie it is the
    earliest, as in `evaluation.medoids`.
    """
    medoid, least, sign = (unit, costs[unit], 1.0) if side == JOINING else (-1, np.inf, -1.0)
    most_saved = 0.0 if side == JOINING else widest**2
    for member in members:
        slack = ROUNDING * (costs[member] + widest**2)
        if costs[member] - most_saved > least + slack:
            break
        cost = costs[member] + sign * away[member] ** 2
        if member != unit and cost <= least + slack and (cost < least - slack or member < medoid):
            medoid, least = member, cost
    return medoid, least


@subkernel
def update_costs(members: Labels, costs: Floats, away: Floats, sign: int) -> None:
    """Add or take away one unit's squared distances, and put the members back in order of cost."""
    for unit in range(len(costs)):
        costs[unit] += sign * away[unit] ** 2
    for at in range(1, len(members)):
        member, place = members[at], at
        while place and costs[members[place - 1]] > costs[member]:
            members[place] = members[place - 1]
            place -= 1
        members[place] = member


@subkernel
def reach_after(members: Labels, reaches: Floats, away: Floats, unit: int, side: int) -> tuple[float, float]:
    """Return the new diameter and radius."""
    diameter, radius, own = 0.0, np.inf, 0.0
    for member in members:
        if member != unit:
            reach = reaches[member, FARTHEST]
            own = max(own, away[member])
            if side == JOINING:
                reach = max(reach, away[member])
            elif away[member] == reach:
                reach = reaches[member, RUNNER_UP]
            diameter, radius = max(diameter, reach), min(radius, reach)
    return diameter, min(radius, own) if side == JOINING else radius


@subkernel
def update_reaches(members: Labels, reaches: Floats, distances: Floats, unit: int, side: int) -> None:
    """Follow a move of `unit`. `members` are those after it."""
    reaches[unit, FARTHEST] = reaches[unit, RUNNER_UP] = 0.0
    for member in members:
        distance = distances[unit, member]
        if side == JOINING:
            _note_distance(reaches, np.intp(member), distance)
            _note_distance(reaches, unit, distance)
        elif distance >= reaches[member, RUNNER_UP]:
            before = reaches[member, FARTHEST]
            reaches[member, FARTHEST] = reaches[member, RUNNER_UP] = 0.0
            for other in members:
                _note_distance(reaches, np.intp(member), distances[member, other])
                if reaches[member, RUNNER_UP] == before:  # Strings often tie at the greatest distance.
                    break


@subkernel
def take_out(members: Labels, unit: int) -> None:
    """Free the last place of `members`, keeping the others' order."""
    place = 0
    for member in members:
        members[place] = member
        place += member != unit


@subkernel
def _note_distance(reaches: Floats, unit: Whole, distance: float) -> None:
    reaches[unit, RUNNER_UP] = max(reaches[unit, RUNNER_UP], min(reaches[unit, FARTHEST], distance))
    reaches[unit, FARTHEST] = max(reaches[unit, FARTHEST], distance)
