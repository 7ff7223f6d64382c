"""Time `dedupe` and `link` as whole processes, from CSV to CSV, in turns with Splink or with each other."""

import os
import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import polars as pl

from benchmarks.harness import (
    BENCHMARKS,
    Row,
    Run,
    kept,
    main,
    organisations,
    people,
    run_in_turn,
    run_process,
    script,
    strclust_command,
)
from benchmarks.labelled import PairCounts

MILLION = 1_000_000
IDLE_COLUMNS, SKEWED_ROWS, NEAR_COPIES = 30, 200_000, 50_000
WORDED = ["first_name", "last_name", "street_address", "city"]
CYRILLIC = dict(zip(ascii_lowercase, "абцдефгхийклмнопярстувшжыз", strict=True))

DATA = BENCHMARKS.parent / "data"
FIRST_USES = (
    "link customers.csv customers.csv",
    "dedupe customers.csv --merge",
    "explain customers.csv 1 2",
    "compare smith smyth",
    "phonetic names.csv --column name",
    "matrix names.csv --column name",
    "cluster names.csv --column name",
    "cluster names.csv --column name --method kmeans",
    "cluster names.csv --column name --method kmedoids",
    "zone districts.csv -k 6 --x longitude --y latitude",
)

# Takes a list, with each row's true `entity` in a last column, and returns the like.
type Change = Callable[[pl.DataFrame, random.Random], pl.DataFrame]


def halves(rows: int, seed: int) -> Path:
    """Return a folder with a list of people cut in two, and the true links between the halves."""

    def make(folder: Path) -> None:
        whole, cut, sides = people(rows, seed), rows // 2, []
        records = pl.read_csv(whole / "records.csv", infer_schema=False)
        entities = pl.read_csv(whole / "truth.csv", columns=["entity"])
        for side, part in (("left", slice(cut)), ("right", slice(cut, None))):
            records[part].write_csv(folder / f"{side}.csv")
            sides.append(entities[part].with_row_index(f"{side}_row", offset=1))
        sides[0].join(sides[1], on="entity").drop("entity").write_csv(folder / "truth.csv")

    return kept(f"people_halves{rows}", seed, make)


def f1(result: Path, folder: Path) -> float:
    """Return the pairwise F1 of clusters or links against the folder's truth."""
    truth = pl.read_csv(folder / "truth.csv")
    if "entity" in truth.columns:
        labels = pl.read_csv(result, columns=["cluster_id"]).to_series()
        return PairCounts.of(labels.to_numpy(), truth["entity"].to_numpy()).f1
    links = pl.read_csv(result, columns=truth.columns)
    return PairCounts(len(links.join(truth, on=truth.columns)), len(links), len(truth)).f1


def _our_command(folder: Path, out: Path) -> list[object]:
    if (folder / "records.csv").exists():
        return strclust_command("dedupe", folder / "records.csv", "-o", out)
    return strclust_command("link", folder / "left.csv", folder / "right.csv", "-o", out)


def _on_a_third(table: pl.DataFrame, _: random.Random, **cells: str) -> pl.DataFrame:
    chosen = pl.when(pl.col("entity") % 3 == 0)
    return table.with_columns(
        chosen.then(pl.lit(cell)).otherwise(name).alias(name) for name, cell in cells.items()
    )


def _near_copies(table: pl.DataFrame, rng: random.Random) -> pl.DataFrame:
    original = table.drop_nulls().row(0, named=True)

    def copy() -> dict[str, object]:
        row = dict(original)
        for name in rng.sample([*WORDED, "email"], 2):
            at = rng.randrange(len(row[name]))
            row[name] = row[name][:at] + rng.choice(ascii_lowercase) + row[name][at + 1 :]
        return row

    copies = pl.DataFrame([copy() for _ in range(NEAR_COPIES)], schema=table.schema)
    return pl.concat([table[NEAR_COPIES:], copies])


def _cyrillic(table: pl.DataFrame, _: random.Random) -> pl.DataFrame:
    return table.with_columns(pl.col(WORDED).str.to_lowercase().str.replace_many(CYRILLIC).str.to_titlecase())


