"""The search: rounds of tabu walks on all cores, which share one archive and one frequency memory.

Each walk takes a solution from the archive and a direction. It goes on from there (intensification), or
first relocates a group or starts afresh (diversification). The walkers of a round begin with the same
knowledge and report in a fixed order, so the number of threads changes nothing.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from math import inf
from time import monotonic

import numpy as np

from strclust.errors import StrclustError
from strclust.evaluation.checks import check_amount, check_count
from strclust.evaluation.items import Floats
from strclust.runtime import memory, progress
from strclust.runtime.threads import each, thread_count
from strclust.tabu.aims import Favourite, next_aim
from strclust.tabu.archive import Archive, contents, new_archive, offer_all
from strclust.tabu.descent import DOMINATE, IMPROVE, descend, load
from strclust.tabu.levels import coarsen
from strclust.tabu.objectives import Aim
from strclust.tabu.pareto import ranges
from strclust.tabu.problem import IMBALANCE, Problem, floors
from strclust.tabu.starts import Starts
from strclust.tabu.state import Labels, State, new_state, shortlist_size
from strclust.tabu.walk import Memory, walk

WALKERS, WALKS_A_ROUND = 16, 3  # More of either use more cores, or share what they learn less often.
STEPS = 3  # of a walk, for each unit on its shortlist: depth against the number of walks
TENURE = 0.4  # the longest that a unit stays tabu, as a share of the shortlist
ASPIRATION = 1e-9  # A tabu move must beat the walk's best score by this much.
FREQUENCY_PENALTY = 1.0  # on an uphill move of the unit that has moved most, in typical moves
FRESH_SHARE = 0.05  # of walks, which start from nothing
RELOCATE_SHARE = 0.6  # of walks, which first move a group elsewhere
EASING = (0.02, 0.15)  # A disturbed solution meets the weight on balance by these stages, to keep its shape.
OUTLINE_TIME = 0.6  # the share of a time budget that goes to the coarser levels
REFINING_WALKS = 3  # on each finer level, for each solution that the archive can hold

WORK = 3e6  # the default number of walks, times the cost of one: quality against time
FEWEST_WALKS, MOST_WALKS = 96, 1_440
FRONT_SIZE, SMALLEST_FRONT = 100, 24  # by default, for two objectives; fewer where each solution is costly


@dataclass(frozen=True)
class Budget:
    """How long to search, and how many solutions to keep."""

    walks: float
    deadline: float
    size: int


def budget(problem: Problem, iterations: int | None, seconds: float | None, size: int | None) -> Budget:
    """Check the caller's limits, and fill in those that suit the problem."""
    units, count = len(problem.mass), len(problem.objectives)
    if size is None:
        size = max(SMALLEST_FRONT, int(min(FRONT_SIZE * (count - 1), 20 * WORK / _cost(problem))))
    size = check_count("size", size, count)
    memory.require(
        4.0 * units * size * (thread_count() + 6), f"A front of {size:,} solutions", "Ask for a smaller size."
    )
    if seconds is not None and check_amount("seconds", seconds) == inf:
        raise StrclustError("seconds must be finite.")
    walks = check_count("iterations", iterations) if iterations is not None else 0 if seconds is None else inf
    return Budget(walks, inf if seconds is None else monotonic() + seconds, size)


def search(
    problem: Problem, limits: Budget, seed: int, favourite: Favourite, starts: Sequence[Labels] = ()
) -> tuple[Floats, Labels]:
    """Return the values and the labels of a front on which each solution is a local Pareto optimum."""
    random = np.random.default_rng(check_count("seed", seed, 0))
    values, labels = contents(_explore(problem, limits, favourite, starts, random, 1.0))
    aim = Aim(1 / ranges(values), np.full(values.shape[1], inf))

    def settle(start: Labels) -> State:
        state = _loaded(problem, start)
        descend(problem, state, aim, DOMINATE)
        load(problem, state, state.labels.copy())  # Fresh totals carry no rounding from the moves.
        return state

    settled = each(lambda start: settle(start)[:2], labels, "Settling the front")
    archive = new_archive(limits.size, len(problem.mass), problem.noise, floors(problem))
    for found_labels, found_values in settled:
        offer_all(archive, found_values[None], found_labels[None])
    values, labels = contents(archive)
    return np.where(np.abs(values) < problem.noise, 0.0, values), labels


