"""What a person has decided, and the marks that each further decision comes to."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

from strclust.web.library import Answers, Choices, Ledger, Pair


@dataclass(frozen=True)
class Edit:
    """Changes to the review file that are made, and undone, together."""

    answers: Answers = field(default_factory=dict)
    choices: Choices = field(default_factory=dict)


class Decided:
    """The review file at one moment. Any copy of a row may be given for it."""

    def __init__(self, ledger: Ledger) -> None:
        self.stamp = ledger.stamp()
        self.answers, self.choices = ledger.read()
        self._ledger = ledger
        self._marks: defaultdict[int, dict[int, str]] = defaultdict(dict)
        for (a, b), word in self.answers.items():
            self._marks[a][b] = self._marks[b][a] = word

    def representatives(self, rows: Iterable[int]) -> list[int]:
        return self._ledger.representatives(rows)

    def distinct(self, rows: Iterable[int]) -> list[int]:
        """Return the rows that stand for these in the file, each once."""
        return list(dict.fromkeys(self.representatives(rows)))

    def pair(self, a: int, b: int) -> Pair:
        """Return a pair as the file knows it."""
        return _ordered(*self.representatives((a, b)))

    def answer(self, a: int, b: int) -> str | None:
        return self.answers.get(self.pair(a, b))

    def marked(self, rows: Iterable[int], word: str) -> list[int]:
        """Return the rows that have this mark against any of `rows`."""
        ends = self.distinct(rows)
        return [other for row in ends for other, said in self._marks.get(row, {}).items() if said == word]

    def with_row(self, row: int) -> Collection[int]:
        """Return the rows that a chain of yeses ties to this one, and itself."""
        (row,) = self.distinct([row])
        return self._chains.get(row, {row})

    def with_rows(self, rows: Iterable[int]) -> set[int]:
        """Return the rows that a chain of yeses ties to any of these."""
        tied = set[int]()
        for row in self._chains.keys() & self.distinct(rows):
            if row not in tied:
                tied |= self._chains[row]
        return tied

    @cached_property
    def _chains(self) -> dict[int, set[int]]:
        chains: dict[int, set[int]] = {}
        for (a, b), word in self.answers.items():
            if word == "yes":
                small, large = sorted((chains.setdefault(a, {a}), chains.setdefault(b, {b})), key=len)
                if small is not large:
                    large |= small
                    chains |= dict.fromkeys(small, large)
        return chains

    def parted_from(self, row: int) -> set[int]:
        """Return the rows that the marks keep from this one."""
        ours = self.with_row(row)
        refused = self.marked(ours, "no")
        return ({*refused} | self.with_rows(refused)) - {*ours}

    def settles(self, a: int, b: int) -> bool:
        """Say whether a pair of one list has been answered, or follows from other answers."""
        ours, theirs = self.with_row(a), self.with_row(b)
        tied = len(ours) > 1 and ours is theirs
        return bool(self.answer(a, b)) or tied or not self.parted_from(a).isdisjoint(theirs)

    def chosen(self, rows: Iterable[int]) -> dict[tuple[int, str], str]:
        """Return the values that were chosen through any of these rows, the latest last."""
        ends = set(self.distinct(rows))
        return {(row, column): text for (row, column), text in self.choices.items() if row in ends}

    def digest(self, rows: Sequence[int]) -> str:
        """Sum up the decisions on these rows, so that a page can be told that it is out of date."""
        marks = [sorted(self._marks.get(row, {}).items()) for row in self.distinct(rows)]
        return hashlib.sha256(repr((marks, self.chosen(rows))).encode()).hexdigest()[:16]

    def reversal(self, edit: Edit) -> Edit:
        """Return what would undo an edit that is about to be made."""
        return Edit(
            {pair: self.answers.get(pair) for pair in edit.answers},
            {key: self.choices.get(key) for key in edit.choices},
        )

    def holds(self, edit: Edit) -> bool:
        return self.reversal(edit) == edit

    def accepting(self, rows: Sequence[int]) -> dict[Pair, str | None]:
        """Return the fewest yeses that, with those given already, tie these rows together."""
        first, *others = self.distinct(rows)
        tied, answers = set(self.with_row(first)), dict[Pair, str | None]()
        for row in others:
            if row not in tied:
                answers[_ordered(first, row)] = "yes"
                tied.update(self.with_row(row))
        return answers

    def joining(self, ours: Sequence[int], theirs: Sequence[int]) -> dict[Pair, str | None]:
        """Return the marks that make two clusters one. Any no between them is withdrawn."""
        both = {self.pair(ours[0], theirs[0])}
        others = {*self.distinct(theirs)}
        both |= {_ordered(a, b) for a in self.distinct(ours) for b in others & self._marks.get(a, {}).keys()}
        withdrawn: dict[Pair, str | None] = {pair: None for pair in both if self.answers.get(pair) == "no"}
        return withdrawn | self.accepting([*ours, *theirs]) | {self.pair(ours[0], theirs[0]): "yes"}

    def linking(self, ours: Sequence[int], theirs: Sequence[int], word: str) -> dict[Pair, str | None]:
        """Return this mark for each pair that may be made of one of `ours` and one of `theirs`."""
        pairs = product(self.distinct(ours), self.distinct(theirs))
        return {_ordered(a, b): word for a, b in pairs if self._ledger.may_pair(a, b)}

    def parting(
        self, leaving: Sequence[int], staying: Sequence[int], gone: set[int]
    ) -> dict[Pair, str | None]:
        """Return the marks that part some rows from others. All that are `gone` leave with them.

        On each side, what was tied stays tied.
        """
        answers = self.linking(leaving, staying, "no")
        for row in gone & self._chains.keys():
            answers |= self.linking([row], [*{*self.marked([row], "yes")} - gone], "no")
            chain = self._chains[row]
            for side in (sorted(chain & gone), sorted(chain - gone)):
                answers |= self.linking(side[:1], side[1:], "yes")
        return answers


def _ordered(a: int, b: int) -> Pair:
    return min(a, b), max(a, b)
