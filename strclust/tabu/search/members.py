"""The medoid, diameter and radius of a group that one unit leaves or joins."""

import numpy as np

from strclust.evaluation.items import Floats
from strclust.runtime.jit import subkernel
from strclust.tabu.search.problem import ROUNDING
from strclust.tabu.search.state import JOINING, Flag, Labels, Whole

FARTHEST, RUNNER_UP = range(2)  # the rows of `GroupMembers.reaches`
CENTRAL = 32  # members tried as the hub of a radius while moves are compared: precision against time


@subkernel
def medoid_after(
    members: Labels, costs: Floats, away: Floats, unit: int, side: int, widest: float
) -> tuple[int, float]:
    """Return the new medoid and its cost. `away` holds the distances from `unit`, none over `widest`.

    The members are in order of cost, so only the first few can win. Of those that tie it is the
    earliest, as in `evaluation.medoids`.
    """
    medoid, least, sign = (unit, costs[unit], 1.0) if side == JOINING else (-1, np.inf, -1.0)
    most_saved = 0.0 if side == JOINING else widest * widest
    for member in members:
        slack = ROUNDING * (costs[member] + widest * widest)
        if costs[member] - most_saved > least + slack:
            break
        cost = costs[member] + sign * (away[member] * away[member])
        if member != unit and cost <= least + slack and (cost < least - slack or member < medoid):
            medoid, least = member, cost
    return medoid, least


@subkernel
def update_costs(members: Labels, costs: Floats, away: Floats, unit: int, side: int) -> None:
    """Add or take away a unit's squared distances. `members` has a place for it, at the end if it joins."""
    sign = 1.0 if side == JOINING else -1.0
    for other in range(len(costs)):
        costs[other] += sign * (away[other] * away[other])
    _sort(members[: _move(members, unit, side)], costs)


@subkernel
def diameter_after(
    members: Labels, reaches: Floats, farthest: Floats, away: Floats, unit: int, side: int, before: float
) -> float:
    """Return the new diameter."""
    if side == JOINING:
        return max(before, _reach_into(members, farthest, away, unit))
    if reaches[FARTHEST, unit] < before:
        return before
    diameter = 0.0
    for member in members[::-1]:
        if member != unit:
            diameter = max(diameter, _reach_without(reaches, away, member))
            if diameter == before:
                break
    return diameter


@subkernel
def radius_after(
    members: Labels, reaches: Floats, farthest: Floats, away: Floats, unit: int, side: int, exact: Flag
) -> float:
    """Return the new radius or, unless `exact`, a bound on it from the most central members."""
    radius = _reach_into(members, farthest, away, unit) if side == JOINING else np.inf
    for member in members[: len(members) if exact else CENTRAL]:
        if reaches[RUNNER_UP, member] >= radius:  # They are in this order.
            break
        if side == JOINING:
            radius = min(radius, max(reaches[FARTHEST, member], away[member]))
        elif member != unit:
            radius = min(radius, _reach_without(reaches, away, member))
    return radius


@subkernel
def update_reaches(
    members: Labels, reaches: Floats, farthest: Floats, distances: Floats, unit: int, side: int
) -> None:
    """Follow a move of `unit`. `members` has a place for it, at the end if it joins."""
    away, sign = distances[unit], 1.0 if side == JOINING else -1.0
    members = members[: _move(members, unit, side)]
    for other in range(len(farthest)):
        farthest[other] = sign * away[other] if away[other] >= abs(farthest[other]) else farthest[other]
    reaches[FARTHEST, unit] = reaches[RUNNER_UP, unit] = 0.0
    for member in members:
        if side == JOINING:
            _note_distance(reaches, np.intp(member), away[member])
            _note_distance(reaches, unit, away[member])
        elif away[member] >= reaches[RUNNER_UP, member]:
            before = reaches[FARTHEST, member]
            reaches[FARTHEST, member] = reaches[RUNNER_UP, member] = 0.0
            for other in members[::-1]:
                _note_distance(reaches, np.intp(member), distances[member, other])
                if reaches[RUNNER_UP, member] == before:  # Strings often tie at the greatest distance.
                    break
    _sort(members, reaches[RUNNER_UP])


@subkernel
def _move(members: Labels, unit: int, side: int) -> int:
    """Put `unit` last or take it out, keeping the others' order, and return how many members there are."""
    if side == JOINING:
        members[-1] = unit
        return len(members)
    place = 0
    for member in members:
        members[place] = member
        place += member != unit
    return place


@subkernel
def _sort(members: Labels, keys: Floats) -> None:
    """Sort by insertion, since a move seldom changes the order much."""
    for at in range(1, len(members)):
        member, place = members[at], at
        while place and keys[np.uintp(members[np.uintp(place - 1)])] > keys[np.uintp(member)]:
            members[np.uintp(place)] = members[np.uintp(place - 1)]
            place -= 1
        members[np.uintp(place)] = member


@subkernel(forceinline=True)
def _reach_into(members: Labels, farthest: Floats, away: Floats, unit: int) -> float:
    """Return a unit's greatest distance to a member, measured again only if such a member has left."""
    if farthest[unit] < 0:
        most, reach = -farthest[unit], 0.0
        for member in members[::-1]:
            reach = max(reach, away[member])
            if reach == most:
                break
        farthest[unit] = reach
    return float(farthest[unit])


@subkernel(forceinline=True)
def _reach_without(reaches: Floats, away: Floats, member: int) -> float:
    return float(reaches[RUNNER_UP if away[member] == reaches[FARTHEST, member] else FARTHEST, member])


@subkernel
def _note_distance(reaches: Floats, unit: Whole, distance: float) -> None:
    if distance > reaches[RUNNER_UP, unit]:
        reaches[RUNNER_UP, unit] = min(reaches[FARTHEST, unit], distance)
        reaches[FARTHEST, unit] = max(reaches[FARTHEST, unit], distance)