def _explore(
    problem: Problem,
    limits: Budget,
    favourite: Favourite,
    starts: Sequence[Labels],
    random: np.random.Generator,
    effort: float,
) -> Archive:
    """Search the problem, or search its outline and refine what that finds."""
    size, outline = len(problem.mass), coarsen(problem, random)
    if outline:
        coarser, cells = outline
        time_left = max(0.0, limits.deadline - monotonic())
        sooner = replace(limits, deadline=monotonic() + OUTLINE_TIME * time_left)
        found = _explore(coarser, sooner, favourite, (), random, effort * (size / len(coarser.mass)) ** 0.5)
        starts = [*starts, *(labels[cells] for labels in contents(found)[1])]
        walks = inf if limits.walks == inf else min(REFINING_WALKS * limits.size, limits.walks or inf)
    else:
        walks = limits.walks or int(
            np.clip(effort * WORK / _cost(problem), FEWEST_WALKS, effort * MOST_WALKS)
        )
    archive = new_archive(limits.size, size, problem.noise, floors(problem))
    team = _Team(problem, archive, np.zeros(size), Starts(problem), favourite, limits.deadline, bool(outline))
    fresh = [] if outline else [team.starts.fresh(random)]
    for state in each(lambda start: _loaded(problem, start)[:2], [*starts, *fresh]):
        offer_all(archive, state[1][None], state[0][None])
    if 1 < problem.k < size:
        team.run(walks, random)
    return archive


@dataclass
class _Team:
    problem: Problem
    archive: Archive
    moved: Floats
    starts: Starts
    favourite: Favourite
    deadline: float
    refining: bool  # The groups are in place already, and only their borders need work.

    def run(self, walks: float, random: np.random.Generator) -> None:
        began, done, shown = monotonic(), 0, 0.0
        with progress.task("Refining" if self.refining else "Searching", 1) as advance:
            while done < walks and monotonic() < self.deadline:
                count = int(min(WALKERS * (1 if self.refining else WALKS_A_ROUND), walks - done))
                turns = [range(done + first, done + count, WALKERS) for first in range(min(WALKERS, count))]
                reports = each(
                    lambda job: self._walker(*job), zip(turns, random.spawn(len(turns)), strict=True)
                )
                for values, labels, moved in reports:
                    offer_all(self.archive, values, labels)
                    self.moved += moved
                done += count
                share = min(1.0, max(done / walks, (monotonic() - began) / (self.deadline - began)))
                advance(share - shown)
                shown = share

    def _walker(self, turns: range, random: np.random.Generator) -> tuple[Floats, Labels, Floats]:
        """Take some walks with a copy of the shared memory, and return what is new."""
        problem, size = self.problem, len(self.moved)
        archive, moved, state = deepcopy(self.archive), self.moved.copy(), new_state(problem)
        width = shortlist_size(size)
        for turn in turns:
            if monotonic() >= self.deadline:
                break
            aim = self._set_out(turn, archive, state, random)
            tenures = np.ceil(TENURE * width * random.random(STEPS * shortlist_size(max(size, 100)))).astype(
                np.intp
            )
            penalty = FREQUENCY_PENALTY / (1 + moved.max())
            walk(
                problem,
                state,
                aim,
                archive,
                Memory(tenures, np.zeros(size, np.intp), ASPIRATION, moved, penalty),
                width,
            )
        values, labels = contents(archive)
        new = ~(values[:, None] == contents(self.archive)[0]).all(axis=2).any(axis=1)
        return values[new], labels[new], moved - self.moved

    def _set_out(self, turn: int, archive: Archive, state: State, random: np.random.Generator) -> Aim:
        """Put `state` at the start of a walk, and return its aim."""
        problem, (values, labels) = self.problem, contents(archive)
        row, aim = next_aim(problem, values, self.favourite, random)
        draw = 1.0 if self.refining else 0.0 if turn < WALKERS else random.random()
        if draw < FRESH_SHARE:
            load(problem, state, self.starts.fresh(random))
        elif draw < FRESH_SHARE + RELOCATE_SHARE:
            load(problem, state, self.starts.relocate(labels[row], random))
        else:
            load(problem, state, labels[row])
        balanced = problem.objectives[:, 0] == IMBALANCE
        if draw < FRESH_SHARE + RELOCATE_SHARE and balanced.any():
            for share in EASING:
                descend(problem, state, Aim(aim.weights * np.where(balanced, share, 1), aim.levels), IMPROVE)
        if draw < FRESH_SHARE + RELOCATE_SHARE or self.refining:
            descend(problem, state, aim, IMPROVE)
        return aim


def _loaded(problem: Problem, labels: Labels) -> State:
    state = new_state(problem)
    load(problem, state, labels)
    return state


def _cost(problem: Problem) -> float:
    """Return about how much work a walk is."""
    size = len(problem.mass)
    return size * (10 + problem.features.shape[1] + len(problem.distances) / problem.k / 4)
