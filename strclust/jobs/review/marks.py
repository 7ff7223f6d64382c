"""Obey a person's marks, and ask about the next doubtful pairs."""

import json
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import polars as pl

from strclust.errors import StrclustError
from strclust.jobs.choices import content_names
from strclust.jobs.content import Hashes, Ints, row_hashes, spell
from strclust.jobs.review.file import FIRST_COLUMNS, LAST_COLUMNS, Line, ReviewFile, parse_key
from strclust.matching import Marks
from strclust.tables import Table
from strclust.tables.atomic import AnyPath
from strclust.tables.source import counted

OPEN_PAIRS = 100  # unanswered pairs that the file is topped up to: about a quarter of an hour's work
EVERY_COPY = 2_500  # up to this many pairs, a mark is repeated for each pair of its rows' copies
SHOWN_CHARACTERS = 1_000
SIDES = ("left", "right")

Found = tuple[list[int], list[int]]  # the rows that a line's two keys stand for


class Excerpt(NamedTuple):
    """Which `rows` of a list of `size` a table holds."""

    rows: Ints
    size: int

    def place(self, row: int) -> int:
        return int(np.searchsorted(self.rows, row))

    def number(self, place: int) -> str:
        return str(self.rows[place] + 1)


class Review:
    """A review file, tied to the rows of one table or of two, which may be `excerpts` of longer lists."""

    def __init__(self, path: AnyPath, *tables: Table, excerpts: Sequence[Excerpt] = ()) -> None:
        excerpts = excerpts or [Excerpt(np.arange(len(table)), len(table)) for table in tables]
        self._left, self._right = excerpts[0], excerpts[-1]
        self._tables, self._one_table = (tables[0], tables[-1]), len(tables) == 1
        self._file = ReviewFile.open(path, tables[0].source)
        self._hashes: dict[tuple[int, tuple[str, ...]], Hashes] = {}
        self._found = self._locate(self._file)
        answers = [self._file.answer(place) for place in range(len(self._found))]
        self._answers = {place: same for place, same in enumerate(answers) if same is not None}
        self._obeyed = sum(all(self._found[place]) for place in self._answers)

    def marks(self) -> Marks | None:
        """Return the answers as pairs of rows, unless they contradict each other."""
        marked = [
            (place, a, b, same)
            for place, same in self._answers.items()
            for a, b in _spread(*self._found[place])
            if a != b or not self._one_table
        ]
        if not marked:
            return None
        if clash := contradiction(marked, self._one_table):
            raise StrclustError(
                f"{self._file.where(*clash)} contradict each other: the yes marks join the rows that line "
                f"{clash[0] + 2} says differ. Change or clear one of these marks."
            )
        _, left, right, same = map(np.array, zip(*marked, strict=True))
        return Marks(left, right, same)

    def ask(self, doubts: Iterable[tuple[int, int, float]], compared: Sequence[Sequence[str]]) -> list[str]:
        """Top the file up with `doubts`, keyed by each side's `compared` columns. Return a summary."""
        file = ReviewFile.open(self._file.path, self._file.source)  # It may have been saved meanwhile.
        found = self._found if file.lines == self._file.lines else self._locate(file)
        key_columns = json.dumps(compared[: 1 if self._one_table else 2], ensure_ascii=False)
        described = [self._hash(side, compared[side]) for side in (0, 1)]
        whole = [self._hash(side) for side in (0, 1)]

        def keys(*rows: int) -> Line:
            spelled = ["-".join(spell(np.array([described[s][r], whole[s][r]]))) for s, r in enumerate(rows)]
            return dict(zip(LAST_COLUMNS, [*spelled, key_columns], strict=True))

        def identity(a: int, b: int) -> object:
            pair = described[0][a], described[1][b]
            return frozenset(pair) if self._one_table else pair

        asked, waiting = set(), 0
        for line, (left, right) in zip(file.lines, found, strict=True):
            if left and right:
                a, b = left[0], right[-1]
                line |= {"left_row": self._left.number(a), "right_row": self._right.number(b)}
                line |= {} if line.get("left_key") else self._cells(a, b) | keys(a, b)
                asked.add(identity(a, b))
                waiting += not line["same"].strip()
            elif line.get("left_key"):
                line |= {"left_row": "", "right_row": ""}
        before = len(file.lines)
        for a, b, probability in doubts:
            if waiting >= OPEN_PAIRS:
                break
            if identity(a, b) not in asked and not (self._one_table and whole[0][a] == whole[1][b]):
                asked.add(identity(a, b))
                shown = [self._left.number(a), self._right.number(b), "", f"{probability:.0%}"]
                first = dict(zip(FIRST_COLUMNS, shown, strict=True))
                file.lines.append(first | self._cells(a, b) | keys(a, b))
                waiting += 1
        file.save()
        return self._summary(len(file.lines) - before, waiting)

    def _summary(self, added: int, waiting: int) -> list[str]:
        obeyed = f"obeyed {counted(self._obeyed, 'mark')}, " if self._answers else ""
        lines = [f"Review: {obeyed}added {counted(added, 'pair')} to {self._file.path}."]
        if waiting:
            lines.append(
                f'  Write yes or no in its column "same" ({waiting:,} open), save, and run this again.'
            )
        if dormant := [place for place in self._answers if not all(self._found[place])]:
            lines.append(
                f"  Kept {counted(len(dormant), 'mark')} on rows that have changed or left the list, without "
                f"effect. {self._file.where(dormant[0])} is the first."
            )
        return lines

    def _cells(self, *rows: int) -> Line:
        """Return both rows' cells, like columns next to each other."""
        names = [content_names(side) for side in self._tables]
        cells = {}
        for name in dict.fromkeys(names[0] + names[1]):
            for at, side in enumerate(SIDES):
                if name in names[at]:
                    header = f"{side}_{name}"
                    header += "_value" * (header.lower() in FIRST_COLUMNS + LAST_COLUMNS)
                    cells[header] = self._tables[at].text[name][rows[at]][:SHOWN_CHARACTERS]
        return cells

    def _hash(self, side: int, names: Sequence[str] | None = None) -> Hashes:
        side = 0 if self._one_table else side
        key = side, tuple(content_names(self._tables[side]) if names is None else names)
        if key not in self._hashes:
            self._hashes[key] = row_hashes(self._tables[side].text, key[1])
        return self._hashes[key]

    def _locate(self, file: ReviewFile) -> list[Found]:
        """Return the rows that each line stands for."""
        found: list[Found] = [([], []) for _ in file.lines]
        groups: dict[str, list[tuple[int, list[tuple[int, int]]]]] = defaultdict(list)
        for place, line in enumerate(file.lines):
            left, right = (parse_key(line.get(f"{side}_key", "")) for side in SIDES)
            if left and right:
                groups[line.get("key_columns", "")].append((place, [left, right]))
            elif line["same"].strip():
                found[place] = self._by_number(file, place)
        for key_columns, lines in groups.items():
            # Rows that a line tells apart, though they agree in all that is compared.
            twins = {keys[0][0] for _, keys in lines if self._one_table and keys[0][0] == keys[1][0]}
            for side, names in enumerate(parse_columns(key_columns)):
                described = _rows_with(self._hash(side, names), [keys[side][0] for _, keys in lines])
                whole = _rows_with(self._hash(side), [keys[side][1] for _, keys in lines])
                for place, keys in lines:
                    alike, same = described[keys[side][0]], whole[keys[side][1]]
                    found[place][side].extend((same or alike) if keys[side][0] in twins else (alike or same))
        return found

    def _by_number(self, file: ReviewFile, place: int) -> Found:
        """Return the rows of a pair that the person added."""
        line, rows = file.lines[place], []
        for name, side in zip(SIDES, (self._left, self._right), strict=True):
            number = line.get(f"{name}_row", "").strip()
            if line.get(f"{name}_key") or not number.isdecimal() or not 1 <= int(number) <= side.size:
                raise StrclustError(
                    f"{file.where(place)} has a mark, but a damaged key or no row number from 1 to "
                    f"{side.size:,}. Fill in left_row and right_row, and clear left_key and right_key."
                )
            rows.append([side.place(int(number) - 1)])
        return rows[0], rows[1]