def _idle_columns(table: pl.DataFrame, rng: random.Random) -> pl.DataFrame:
    """Add flags, amounts, dates, counts and categories that say nothing of who a row is."""
    draw, size = np.random.default_rng(rng.getrandbits(32)), len(table)
    makers = (
        lambda: pl.Series(["yes", "no", None]).gather(draw.integers(3, size=size)),
        lambda: pl.Series(draw.lognormal(4, 1, size).round(2)),
        lambda: pl.Series(draw.integers(16_000, 20_000, size)).cast(pl.Date),
        lambda: pl.Series(draw.poisson(12, size)),
        lambda: pl.Series(["web", "shop", "phone order", "trade fair"]).gather(draw.integers(4, size=size)),
    )
    return table.with_columns(makers[n % len(makers)]().alias(f"field_{n}") for n in range(IDLE_COLUMNS))


def changed(name: str, change: Change, rows: int, seed: int) -> Path:
    """Return a folder with records.csv and truth.csv of the usual people, changed in this way."""

    def make(folder: Path) -> None:
        usual = people(rows, seed)
        table = pl.read_csv(usual / "records.csv", infer_schema=False)
        table = table.with_columns(pl.read_csv(usual / "truth.csv")["entity"])
        table = change(table, random.Random(seed)).sample(fraction=1, shuffle=True, seed=seed)
        table.drop("entity").write_csv(folder / "records.csv")
        table.select("entity").write_csv(folder / "truth.csv")

    return kept(f"{name}_{rows}", seed, make)


def _splink(folder: Path, out: Path) -> list[object]:
    return script("run_peer.py", "splink", folder, out)


def _ours(folder: Path, out: Path) -> list[object]:
    """The first round compiles all, so that the best is that of a machine that has run such a job before."""
    return ["env", "STRCLUST_COMPILE=always", *_our_command(folder, out)]


def _cold(command: list[object]) -> list[object]:
    """Return the command with an empty cache of kernels, each time that it runs."""
    shell = 'cache=$(mktemp -d); trap \'rm -rf "$cache"\' EXIT; STRCLUST_COMPILE= NUMBA_CACHE_DIR=$cache "$@"'
    return ["sh", "-c", shell, "sh", *command]


def race(
    *entries: tuple[Callable[[Path, Path], list[object]], Path], rounds: int = 3
) -> tuple[list[Run], str]:
    """Run each program on its set, in turns. Return the best runs, and a note of their F1."""
    with tempfile.TemporaryDirectory() as scratch:
        jobs = [(make, folder, Path(scratch, f"{at}.csv")) for at, (make, folder) in enumerate(entries)]
        runs = run_in_turn([make(folder, out) for make, folder, out in jobs], rounds)
        return runs, "F1 " + " against ".join(f"{f1(out, folder):.3f}" for _, folder, out in jobs)


def _memory(work: str, peer: str, ours: Run, theirs: float, target: float | None = None) -> Row:
    return Row(f"{work}, memory", peer, ours.peak_bytes, theirs, target, at_most=True, unit="bytes")


def _beside_splink(work: str, folder: Path, memory_target: float | None = None) -> Iterator[Row]:
    (ours, theirs), note = race((_ours, folder), (_splink, folder))
    yield Row(work, "Splink", ours.seconds, theirs.seconds, 5, note=note)
    yield _memory(work, "Splink", ours, theirs.peak_bytes, memory_target)


def _organisations(seed: int) -> Iterator[Row]:
    (ours, usual), note = race((_ours, organisations(MILLION, seed)), (_ours, people(MILLION, seed)))
    yield Row(
        "`dedupe`, 1M organisations' names", "our 1M people", ours.seconds, usual.seconds, 1, True, note=note
    )


def _first_run(seed: int) -> Iterator[Row]:
    folder, work = people(1_000, seed), "`dedupe`, 1,000 people"
    (first, later, theirs), _ = race(
        (lambda *paths: _cold(_our_command(*paths)), folder), (_ours, folder), (_splink, folder)
    )
    yield Row(f"{work}, the first run after installing", "Splink", first.seconds, theirs.seconds, 1, True)
    yield Row(f"{work}, once compiled", "Splink", later.seconds, theirs.seconds, at_most=True)


