"""Put rows into the lines of a review file, without touching a cell that the person may have written."""

from collections.abc import Collection, Sequence

from strclust.jobs.recognition.keys import VERSION_TAG, Cells, spell_key
from strclust.jobs.review.file import ReviewFile
from strclust.jobs.review.finder import SHOWN_CHARACTERS, Finder
from strclust.jobs.review.reading import Contents
from strclust.jobs.review.sheet import FIRST_COLUMNS, KEY_COLUMNS, SIDES, Line, header_of


def lay_out(file: ReviewFile, finders: Sequence[Finder], compared: Sequence[Collection[str]]) -> list[str]:
    """Add the columns that the file lacks, the `compared` ones first. Return those to fold away."""
    ends = [(finders[0], compared[0], "left"), (finders[-1], compared[-1], "right")]
    first, rest = list[str](), list[str]()
    for name in dict.fromkeys([*finders[0].names, *finders[-1].names]):
        headers = [header_of(side, name) for finder, _, side in ends if name in finder.names]
        is_shown = any(name in (*names, finder.id) or not names for finder, names, _ in ends)
        (first if is_shown else rest).extend(headers)
    for header in (*FIRST_COLUMNS, *first, *rest, *KEY_COLUMNS):
        file.sheet.add_column(header)
    return [*rest, *KEY_COLUMNS]


def show(line: Line, side: str, row: int, cells: Cells) -> None:
    """Tie one side of a line to a row, and show its cells unless the line has listed the row already."""
    if not line["probability"] or not any(line.shown(side).values()):
        for name, cell in cells.items():
            line[header_of(side, name)] = line[header_of(side, name)] or cell[:SHOWN_CHARACTERS]
    line[f"{side}_row"], line[f"{side}_key"] = str(row + 1), spell_key(cells)


def refresh(contents: Contents, finders: Sequence[Finder]) -> None:
    """Give our sheet's lines today's row numbers, and a key of today's format where they have none."""
    sheet = contents.file.sheet
    lefts = [(pair.line, pair.left) for pair in contents.pairs] + [(c.line, c.rows) for c in contents.choices]
    rights = [(pair.line, pair.right) for pair in contents.pairs]
    for side, finder, ends in zip(SIDES, (finders[0], finders[-1]), (lefts, rights), strict=True):
        # Another sheet, such as a backup, stays as it is, unless only a row's number names the row there.
        ours = [(line, rows) for line, rows in ends if line.sheet is sheet or not line[f"{side}_key"]]
        rows = {line: rows[-1 if side == "right" else 0] if rows else None for line, rows in ours}
        keyless = {line: row for line, row in rows.items() if not line[f"{side}_key"].startswith(VERSION_TAG)}
        cells = finder.cells(row for row in keyless.values() if row is not None)
        for line, row in rows.items():
            if row is not None and line in keyless:
                show(line, side, row, cells[row])
            elif line[f"{side}_key"]:
                line[f"{side}_row"] = "" if row is None else str(row + 1)
