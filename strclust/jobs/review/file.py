"""The review file: pairs side by side, with a person's answers. docs/review.md gives its format."""

import csv
import zipfile
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from strclust.errors import StrclustError
from strclust.folding import fold
from strclust.jobs.review.as_text import TextFile
from strclust.jobs.review.sheet import Line, Sheet
from strclust.tables import Source, atomic_write, load
from strclust.tables.atomic import AnyPath
from strclust.tables.source import DELIMITERS, Dialect, Reading, excerpt
lazy from strclust.jobs.review.as_workbook import WorkbookFile

TITLE = "Review"
_SPELLINGS = {
    "yes": "yes,y,true,1,same,si,s,sim,oui,ja,j,wahr,vrai,verdadero,verdadeiro",
    "no": "no,n,false,0,different,non,nein,nee,nao,falsch,faux,falso",
    "unsure": "unsure,not sure,maybe,skip",
}
ANSWERS = {word: answer for answer, words in _SPELLINGS.items() for word in words.split(",")}


@dataclass(eq=False)
class ReviewFile:
    """The `sheets` that list pairs, our own first. Lines and columns are only ever added."""

    path: AnyPath
    sheets: list[Sheet]
    stored: TextFile | WorkbookFile | None  # None for a workbook that is still to be made

    @classmethod
    def open(cls, path: AnyPath, like: Source) -> ReviewFile:
        """Read the file. One that does not exist yet is empty, and will be spelled `like` the input."""
        file = Path(path).expanduser()
        if (suffix := file.suffix.lower()) not in (".xlsx", ".csv", ".tsv"):
            raise StrclustError(f"The review file must end in .xlsx or .csv, which {path} does not.")
        if not file.exists() or (file.is_file() and not file.stat().st_size):
            if suffix == ".xlsx":
                return cls(path, [Sheet(TITLE, [])], None)
            return cls(path, [Sheet(None, [])], TextFile(_dialect(like, suffix), []))
        dialect = load(file, Reading.like(like, "same")).source.dialect  # which also refuses a damaged file
        try:
            data = file.read_bytes()
            stored = TextFile.read(data, dialect) if dialect else WorkbookFile(data)
            sheets = [sheet for title, grid in stored.grids().items() if (sheet := Sheet.find(title, grid))]
        except (OSError, UnicodeError, csv.Error, zipfile.BadZipFile) as error:
            raise StrclustError(f"Cannot read {path} ({error}). Save it again as .xlsx or CSV.") from None
        if not sheets:
            raise StrclustError(
                f'{path} is not a review file: it lacks the columns "same", "left_row" and "right_row". '
                "Name a new file, and one will be made."
            )
        sheets.sort(
            key=lambda sheet: (sheet.title != TITLE, -sum(bool(line["same"]) for line in sheet.lines()))
        )
        return cls(path, sheets, stored)

    @property
    def sheet(self) -> Sheet:
        """The sheet that is topped up."""
        return self.sheets[0]

    def lines(self) -> list[Line]:
        """Return the lines of our own sheet, then those of the others that hold a decision."""
        others = (line for sheet in self.sheets[1:] for line in sheet.lines())
        return [*self.sheet.lines(), *(line for line in others if line["same"].strip() or line["keep_value"])]

    def answer(self, line: Line) -> str | None:
        """Return what the person said of a pair: "yes", "no", "unsure", or nothing."""
        mark = line["same"].strip()
        if not mark or mark.endswith("?"):
            return "unsure" if mark else None
        if (word := mark if mark in ANSWERS else fold(mark.removesuffix(".0"))) not in ANSWERS:
            raise StrclustError(
                f'{self.where(line)} has "{excerpt(mark)}" in column "same". Write yes, no or unsure.'
            )
        return ANSWERS[word]

    def where(self, *lines: Line) -> str:
        """Name lines as a spreadsheet numbers them."""
        places = sorted({(self.sheets.index(line.sheet), line.row) for line in lines})
        numbers = [str(row + 1) + f' (sheet "{self.sheets[at].title}")' * (at > 0) for at, row in places]
        listed = f"Lines {', '.join(numbers[:-1])} and {numbers[-1]}" if numbers[1:] else f"Line {numbers[0]}"
        return f"{listed} of {self.path}"

    def save(self, folded: Collection[str] = ()) -> None:
        """Write the changes, if there are any. A new workbook hides the `folded` columns."""
        if edited := [sheet for sheet in self.sheets if sheet.edits]:
            data = (self.stored or WorkbookFile.start(self.sheet, folded)).edited(edited)
            with atomic_write(self.path) as file:
                file.write(data)


def _dialect(like: Source, suffix: str) -> Dialect:
    # Excel takes UTF-8 for what it is only after a BOM.
    dialect = like.dialect or Dialect(bom=bool(like.sheet))
    if suffix == ".tsv" or dialect.delimiter == "\t" or dialect.delimiter not in DELIMITERS:
        return replace(dialect, delimiter="\t" if suffix == ".tsv" else ",", sep_line=False)
    return dialect