def _first_use(_seed: int) -> Iterator[Row]:
    """`EARLIER` names a folder that holds the package `strclust` of an earlier release."""
    if not (earlier := os.environ.get("EARLIER")):
        print("To time first uses, set EARLIER to a checkout of an earlier release.", file=sys.stderr)
        return
    for use in FIRST_USES:
        words = [DATA / word if word.endswith(".csv") else word for word in use.split()]
        old = ["env", f"PYTHONPATH={earlier}", "PYTHONSAFEPATH=1", *strclust_command(*words)]
        ours, theirs = run_in_turn([_cold(strclust_command(*words)), _cold(old)], rounds=2)
        yield Row(f"`{use}`, first use", "the earlier release", ours.seconds, theirs.seconds, 1 / 3, True)


def _wide(seed: int) -> Iterator[Row]:
    folder = changed("wide", _idle_columns, MILLION, seed)
    (ours, usual), note = race((_ours, folder), (_ours, people(MILLION, seed)))
    work, size = (
        f"`dedupe`, 1M people with {IDLE_COLUMNS} idle columns",
        (folder / "records.csv").stat().st_size,
    )
    yield Row(work, "without them", ours.seconds, usual.seconds, 2, at_most=True, note=note)
    yield _memory(work, "without them, plus the file's size", ours, usual.peak_bytes + size, 1)


def _ten_million(seed: int) -> Iterator[Row]:
    (ours, usual), note = race(*((_ours, people(n * MILLION, seed)) for n in (10, 1)), rounds=2)
    yield Row("`dedupe`, 10M people", "our 1M people", ours.seconds, usual.seconds, 11, True, note=note)
    yield _memory("`dedupe`, 10M people", "a limit", ours, 5e9, 1)


def _skewed(seed: int) -> Iterator[Row]:
    office = {
        "street_address": "1 Market Plaza",
        "city": "Albany",
        "postcode": "12207",
        "phone": "5185550134",
    }
    for name, what, change in (
        ("surname", "a third of one surname", partial(_on_a_third, last_name="Nguyen")),
        ("office", "a third at one office", partial(_on_a_third, **office)),
        ("copies", f"{NEAR_COPIES:,} near-copies of one", _near_copies),
        ("cyrillic", "in Cyrillic", _cyrillic),
    ):
        folders = changed(name, change, SKEWED_ROWS, seed), people(SKEWED_ROWS, seed)
        (ours, usual), note = race(*((_ours, folder) for folder in folders), rounds=2)
        work = f"`dedupe`, {SKEWED_ROWS:,} people, {what}"
        yield Row(work, "the usual list", ours.seconds, usual.seconds, 3, at_most=True, note=note)


def _options(seed: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder, last = people(MILLION, seed), Path(scratch, "last.csv")
        run_process(_ours(folder, last))
        options = {
            "--review": [Path(scratch, "review.xlsx")],
            "--previous": [last],
            "--merge": [],
            "--report": [Path(scratch, "report.html")],
        }
        plain = _ours(folder, Path(scratch, "out.csv"))
        usual, *runs = run_in_turn([plain, *([*plain, name, *rest] for name, rest in options.items())])
    for name, run in zip(options, runs, strict=True):
        yield Row(f"`dedupe {name}`, 1M people", "without it", run.seconds, usual.seconds, 1.3, at_most=True)


MEASURES = {
    "people": lambda seed: _beside_splink("`dedupe`, 1M people", people(MILLION, seed), 0.5),
    "link": lambda seed: _beside_splink("`link`, 500,000 people against 500,000", halves(MILLION, seed)),
    "mailing": lambda seed: _beside_splink(
        "`dedupe`, 1M names and addresses", people(MILLION, seed, "mailing")
    ),
    "organisations": _organisations,
    "first_run": _first_run,
    "first_use": _first_use,
    "wide": _wide,
    "ten_million": _ten_million,
    "skewed": _skewed,
    "options": _options,
}

if __name__ == "__main__":
    sys.exit(main(__doc__, MEASURES))
