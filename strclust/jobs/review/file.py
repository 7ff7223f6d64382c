"""The review file: pairs side by side, with a person's answers. docs/review.md gives its format."""

import re
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from strclust.errors import StrclustError
from strclust.folding import fold
from strclust.tables import Source, Table, load, write
from strclust.tables.atomic import AnyPath
from strclust.tables.source import Reading, excerpt

Line = dict[str, str]

_SPELLINGS = {
    True: "yes,y,true,1,same,si,s,sim,oui,ja,j,wahr,vrai,verdadero,verdadeiro",
    False: "no,n,false,0,different,non,nein,nee,nao,falsch,faux,falso",
    None: "unsure,not sure,maybe,skip",
}
ANSWERS = {word: same for same, words in _SPELLINGS.items() for word in words.split(",")}
FIRST_COLUMNS = ("left_row", "right_row", "same", "probability")
LAST_COLUMNS = ("left_key", "right_key", "key_columns")
_LIVE = r"[=+\-@\t\r']"  # what starts a formula, and the apostrophe that disarms it


@dataclass
class ReviewFile:
    """The lines of a review file, as text by column. Lines and columns are only ever added."""

    path: AnyPath
    source: Source
    names: list[str]
    lines: list[Line]

    @classmethod
    def open(cls, path: AnyPath, like: Source) -> ReviewFile:
        """Read the file. One that does not exist yet is empty, and will be spelled `like` the input."""
        file = Path(path).expanduser()
        if file.suffix.lower() not in (".xlsx", ".csv", ".tsv"):
            raise StrclustError(f"The review file must end in .xlsx or .csv, which {path} does not.")
        if not file.exists() or (file.is_file() and not file.stat().st_size):
            return cls(path, like, [], [])
        table = load(file, Reading.like(like, "same"))
        ours = {*FIRST_COLUMNS, *LAST_COLUMNS}
        names = [name.lower() if name.lower() in ours else name for name in table.names]
        if not (
            {"same", "left_key", "right_key"} <= {*names} or {"same", "left_row", "right_row"} <= {*names}
        ):
            raise StrclustError(
                f'{path} is not a review file: it lacks the columns "same", "left_key" and "right_key". '
                "Name a new file, and one will be made."
            )
        text = table.text if table.source.sheet else table.text.select(unescape(pl.all()))
        return cls(
            path, table.source, names, [dict(zip(names, row, strict=True)) for row in text.iter_rows()]
        )

    def answer(self, place: int) -> bool | None:
        """Return what the person said of a pair: yes, no, or neither."""
        mark = self.lines[place]["same"].strip()
        if not mark or mark.endswith("?"):
            return None
        if (word := fold(mark.removesuffix(".0"))) not in ANSWERS:
            raise StrclustError(
                f'{self.where(place)} has "{excerpt(mark)}" in column "same". Write yes, no or unsure.'
            )
        return ANSWERS[word]

    def where(self, *places: int) -> str:
        """Name lines as a spreadsheet numbers them."""
        numbers = [str(place + 2) for place in sorted(set(places))]
        listed = f"Lines {', '.join(numbers[:-1])} and {numbers[-1]}" if numbers[1:] else f"Line {numbers[0]}"
        return f"{listed} of {self.path}"

    def save(self) -> None:
        new = [name for line in self.lines for name in line]
        names = list(dict.fromkeys([*self.names, *new, *FIRST_COLUMNS, *LAST_COLUMNS]))
        cells = {name: [line.get(name, "") for line in self.lines] for name in names}
        if Path(self.path).suffix.lower() == ".xlsx":
            from strclust.jobs.review.sheet import update_sheet

            update_sheet(self.path, self.source.sheet if self.names else None, cells, len(self.names))
        else:
            frame = pl.DataFrame(cells, schema=dict.fromkeys(names, pl.String)).select(escape(pl.all()))
            write(Table.of(frame, self.source), self.path)


def escape(cells: pl.Expr) -> pl.Expr:
    """Put an apostrophe before text that a spreadsheet would run.

    >>> pl.select(escape(pl.lit("=1+1"))).item()
    "'=1+1"
    """
    return cells.str.replace(f"^({_LIVE})", "'${1}")


def unescape(cells: pl.Expr) -> pl.Expr:
    """Undo `escape`."""
    return cells.str.replace(f"^'({_LIVE})", "${1}")


def parse_key(key: str) -> tuple[int, int] | None:
    """Return the hashes of a row's compared cells and of all its cells."""
    found = re.fullmatch("k([0-9a-f]{16})-k([0-9a-f]{16})", key.strip().lower())
    return (int(found[1], 16), int(found[2], 16)) if found else None
