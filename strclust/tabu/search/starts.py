"""Where walks begin: at a new solution, or at a good one with one group moved elsewhere."""

import numpy as np
from scipy.spatial.distance import cdist

from strclust.evaluation.items import Floats
from strclust.tabu.search.contiguity import flood
from strclust.tabu.search.levels import bisect, seeds_on_every_island
from strclust.tabu.search.problem import IMBALANCE, SCATTER, Problem
from strclust.tabu.search.state import FREE, Labels

LONE_SHARE = 0.25  # of relocations, which found the new group on one remote unit and not on half a group
NEXT_DOOR_SHARE = 0.3  # of relocations, which redraw the border with a neighbour and go no farther


class Starts:
    """Makes starting labels, in which free units are left to join the nearest centre."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        kinds, features = problem.objectives[:, 0], problem.features
        self.positions = np.ascontiguousarray(features[:, : problem.dimensions])
        balanced = problem.objectives[kinds == IMBALANCE, 1]
        self.loads = problem.mass * features[:, balanced].sum(axis=1) if balanced.size else None
        if problem.dimensions:
            _, first, last = [(SCATTER, 0, problem.dimensions), *problem.objectives[kinds == SCATTER]][-1]
            remoteness = np.sum(features[:, first:last] ** 2, axis=1)
        else:
            remoteness = problem.distances.sum(axis=1)
        self.remoteness = (remoteness / (remoteness.max() or 1)) ** 2 + 1e-3

    def boxes(self, random: np.random.Generator) -> list[Labels]:
        """Return a solution of equal loads in boxes, if there are loads and no links to respect."""
        problem = self.problem
        if self.loads is None or problem.contiguous:
            return []
        turn = np.linalg.qr(random.normal(size=(problem.dimensions,) * 2))[0]
        return [bisect(self.positions @ turn, self.loads, problem.k).astype(np.int32)]

    def fresh(self, random: np.random.Generator) -> Labels:
        """Return a solution that owes nothing to any other."""
        problem = self.problem
        if random.random() < 0.5 and (boxes := self.boxes(random)):
            return boxes[0]
        labels = np.full(len(problem.mass), FREE, np.int32)
        if self._follows_links(random):
            odds = problem.mass if self.loads is None else self.loads
            seeds = seeds_on_every_island(problem, odds, problem.k, random)
            labels[seeds] = np.arange(problem.k)
            flood(problem.links, labels, seeds)
            return labels
        nearest, odds = np.full(len(labels), np.inf), problem.mass
        for group in range(problem.k):  # as in k-means++
            seed = _draw(odds if odds.any() else (labels == FREE) * 1.0, random)
            labels[seed] = group
            np.minimum(nearest, self._squares_from(seed), out=nearest)
            odds = nearest * problem.mass
        return labels

    def relocate(self, start: Labels, random: np.random.Generator) -> Labels:
        """Dissolve one group into its neighbours, and found it again inside another."""
        problem, labels, follows_links = self.problem, start.copy(), self._follows_links(random)
        lone, odds, group = random.random() < LONE_SHARE, problem.mass, int(random.integers(problem.k))
        if lone:
            odds = self.remoteness
        elif random.random() < NEXT_DOOR_SHARE:
            odds = (start == group) * 1.0
        elif self.loads is not None and random.random() < 0.5:  # from the lightest to the heaviest
            carried = np.bincount(start, self.loads) + 1e-9
            odds, group = self.loads * (carried / carried.max())[start] ** 4, _draw(carried**-4, random)
        seed = _draw(odds, random)
        labels[start == group] = FREE
        if follows_links:
            flood(problem.links, labels, np.flatnonzero(labels != FREE))
        host = labels[seed]
        labels[seed] = group
        if host == FREE:  # It had no neighbour to dissolve into, or distances will find it one.
            return start if problem.contiguous else labels
        rest = np.flatnonzero(labels == host)
        if not rest.size or (problem.contiguous and labels.min() == FREE):
            return start
        if problem.contiguous or not lone:
            rival = random.choice(rest, 1)
            labels[rest], labels[rival] = FREE, host
            if follows_links:
                flood(problem.links, labels, rival if lone else np.append(rival, seed))
                flood(problem.links, labels, np.array([seed]))
        return labels

    def _follows_links(self, random: np.random.Generator) -> bool:
        return self.problem.contiguous or (len(self.problem.links.ends) > 0 and random.random() < 0.5)

    def _squares_from(self, unit: int) -> Floats:
        if not self.problem.dimensions:
            return np.asarray(self.problem.distances[unit] ** 2)
        return np.asarray(cdist(self.positions[unit, None], self.positions, "sqeuclidean")[0])


def _draw(odds: Floats, random: np.random.Generator) -> int:
    totals = odds.cumsum()
    return int(totals.searchsorted(random.random() * totals[-1], "right"))
