"""Tell the header from the titles above it and the records below it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from strclust.errors import StrclustError
from strclust.folding import fold
from strclust.tables.source import Reading, counted, excerpt

MAX_TITLE_LINES = 25
SAMPLE_ROWS = 100  # enough to see what each column holds
SAMPLE_COLUMNS = 60
_SURE_SIGNS = 3  # of a header, from which the user is not asked to check it
_FEWEST_NUMBERED = 3  # cells that count up along a line; two may be chance
_LETTERS = re.compile(r"[^\W\d_]{2}")


class TopLine(NamedTuple):
    """A row near the top of a file, and the line on which it starts, from 1."""

    number: int
    cells: Sequence[str]

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)

    def __str__(self) -> str:
        return f'line {self.number} ("{excerpt(", ".join(c.strip() for c in self.cells if c.strip()))}")'


@dataclass(frozen=True)
class Top:
    """The line on which the table starts, whether that is a header, and what to tell the user."""

    line: TopLine
    is_header: bool
    notes: tuple[str, ...] = ()


class _Signs(NamedTuple):
    header: int
    record: int


def find_top(lines: Sequence[TopLine], reading: Reading, name: str) -> Top:
    """Find where the table starts among the first `lines` of a file."""
    lines = [line for line in lines if line.filled]
    if not lines:
        raise StrclustError(f"{name} is empty: it has no header and no rows.")
    if reading.no_header:
        return Top(lines[0], is_header=False)
    if reading.header_line:
        numbers = [line.number for line in lines]
        if reading.header_line not in numbers:
            raise StrclustError(
                f"No row of {name} starts on line {reading.header_line}. Check --header-line."
            )
        place = numbers.index(reading.header_line)
        return Top(lines[place], True, _titles(lines[:place]))

    lines = lines[:SAMPLE_ROWS]
    if _is_plain_header(lines):
        return Top(lines[0], is_header=True)
    under = [
        b
        for a, b, c in zip(lines, lines[1:], lines[2:], strict=False)
        if a.filled > 1 and is_underline(b.cells, c.cells)
    ]
    lines = [line for line in lines if line not in under]
    shapes = [[_shape(cell) for cell in line.cells[:SAMPLE_COLUMNS]] for line in lines]
    signs = [_signs(lines, shapes)]
    is_full = lines[0].filled == max(line.filled for line in lines) and not lines[0].cells[0].startswith("#")
    # A full line that is like a header is no title, though it may group the headers on the next.
    last = 1 if is_full and signs[0].header else MAX_TITLE_LINES
    signs += (_signs(lines[place:], shapes[place:]) for place in range(1, min(len(lines), last + 1)))
    place = _below_titles(lines, signs)
    line, sign, notes = lines[place], signs[place], _titles(lines[:place])
    if sign.record > sign.header:
        note = f"Found no header: {line} looks like a record. If it is the header, pass --header-line."
        return Top(line, False, (note,))
    if sign.record or (sign.header < _SURE_SIGNS and _named(line) < min(2, line.filled)):
        notes += (f"Took {line} for the header. If it is a record, pass --no-header.",)
    return Top(line, True, notes)


def _is_plain_header(lines: Sequence[TopLine]) -> bool:
    """Say whether the first line is as full as any, and is mostly of the words that name columns."""
    first = lines[0]
    if not 2 * _named(first) > first.filled > 1 or first.filled < max(line.filled for line in lines):
        return False
    if len(lines) > 1 and _named(lines[1]) > _named(first):  # It groups the headers below it.
        return False
    return not any(_shape(cell) in ("number", "code", "mail") for cell in first.cells)


def _named(line: TopLine) -> int:
    return sum(map(is_header_word, line.cells))


def is_underline(cells: Sequence[str], below: Sequence[str]) -> bool:
    """Say whether a line under the header only rules it off, or numbers its columns as official forms do.

    >>> is_underline(["----", "--"], ["Ann", "7"]), is_underline(["1", "2", "3"], ["Ann", "7", "Ely"])
    (True, True)
    """
    marks = "".join("".join(cells).split())
    return len(cells) > 1 and bool(marks) and (not marks.strip("-–—=_:+") or _counts_columns(cells, below))


def _counts_columns(cells: Sequence[str], below: Sequence[str]) -> bool:
    """Say whether a line is 1, 2, 3 and so on, above a record that is not all numbers."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    counts = len(filled) >= _FEWEST_NUMBERED and filled == [str(at + 1) for at in range(len(filled))]
    return counts and any(map(_LETTERS.search, below))


