"""The medoid, diameter and radius of a group that one unit leaves or joins, in one pass over its members."""

import numpy as np

from strclust.evaluation.items import Floats
from strclust.runtime.jit import subkernel
from strclust.tabu.problem import ROUNDING
from strclust.tabu.state import JOINING, Labels

COST, FARTHEST, RUNNER_UP = range(3)  # the columns of `Members.facts`


@subkernel
def medoid_after(
    members: Labels, facts: Floats, away: Floats, unit: int, side: int, drift: float
) -> tuple[int, float]:
    """Return the new medoid and its cost. `away` holds the distances from `unit`.

    Of members that tie it is the earliest, as in `evaluation.medoids`; running sums may be `drift` off.
    """
    sign = 1.0 if side == JOINING else -1.0
    medoid, least, own, slack = -1, np.inf, 0.0, 0.0
    for at in range(len(members) + side):
        if at < len(members):
            member = members[at]
            if member == unit:
                continue
            square = away[member] ** 2
            own += square
            cost = facts[member, COST] + sign * square
            slack = ROUNDING * cost + drift
        else:
            member, cost = unit, own
        if cost <= least + slack and (cost < least - slack or member < medoid):
            medoid, least = member, cost
    return medoid, least


@subkernel
def reach_after(members: Labels, facts: Floats, away: Floats, unit: int, side: int) -> tuple[float, float]:
    """Return the new diameter and radius."""
    diameter, radius, own = 0.0, np.inf, 0.0
    for member in members:
        if member != unit:
            reach = facts[member, FARTHEST]
            own = max(own, away[member])
            if side == JOINING:
                reach = max(reach, away[member])
            elif away[member] == reach:
                reach = facts[member, RUNNER_UP]
            diameter, radius = max(diameter, reach), min(radius, reach)
    return diameter, min(radius, own) if side == JOINING else radius


@subkernel
def add_member(members: Labels, facts: Floats, distances: Floats, unit: int) -> None:
    """Put `unit` in the last place of `members`."""
    facts[unit, COST] = facts[unit, FARTHEST] = facts[unit, RUNNER_UP] = 0.0
    for member in members[:-1]:
        distance = distances[unit, member]
        for one in (np.intp(member), unit):
            facts[one, COST] += distance**2
            _note_distance(facts, one, distance)
    members[-1] = unit


@subkernel
def drop_member(members: Labels, facts: Floats, distances: Floats, unit: int, tracks_reach: bool) -> None:
    """Free the last place of `members` by taking `unit` out."""
    for at in range(len(members)):
        if members[at] == unit:
            members[at] = members[-1]
    for member in members[:-1]:
        facts[member, COST] -= distances[unit, member] ** 2
        if tracks_reach and distances[unit, member] >= facts[member, RUNNER_UP]:
            before = facts[member, FARTHEST]
            facts[member, FARTHEST] = facts[member, RUNNER_UP] = 0.0
            for other in members[:-1]:
                _note_distance(facts, np.intp(member), distances[member, other])
                if facts[member, RUNNER_UP] == before:  # Strings often tie at the greatest distance.
                    break


@subkernel
def _note_distance(facts: Floats, unit: int, distance: float) -> None:
    facts[unit, RUNNER_UP] = max(facts[unit, RUNNER_UP], min(facts[unit, FARTHEST], distance))
    facts[unit, FARTHEST] = max(facts[unit, FARTHEST], distance)
