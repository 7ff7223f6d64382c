"""One sheet of a review file, or a whole CSV: its cells as they are, and the few that we change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

SIDES = ("left", "right")
FIRST_COLUMNS = ("left_row", "right_row", "same", "probability")
KEY_COLUMNS = ("left_key", "right_key")
CHOICE_COLUMNS = ("keep_column", "keep_value")
OUR_COLUMNS = (*FIRST_COLUMNS, *KEY_COLUMNS, *CHOICE_COLUMNS, "key_columns")


@dataclass(eq=False)
class Sheet:
    """A grid of text, counted from 0, with a header in row `top` that names the `columns`."""

    title: str | None
    grid: Sequence[Sequence[str]]
    top: int = 0
    columns: dict[str, int] = field(default_factory=dict)
    edits: dict[tuple[int, int], str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        filled = [row for row, cells in enumerate(self.grid) if any(cells)]
        self._height = max([self.top, *filled]) + 1
        self._width = max(
            (at + 1 for row in filled for at, cell in enumerate(self.grid[row]) if cell), default=0
        )

    @classmethod
    def find(cls, title: str | None, grid: Sequence[Sequence[str]]) -> Sheet | None:
        """Return the sheet if one of its rows is the header of a list of pairs."""
        for top, cells in enumerate(grid):
            plain = [cell.strip().lower() for cell in cells]
            if "same" in plain and all(any(name.startswith(f"{side}_") for name in plain) for side in SIDES):
                names = [
                    low if low in OUR_COLUMNS else cell.strip()
                    for low, cell in zip(plain, cells, strict=True)
                ]
                return cls(title, grid, top, {name: names.index(name) for name in names if name})
        return None

    def lines(self) -> Iterator[Line]:
        return (Line(self, row) for row in range(self.top + 1, self._height))

    def add_line(self) -> Line:
        self._height += 1
        return Line(self, self._height - 1)

    def add_column(self, name: str) -> int:
        """Return the place of a column. A new one goes to the right of all that the sheet holds."""
        if name not in self.columns:
            self.columns[name], self.edits[self.top, self._width] = self._width, name
            self._width += 1
        return self.columns[name]


@dataclass(frozen=True)
class Line:
    """One row of a sheet, by the names of its columns."""

    sheet: Sheet
    row: int

    def __getitem__(self, name: str) -> str:
        sheet, column = self.sheet, self.sheet.columns.get(name)
        if column is None:
            return ""
        cells = sheet.grid[self.row] if self.row < len(sheet.grid) else ()
        return sheet.edits.get((self.row, column), cells[column] if column < len(cells) else "")

    def __setitem__(self, name: str, text: str) -> None:
        if self[name] != text:
            self.sheet.edits[self.row, self.sheet.add_column(name)] = text

    def shown(self, side: str) -> dict[str, str]:
        """Return the cells that the line shows of its left or its right row."""
        headers = [
            name
            for name in self.sheet.columns
            if name.lower().startswith(f"{side}_") and name not in OUR_COLUMNS
        ]
        bare = {header: header.removesuffix("_value") for header in headers}
        return {
            (name if name.lower() in OUR_COLUMNS else header)[len(side) + 1 :]: self[header]
            for header, name in bare.items()
        }


def header_of(side: str, name: str) -> str:
    """Return the header under which a column of the list is shown.

    >>> header_of("left", "zip"), header_of("left", "key")
    ('left_zip', 'left_key_value')
    """
    header = f"{side}_{name}"
    return f"{header}_value" if header.lower() in OUR_COLUMNS else header
