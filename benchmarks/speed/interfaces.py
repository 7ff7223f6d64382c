"""`dedupe` and `link` through every option, file format and kind of table, and on ten times the rows."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd
import polars as pl

import strclust
from benchmarks.speed.dedupe import halves
from benchmarks.speed.harness import Row, best_time, people, run_process, script, strclust_command
from benchmarks.speed.skewed_lists import ROWS, SKEWS, skewed
from strclust.tables import load, write

SMALL, LARGE, SHEET_ROWS = 100_000, 1_000_000, 50_000
MOST_GROWTH, MOST_COST = 12, 3
RULES = {
    "--columns": ["--columns", "first_name,last_name,street_address"],
    "--ignore": ["--ignore", "email"],
    "--kind": ["--kind", "city=text"],
    "--threshold": ["--threshold", "0.02"],
    "--within": ["--within", "city"],
    "--distinct": ["--distinct", "birth_date"],
    "--report": ["--report", "{}/report.html"],
    "--review": ["--review", "{}/review.csv"],
}
OF_DEDUPE = RULES | {
    "--households": ["--households"],
    "--merge --prefer": ["--merge", "--prefer", "birth_date"],
    "--previous --id": ["--previous", "{}/plain.csv", "--id", "email", "--changes", "{}/changes.csv"],
}
OF_LINK = RULES | {
    "--how": ["--how", "many-to-many"],
    "--unmatched": ["--unmatched-left", "{}/left.csv", "--unmatched-right", "{}/right.csv"],
}
TABLES: dict[str, Callable[[Path], object]] = {
    "pandas": pd.read_csv,
    "pandas objects": partial(pd.read_csv, dtype=object),
    "polars": partial(pl.read_csv, infer_schema=False),
    "Arrow": lambda path: pl.read_csv(path, infer_schema=False).to_arrow(),
    "a dict of lists": lambda path: pl.read_csv(path, infer_schema=False).to_dict(as_series=False),
    "a list of dicts": lambda path: pl.read_csv(path, infer_schema=False).to_dicts(),
}
SPELLINGS: dict[str, Callable[[pl.DataFrame], bytes]] = {
    "UTF-16": lambda frame: frame.write_csv(separator="\t").encode("utf-16"),
    "Windows-1252": lambda frame: (
        frame.write_csv(line_terminator="\r\n").replace("ee", "ée").encode("cp1252")
    ),
    "quoted cells": lambda frame: frame.write_csv(quote_style="always").encode(),
    "padded quotes": lambda frame: frame.write_csv(quote_style="always").replace('","', '", "').encode(),
    "lone CRs": lambda frame: frame.write_csv(line_terminator="\r").encode(),
}


def _worst(work: str, peer: str, times: dict[str, tuple[float, float]], most: float) -> Row:
    name = max(times, key=lambda name: times[name][0] / times[name][1])
    return Row(f"{work}, the worst of {len(times)}", peer, *times[name], most, True, note=name)


def _with_options(job: list[object], options: dict[str, list[str]]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        times = {"no option": run_process(strclust_command(*job, "-o", f"{scratch}/plain.csv"), 2).seconds}
        for name, words in options.items():
            given = [word.format(scratch) for word in words]
            times[name] = run_process(strclust_command(*job, "-o", f"{scratch}/out.csv", *given)).seconds
    return times


def _options(command: str, seed: int) -> Iterator[Row]:
    def timed(rows: int) -> dict[str, float]:
        if command == "dedupe":
            return _with_options([command, people(rows, seed) / "records.csv"], OF_DEDUPE)
        folder = halves(rows, seed)
        return _with_options([command, folder / "left.csv", folder / "right.csv"], OF_LINK)

    _, small, large = map(timed, (2_000, SMALL, LARGE))  # The first compiles.
    work = f"`{command}`, 1M people, with each option"
    yield _worst(work, f"{SMALL:,} people", {name: (large[name], small[name]) for name in large}, MOST_GROWTH)
    plain = large.pop("no option")
    yield _worst(work, "no option", {name: (seconds, plain) for name, seconds in large.items()}, MOST_COST)


def _lopsided(seed: int) -> Iterator[Row]:
    options = {name: OF_DEDUPE[name] for name in ("--households", "--merge --prefer", "--review", "--report")}

    def a_byte(folder: Path) -> dict[str, float]:
        records = folder / "records.csv"
        times = _with_options(["dedupe", records], options)
        with tempfile.TemporaryDirectory() as scratch:
            table, sides = pl.read_csv(records, infer_schema=False), [f"{scratch}/{n}.csv" for n in "ab"]
            table[::2].write_csv(sides[0])
            table[1::2].write_csv(sides[1])
            times["`link`"] = _with_options(["link", *sides], {})["no option"]
        scale = (people(ROWS, seed) / "records.csv").stat().st_size / records.stat().st_size
        return {name: seconds * scale for name, seconds in times.items()}

    usual = a_byte(people(ROWS, seed))
    times = {
        f"{name}, {SKEWS[skew][0]}": (seconds, usual[name])
        for skew in SKEWS
        if skew != "prose"  # It has no address or date.
        for name, seconds in a_byte(skewed(skew, seed)).items()
    }
    yield _worst(
        "Options and `link` on lopsided lists, scaled to the same bytes", "the usual list", times, MOST_COST
    )


def _tables(seed: int) -> Iterator[Row]:
    def timed(rows: int) -> dict[str, float]:
        path = people(rows, seed) / "records.csv"
        tables = ((name, read(path)) for name, read in {"a path": Path, **TABLES}.items())
        return {name: best_time(partial(_deduped, table), 1, warm=rows == SMALL) for name, table in tables}

    small, large = timed(SMALL), timed(LARGE)
    work = "`dedupe(table).table`, 1M people, each kind of table"
    yield _worst(work, f"{SMALL:,} people", {name: (large[name], small[name]) for name in large}, MOST_GROWTH)
    yield _worst(work, "a path", {name: (large[name], large["a path"]) for name in TABLES}, MOST_COST)


def _deduped(table: object) -> object:
    return strclust.dedupe(table).table


def _files(seed: int) -> Iterator[Row]:
    records = people(LARGE, seed) / "records.csv"
    frame = pl.read_csv(records, infer_schema=False)
    with tempfile.TemporaryDirectory() as scratch:
        paths = {"Parquet": Path(scratch, "in.parquet"), "gzip": Path(scratch, "in.csv.gz")}
        for path in paths.values():
            write(load(frame), path)
        for at, (name, spell) in enumerate(SPELLINGS.items()):
            paths[name] = Path(scratch, f"in{at}.csv")
            paths[name].write_bytes(spell(frame))
        plain = _whole_run(records, scratch)
        times = {name: (_whole_run(path, scratch), plain) for name, path in paths.items()}
    yield _worst("`dedupe`, 1M people, each kind of file but a workbook", "plain CSV", times, MOST_COST)


def _whole_run(path: Path, scratch: str, repeats: int = 1) -> float:
    out = Path(scratch, "out" + "".join(path.suffixes))
    return run_process(strclust_command("dedupe", path, "-o", out), repeats).seconds


def _workbooks(seed: int) -> Iterator[Row]:
    records = people(SHEET_ROWS, seed) / "records.csv"
    frame = pl.read_csv(records, infer_schema=False).with_columns(
        pl.col("birth_date").str.to_date("%Y-%m-%d", strict=False), pl.col("postcode").cast(int, strict=False)
    )
    with tempfile.TemporaryDirectory() as scratch:
        book, out = Path(scratch, "in.xlsx"), Path(scratch, "out.xlsx")
        theirs = best_time(lambda: frame.write_excel(book, column_formats={"postcode": "00000"}), 1, False)
        table, rows = load(book), f"{SHEET_ROWS:,} rows"
        yield Row(f"Write a workbook of {rows}", "polars", best_time(lambda: write(table, out)), theirs)
        ours = best_time(lambda: load(book), 2, False)
        for peer, note in (("openpyxl", ""), ("calamine", "the peer drops the formats")):
            theirs = float(run_process(script("peers/workbooks.py", peer, book)).stdout)
            yield Row(f"Read a workbook of {rows}", peer, ours, theirs, note=note)
        times = _whole_run(book, scratch, 2), _whole_run(records, scratch, 2)
    yield Row(f"`dedupe`, {rows}, workbook to workbook", "plain CSV", *times, MOST_COST, True)


PARTS = {
    "dedupe": partial(_options, "dedupe"),
    "link": partial(_options, "link"),
    "lopsided": _lopsided,
    "tables": _tables,
    "files": _files,
    "workbooks": _workbooks,
}


def rows(seed: int) -> Iterator[Row]:
    for part in PARTS.values():
        yield from part(seed)