def parse_columns(text: str) -> list[list[str]]:
    """Return the columns of which a line's left and right keys are hashes."""
    try:
        sides = [[str(name) for name in names] for names in json.loads(text)]
        return [sides[0], sides[-1]]
    except ValueError, TypeError, IndexError:  # The hash of all the cells still finds the row.
        return [[], []]


def _rows_with(hashes: Hashes, wanted: Sequence[int]) -> dict[int, list[int]]:
    rows = defaultdict(list)
    for row in pl.Series(hashes).is_in(pl.Series(wanted, dtype=pl.UInt64).implode()).arg_true():
        rows[int(hashes[row])].append(row)
    rows.pop(0, None)
    return rows


def _spread(left: list[int], right: list[int]) -> Iterable[tuple[int, int]]:
    if len(left) * len(right) <= EVERY_COPY:
        return product(left, right)
    return [(a, right[0]) for a in left] + [(left[0], b) for b in right[1:]]


def contradiction(marked: Sequence[tuple[int, int, int, bool]], one_table: bool) -> list[int]:
    """Return the place of a no, then of the yeses that join its rows. A mark is (place, row, row, same).

    >>> contradiction([(0, 1, 2, True), (1, 1, 3, False), (2, 2, 3, True)], one_table=True)
    [1, 2, 0]
    """
    if not one_table:  # Links do not chain.
        yeses = {(a, b): place for place, a, b, same in marked if same}
        return next(
            ([place, yeses[a, b]] for place, a, b, same in marked if not same and (a, b) in yeses), []
        )
    joins = defaultdict(list)
    for place, a, b, same in marked:
        if same:
            joins[a].append((b, place))
            joins[b].append((a, place))

    def reach(start: int) -> dict[int, list[int]]:
        paths, pending = {start: list[int]()}, deque([start])
        while pending:
            row = pending.popleft()
            for other, place in joins.get(row, ()):
                if other not in paths:
                    paths[other] = [place, *paths[row]]
                    pending.append(other)
        return paths

    group: dict[int, int] = {}
    for row in joins:
        if row not in group:
            group |= dict.fromkeys(reach(row), row)
    for place, a, b, same in marked:
        if not same and group.get(a, a) == group.get(b, b):
            return [place, *reach(a)[b]]
    return []
