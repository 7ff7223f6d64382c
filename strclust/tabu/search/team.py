"""Rounds of tabu walks on all cores, which share one archive and one frequency memory.

Each walk takes a solution from the archive, and a direction. It goes on from there (intensification), or
first relocates a group or starts afresh (diversification). The walkers of a round begin with the same
knowledge and report in a fixed order, so the number of threads changes nothing.
"""

from time import monotonic

import numpy as np

from strclust.evaluation.items import Floats
from strclust.runtime import progress
from strclust.runtime.threads import each
from strclust.tabu.search.aims import Favourite, aim_from, next_aim
from strclust.tabu.search.archive import Archive, contents, offer_all
from strclust.tabu.search.descent import improve, load
from strclust.tabu.search.objectives import Aim
from strclust.tabu.search.problem import IMBALANCE, Problem
from strclust.tabu.search.starts import Starts
from strclust.tabu.search.state import SHORTLIST, Labels, State, new_state, shortlist_size
from strclust.tabu.search.walk import Memory, walk

WALKERS, WALKS_A_ROUND = 16, 3  # More of either keep more cores busy, but share what they learn less often.
STEPS = 3  # of a walk, for each unit on its shortlist: depth against the number of walks
TENURE = 0.6  # the longest that a unit stays tabu, as a share of the shortlist
ASPIRATION = 1e-9  # A tabu move must beat the walk's best score by this much.
FREQUENCY_PENALTY = 4.0  # on an uphill move of the unit that has moved most, in typical moves
FRESH_SHARE = 0.05  # of walks, which start from nothing
RELOCATE_SHARE = 0.7  # of walks, which first move a group elsewhere
EASING = (0.004, 0.03, 0.2)  # A disturbed solution meets the weight on balance by stages, to keep its shape.
ROUNDS = 6  # of a descent before a walk: a better start against more walks
LARGE = 30_000  # units; a finer level has its shapes from the one before, and gets a third of the rounds


class Team:
    """Fills `archive`. With no `starts`, the groups are in place already and only their borders need work."""

    def __init__(
        self, problem: Problem, archive: Archive, starts: Starts | None, favourite: Favourite, deadline: float
    ) -> None:
        self.problem, self.archive, self.starts = problem, archive, starts
        self.favourite, self.deadline = favourite, deadline
        self.moved = np.zeros(len(problem.mass))
        values, labels = contents(archive)
        self.inherited = values.copy(), labels.copy()

    def run(self, walks: float, random: np.random.Generator) -> None:
        """Take this many walks, or as many as the deadline allows."""
        began, done, shown = monotonic(), 0, 0.0
        with progress.task("Searching" if self.starts else "Refining", 1) as advance:
            while done < walks and monotonic() < self.deadline:
                count = int(min(WALKERS * (WALKS_A_ROUND if self.starts else 1), walks - done))
                turns = [range(done + first, done + count, WALKERS) for first in range(min(WALKERS, count))]
                jobs = zip(turns, random.spawn(len(turns)), strict=True)
                for values, labels, moved in each(lambda job: self._walker(*job), jobs):
                    offer_all(self.archive, values, labels)
                    self.moved += moved
                done += count
                share = min(1.0, max(done / walks, (monotonic() - began) / (self.deadline - began)))
                advance(share - shown)
                shown = share

    def _walker(self, turns: range, random: np.random.Generator) -> tuple[Floats, Labels, Floats]:
        """Take some walks with a copy of the shared memory, and return what is new."""
        problem, size, state = self.problem, len(self.moved), new_state(self.problem)
        archive, moved = Archive(*map(np.copy, self.archive)), self.moved.copy()  # type: ignore[arg-type]
        width = shortlist_size(size)
        steps = STEPS * max(width, SHORTLIST) if self.starts else width // 2
        for turn in turns:
            if monotonic() >= self.deadline:
                break
            aim = self._set_out(turn, archive, state, random)
            tenures = np.ceil(TENURE * width * random.random(steps)).astype(np.intp)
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
        known = contents(self.archive)[0]
        new = np.ones(len(values), bool)  # Most solutions are still in the row where they were.
        new[: len(known)] = (values[: len(known)] != known[: len(values)]).any(axis=1)
        return values[new], labels[new], moved - self.moved

    def _set_out(self, turn: int, archive: Archive, state: State, random: np.random.Generator) -> Aim:
        """Put `state` at the start of a walk, and return its aim."""
        problem, (values, labels) = self.problem, contents(archive)
        if not self.starts and turn < len(self.inherited[0]):  # Each solution of the outline has a turn.
            start, aim = self.inherited[1][turn], aim_from(problem, self.inherited[0], turn, random)
        elif not self.starts and (end := turn - len(self.inherited[0])) < values.shape[1]:  # Then each end.
            row = int(values[:, end].argmin())
            start, aim = labels[row], aim_from(problem, values, row, random, alone=end)
        else:
            row, aim = next_aim(problem, values, self.favourite, random)
            start = labels[row]
        draw = 1.0 if not self.starts else 0.0 if turn < WALKERS else random.random()
        disturbed = draw < FRESH_SHARE + RELOCATE_SHARE
        if self.starts and disturbed:
            start = self.starts.fresh(random) if draw < FRESH_SHARE else self.starts.relocate(start, random)
        load(problem, state, start)
        balanced, small = problem.objectives[:, 0] == IMBALANCE, len(start) <= LARGE
        if balanced.any() and (disturbed if self.starts else small):
            for share in EASING:
                improve(problem, state, Aim(aim.weights * np.where(balanced, share, 1), aim.levels), ROUNDS)
        if disturbed or balanced.any() or not self.starts:
            improve(problem, state, aim, ROUNDS if small else ROUNDS // 3)
        return aim
