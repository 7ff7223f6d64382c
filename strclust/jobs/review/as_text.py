"""A review file as CSV. Every cell that we do not change is written back as it was."""

import csv
import io
import re
from dataclasses import dataclass, replace

from strclust.jobs.review.sheet import Sheet
from strclust.tables.source import MAX_CELL_BYTES, Dialect

_LIVE = r"[=+\-@\t\r']"  # what starts a formula, and the apostrophe that disarms it


@dataclass(frozen=True)
class TextFile:
    dialect: Dialect
    rows: list[list[str]]

    @classmethod
    def read(cls, data: bytes, dialect: Dialect) -> TextFile:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_BYTES))
        text = io.StringIO(data.decode(dialect.encoding).removeprefix("\ufeff"), newline="")
        if dialect.sep_line:
            text.readline()
        return cls(dialect, list(csv.reader(text, delimiter=dialect.delimiter)))

    def grids(self) -> dict[str | None, list[list[str]]]:
        return {
            None: [
                [re.sub(f"^'(?={_LIVE})", "", cell) if cell[:1] == "'" else cell for cell in row]
                for row in self.rows
            ]
        }

    def edited(self, sheets: list[Sheet]) -> bytes:
        (sheet,) = sheets
        rows = [list(row) for row in self.rows]
        rows += [[] for _ in range(len(rows), max(row for row, _ in sheet.edits) + 1)]
        for row in rows[sheet.top :]:
            row += [""] * (max(sheet.columns.values()) + 1 - len(row))
        for (at, column), text in sheet.edits.items():
            rows[at][column] = escape(text)
        try:
            return _spelled(rows, self.dialect)
        except UnicodeError:  # The list has letters that the file's encoding lacks.
            return _spelled(rows, replace(self.dialect, encoding="utf-8", bom=True))


def escape(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run.

    >>> escape("=1+1")
    "'=1+1"
    """
    return f"'{text}" if re.match(_LIVE, text) else text


def _spelled(rows: list[list[str]], dialect: Dialect) -> bytes:
    text = io.StringIO(newline="")
    text.write("\ufeff" * dialect.bom + f"sep={dialect.delimiter}{dialect.newline}" * dialect.sep_line)
    csv.writer(text, delimiter=dialect.delimiter, lineterminator=dialect.newline).writerows(rows)
    return text.getvalue().encode(dialect.encoding)
