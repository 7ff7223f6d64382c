"""What the user says about a file, and what reading it found out."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

from strclust.errors import StrclustError

MAX_CELL_BYTES = 1_000_000
MAX_COLUMNS = 5_000
DELIMITERS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar"}
NO_DELIMITER = "\0"  # text files hold no NUL, so this splits nothing
READING_OPTIONS = ("encoding", "delimiter", "no_header", "header_line", "sheet")


class PlaceError(StrclustError):
    """A fault at a numbered "Line" or "Row", which whoever read only a part of the file can count on."""

    def __init__(self, unit: str, number: int, rest: str) -> None:
        super().__init__(unit, number, rest)

    def __str__(self) -> str:
        return "{} {} {}".format(*self.args)

    def after(self, skipped: int) -> PlaceError:
        unit, number, rest = self.args
        return PlaceError(unit, number + skipped, rest)


@dataclass(frozen=True)
class Reading:
    """How to read a file. What is left unsaid is worked out from the file."""

    encoding: str | None = None
    delimiter: str | None = None
    no_header: bool = False
    header_line: int | None = None
    sheet: str | int | None = None
    likely: Dialect | None = None  # of a related file: what to assume where this one cannot be told
    likely_header: str | None = None  # picks out the sheet of a workbook

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> Reading:
        """Return the reading that a function's leftover keywords ask for."""
        for name in keywords:
            if name not in READING_OPTIONS:
                raise StrclustError(f'There is no option "{name}". help() lists those that there are.')
        return cls(**keywords)

    @classmethod
    def like(cls, source: Source, header: str) -> Reading:
        """Return how to read a file that we wrote for `source`, with a column `header`."""
        return cls(likely=source.dialect, likely_header=header)

    def __post_init__(self) -> None:
        kinds = {"encoding": str, "delimiter": str, "header_line": Integral, "sheet": str | Integral}
        for option, kind in kinds.items():
            if not isinstance(value := getattr(self, option), kind | None):
                wanted = "a line number" if option == "header_line" else "text"
                raise StrclustError(f"{option} takes {wanted}, not {value!r}.")
        if self.header_line is not None and (self.no_header or self.header_line < 1):
            raise StrclustError("--header-line takes a line number from 1, and cannot go with --no-header.")

    @property
    def separator(self) -> str | None:
        """The delimiter as one character."""
        spelled = {name: mark for mark, name in DELIMITERS.items()} | {"\\t": "\t", "none": NO_DELIMITER}
        mark = self.delimiter and spelled.get(self.delimiter.lower(), self.delimiter)
        if mark is not None and (len(mark.encode()) != 1 or mark in '"\r\n'):
            raise StrclustError(
                f'"{self.delimiter}" cannot be a delimiter. Give one ASCII character, or comma, semicolon, '
                "tab, bar or none."
            )
        return mark


@dataclass(frozen=True)
class Dialect:
    """How a text file is spelled, so that the result can be spelled the same way."""

    encoding: str = "utf-8"
    bom: bool = False
    delimiter: str = ","
    newline: str = "\n"
    sep_line: bool = False

    def __str__(self) -> str:
        encoding = self.encoding.upper().replace("CP125", "Windows-125")
        delimiter = DELIMITERS.get(self.delimiter, f'"{self.delimiter}"')
        layout = "one value a line" if self.delimiter == NO_DELIMITER else f"{delimiter}-separated"
        return f"{encoding}{' with a BOM' if self.bom else ''}, {layout}"


@dataclass(frozen=True, eq=False)
class Source:
    """Where a table came from. `notes` tell of lines left out and of guesses made."""

    name: str = "the table"
    dialect: Dialect | None = None
    sheet: str | None = None
    has_header: bool = True
    notes: tuple[str, ...] = ()
    native: Any = None  # the user's own frame or list, to give a result of the same type
    parts: tuple[Source, ...] = ()  # the files, where there are several
    path: str | None = None  # in full, since the working folder may change; "-" for standard input
    left_out: Counter[str] = field(default_factory=Counter)  # such as {"empty row": 2}
    lacks: tuple[str, ...] = ()  # for one of several files: the columns that only others have

    @property
    def paths(self) -> list[str]:
        """The files that were read."""
        return [source.path for source in self.parts or [self] if source.path]

    @property
    def remarks(self) -> tuple[str, ...]:
        """The notes, and the counts of what was left out."""
        counts = sorted((+self.left_out).items())
        return (*self.notes, *(f"Left out {counted(count, what)}." for what, count in counts))

    def describe(self) -> str:
        """Return the name with how it was read, such as `list.csv (UTF-8, comma-separated)`."""
        if self.parts:
            return ", ".join(part.describe() for part in self.parts)
        how = f'sheet "{self.sheet}"' if self.sheet else self.dialect
        return f"{self.name} ({how})" if how else self.name


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Return a number with its noun.

    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def excerpt(text: str, length: int = 60) -> str:
    """Return the user's text on one short line that is safe to print on a terminal."""
    shown = "".join(c if c.isprintable() else " " for c in text[: length + 1])
    return shown if len(shown) <= length else shown[: length - 3] + "..."
