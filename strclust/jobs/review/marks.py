"""Obey a person's marks, and ask about the next doubtful pairs."""

from collections.abc import Collection, Iterable, Sequence
from itertools import batched

from strclust.engine.listing import Listing
from strclust.jobs.recognition.hints import Hints
from strclust.jobs.results.summary import warning
from strclust.jobs.review.file import ReviewFile
from strclust.jobs.review.finder import Finder
from strclust.jobs.review.questions import Doubt
from strclust.jobs.review.reading import Contents
from strclust.jobs.review.writing import lay_out, refresh, show
from strclust.tables.atomic import AnyPath
from strclust.tables.locking import locked
from strclust.tables.source import counted

OPEN_PAIRS = 100  # unanswered pairs that the file is topped up to: about a quarter of an hour's work
_DOUBTS_AT_ONCE = 1_000  # whose rows are fetched together; some repeat others


class Review:
    """A review file, tied to the rows of one list or of two.

    Attributes:
        marks: the answers, as pairs of rows.
        picks: the values chosen to survive, by row and column.
    """

    def __init__(self, path: AnyPath, listings: Sequence[Listing], hints: Hints) -> None:
        self._path, self._like = path, listings[0].layout.empty.source
        self._finders = [Finder(listing, hints) for listing in listings]
        self._obeyed = self._read()
        self.marks, self.picks = self._obeyed.marks(), self._obeyed.picks()

    def _read(self) -> Contents:
        return Contents.read(ReviewFile.open(self._path, self._like), self._finders)

    def ask(self, doubts: Iterable[Doubt], compared: Sequence[Collection[str]]) -> list[str]:
        """Top the file up with `doubts`, showing each list's `compared` columns first. Return a summary."""
        with locked(self._path):
            contents = self._read()  # It may have been saved meanwhile.
            folded = lay_out(contents.file, self._finders, compared)
            refresh(contents, self._finders)
            waiting = sum(bool(pair.left) and not pair.answer for pair in contents.pairs)
            added = self._top_up(contents, doubts, OPEN_PAIRS - waiting)
            contents.file.save(folded)
        obeyed, *cautions = self._account()
        lines = [f"Review: {obeyed + ', ' if obeyed else ''}added {counted(added, 'pair')} to {self._path}."]
        if waiting := waiting + added:
            lines.append(
                f'  Write yes or no in its column "same" ({waiting:,} open), save, and run this again.'
            )
        return lines + cautions

    def describe(self) -> list[str]:
        """Return a summary of a file that is only read."""
        obeyed, *cautions = self._account()
        return [f"Review: {obeyed} of {self._path}.", *cautions] if obeyed else []

    def _top_up(self, contents: Contents, doubts: Iterable[Doubt], room: int) -> int:
        left, right, added = self._finders[0], self._finders[-1], 0
        # A row is known here by its first copy, so that no pair is asked about through another copy.
        firsts = [
            {row: rows[0] for p in contents.pairs for rows in [(p.left, p.right)[side]] for row in rows}
            for side in (0, 1)
        ]
        if contents.one_table:
            firsts = [firsts[0] | firsts[1]] * 2
        asked: set[object] = {self._pair(pair.left[0], pair.right[0]) for pair in contents.pairs if pair.left}
        for batch in batched(doubts, _DOUBTS_AT_ONCE, strict=False) if room > 0 else ():
            lefts, rights = left.cells(a for a, _, _ in batch), right.cells(b for _, b, _ in batch)
            for a, b, probability in batch:
                ends = firsts[0].get(a, tuple(lefts[a].values())), firsts[1].get(b, tuple(rights[b].values()))
                if self._pair(*ends) in asked or (contents.one_table and ends[0] == ends[1]):
                    continue
                asked.add(self._pair(*ends))
                line = contents.file.sheet.add_line()
                show(line, "left", a, lefts[a])
                show(line, "right", b, rights[b])
                line["probability"] = f"{probability:.0%}"
                if (added := added + 1) == room:
                    return added
        return added

    def _pair(self, left: object, right: object) -> object:
        return frozenset((left, right)) if len(self._finders) == 1 else (left, right)

    def _account(self) -> list[str]:
        """Say what was obeyed, and then what was not."""
        contents, file = self._obeyed, self._obeyed.file
        marked = [pair for pair in contents.answered() if pair.answer != "unsure"]
        dormant = [pair.line for pair in marked if not pair.left]
        unplaced = [choice.line for choice in contents.choices if choice.value and not choice.rows]
        obeyed = (
            f"obeyed {counted(len(marked) - len(dormant), 'mark')}"
            if marked or unplaced or self.picks
            else ""
        )
        lines = [obeyed + f" and {counted(len(self.picks), 'chosen value')}" * bool(self.picks)]
        if elsewhere := [pair.line for pair in marked if pair.line.sheet is not file.sheet]:
            lines.append(
                f"  {counted(len(elsewhere), 'mark')} came from other sheets. "
                f"{file.where(elsewhere[0])} is the first."
            )
        lines += [
            warning(
                f"Kept {counted(len(kept), noun)} without effect: {gone} has left the list, or cannot be "
                f"told with certainty. {file.where(kept[0])} is the first."
            )
            for kept, noun, gone in (
                (dormant, "mark", "a row"),
                (unplaced, "chosen value", "its row or column"),
            )
            if kept
        ]
        return lines
