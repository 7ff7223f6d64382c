"""Time reading and writing each format, and what the workbook code of our own buys over libraries."""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import openpyxl
import xlsxwriter

from benchmarks.harness import Row, best_time, main, people, run_process, strclust_command
from strclust.tables import Table, load, write

ROWS = 200_000
SUFFIXES = (".csv", ".csv.gz", ".csv.zst", ".parquet", ".arrow", ".jsonl", ".xlsx")


def _formats(seed: int) -> Iterator[Row]:
    table = load(people(ROWS, seed) / "records.csv")
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch, f"list{suffix}") for suffix in SUFFIXES]
        for verb, work in (("Write", partial(write, table)), ("Read", load)):
            plain, *others = (best_time(partial(work, path)) for path in paths)
            for suffix, seconds in zip(SUFFIXES[1:], others, strict=True):
                yield Row(f"{verb} {ROWS:,} people as `{suffix}`", "CSV", seconds, plain, at_most=True)


def _write_cell_by_cell(table: Table, path: Path) -> None:
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet, text = book.add_worksheet(), book.add_format({"num_format": "@"})
        for row, cells in enumerate([table.names, *table.text.iter_rows()]):
            for column, cell in enumerate(cells):
                if cell:
                    sheet.write_string(row, column, cell, text)


def _read_cell_by_cell(path: Path) -> object:
    sheet = openpyxl.load_workbook(path, read_only=True).active
    return [[(cell.value, cell.number_format) for cell in row] for row in sheet.iter_rows()]


def _workbooks(seed: int) -> Iterator[Row]:
    """Each piece of ours must save a tenth of the job that the library alone would make."""
    table, once = load(people(ROWS, seed) / "records.csv"), partial(best_time, repeats=1, warm=False)
    with tempfile.TemporaryDirectory() as scratch:
        book, out = Path(scratch, "list.xlsx"), Path(scratch, "out.xlsx")
        writing = once(partial(_write_cell_by_cell, table, out)) - once(partial(write, table, book))
        reading = once(partial(_read_cell_by_cell, book)) - once(partial(load, book))
        job = run_process(strclust_command("dedupe", book, "-o", out)).seconds
    work = f"`dedupe`, {ROWS:,} people, workbook to workbook"
    yield Row(work, "with XlsxWriter's rows", job, job + writing, 1 / 0.9)
    yield Row(work, "with openpyxl's formats", job, job + reading, 1 / 0.9)


if __name__ == "__main__":
    sys.exit(main(__doc__, {"formats": _formats, "workbooks": _workbooks}))