def _is_numbered(cells: Sequence[str]) -> bool:
    """Say whether most cells are words with a number, and these count up.

    >>> _is_numbered(["1. 姓名", "2. 电话", "3. 邮编"]), _is_numbered(["5 Elm St", "Unit 7", "02134"])
    (True, False)
    """
    found = (re.search(r"\d{1,4}(?:\.\d\d?)*", cell) for cell in cells if any(map(str.isalpha, cell)))
    numbers = [tuple(map(int, number[0].split("."))) for number in found if number]
    steps = [b > a and b[0] - a[0] <= 1 for a, b in pairwise(numbers)]
    enough = max(min(_FEWEST_NUMBERED, len(cells)), 2, len(cells) / 2)
    return len(numbers) >= enough and 4 * sum(steps) >= 3 * len(steps)


def _below_titles(lines: Sequence[TopLine], signs: Sequence[_Signs]) -> int:
    """Return the place of the line most like a header, if all above it can be titles, and else 0."""
    best = max(range(len(signs)), key=lambda at: (not signs[at].record, signs[at].header, lines[at].filled))
    header, above = lines[best], lines[:best]
    if signs[best].record or any(sign.record > 1 for sign in signs[:best]):
        return 0
    if not signs[best].header:  # With nothing but the layout to go by, "Lee, Ann" is one value.
        prose = any(cell.startswith(" ") for cell in header.cells[1:])
        return best if not prose and all(line.filled == 1 for line in above) else 0
    set_apart = best > 0 and header.number > above[-1].number + 1
    slight = all(line.filled < header.filled or line.cells[0].startswith("#") for line in above)
    groups = best == 1 and _named(header) > max(_named(above[0]), header.filled / 2, 1)
    return best if slight or groups or (set_apart and not signs[0].header) else 0


def _signs(lines: Sequence[TopLine], shapes: Sequence[Sequence[str]]) -> _Signs:
    """Count the first line's cells that are like a column's name, and those like the cells below them."""
    cells = [cell.strip() for cell in lines[0].cells[:SAMPLE_COLUMNS]]
    if len(cells) > 1 and cells == [str(number) for number in range(len(cells))]:
        return _Signs(len(cells), 0)
    below_it = [line.cells[:SAMPLE_COLUMNS] for line in lines[1:4]]
    if below_it and _is_numbered(cells) and not any(map(_is_numbered, below_it)):
        return _Signs(2 * len(cells), 0)
    if below_it and _counts_columns(cells, below_it[0]):
        return _Signs(len(cells), 0)
    header = record = 0
    for at, (cell, shape) in enumerate(zip(cells, shapes[0], strict=True)):
        below = Counter(row[at] for row in shapes[1:] if at < len(row) and row[at])
        again = [line for line in lines[1:] if line.cells[at : at + 1] == lines[0].cells[at : at + 1]]
        if shape != "words":
            record += bool(shape) and 3 * below[shape] > below.total()
            header += shape == "code" and below.total() > 2 and not below["code"] + below["words"]
        elif is_header_word(cell) and all(line.cells == lines[0].cells for line in again):
            header += 2  # "Home" may be a value, but then it recurs in lines that are not the header again.
        elif again:
            record += 1
        else:
            values = {line.cells[at] for line in lines[1:] if at < len(line.cells)}
            header += 4 * below["words"] < below.total() or 10 * len(values) < below.total()
    return _Signs(header, record)


def _shape(cell: str) -> str:
    cell = cell.strip()[:100]
    if re.fullmatch(r"(19|20)\d\d", cell):
        return "year"
    if re.search(r"\w@\w", cell):
        return "mail"
    if re.search(r"^[-+(]?\d+(?!\d|st|nd|rd|th)|\d{3}", cell):
        return "code" if _LETTERS.search(cell) else "number"
    return "words" if cell else ""


def is_header_word(cell: str) -> bool:
    """Say whether a cell is made of the words that columns are named with.

    >>> is_header_word("FirstName"), is_header_word("Address 2"), is_header_word("First National Bank")
    (True, True, False)
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\D)\d{1,2}$", " ", cell[:80])
    words = fold(spaced).split()
    return bool(words) and _header_words().issuperset(words)


@cache
def _header_words() -> frozenset[str]:
    text = Path(__file__).with_name("header_words.txt").read_text(encoding="utf-8")
    return frozenset(fold(re.sub(r"(?m)^[#\[].*", "", text)).split())


def _titles(lines: Sequence[TopLine]) -> tuple[str, ...]:
    if not lines:
        return ()
    listed = ", ".join(map(str, lines))
    return (f"Left out {counted(len(lines), 'title line')} above the header: {listed}.",)
