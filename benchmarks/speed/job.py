"""What review, previous ids, merging, the report and an explanation add to a million-row run."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from benchmarks.speed.harness import Row, best_time, people, run_in_turn, run_process, strclust_command
from strclust.tables import load, write

ROWS = 1_000_000
ALLOWANCE = 1.3
NEW_SHARE = 0.05


def rows(seed: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        yield from _rows(people(ROWS, seed) / "records.csv", Path(scratch), seed)


def _rows(records: Path, folder: Path, seed: int) -> Iterator[Row]:
    out, last = folder / "out.csv", folder / "last.csv"
    yield _files(records, out)

    # Last month's list: all but the new rows, in another order. This run also compiles what is needed.
    earlier = pl.read_csv(records, infer_schema=False).sample(fraction=1 - NEW_SHARE, shuffle=True, seed=seed)
    earlier.write_csv(folder / "earlier.csv")
    review, report = folder / "review.xlsx", folder / "report.html"
    run_process(strclust_command("dedupe", folder / "earlier.csv", "-o", last, "--review", review))

    dedupe = strclust_command("dedupe", records, "-o", out)
    commands = {
        "--review": [*dedupe, "--review", review],
        "--previous": [*dedupe, "--previous", last, "--changes", folder / "changes.csv"],
        "--merge": [*dedupe, "--merge"],
        "--report": [*dedupe, "--report", report],
        "explain": strclust_command("explain", records, 1, 2),
    }
    plain, *runs = run_in_turn([dedupe, *commands.values()], rounds=4)
    for name, run in zip(commands, runs, strict=True):
        note, holds = "", True
        if name == "--previous":
            run_process(commands[name])  # The others have written over its result.
            kept = _kept_share(last, out)
            note, holds = f"{kept:.2%} of the old rows keep their id", kept >= 0.99
        elif name == "--report":
            size = report.stat().st_size
            note, holds = f"a page of {size / 1e6:.1f} MB", size < 5e6
        work, peer = f"`{name}`, 1M people", "plain `dedupe`"
        yield Row(work, peer, run.seconds, plain.seconds, ALLOWANCE, True, note=note, holds=holds)
        yield Row(f"{work}, memory", peer, run.peak_bytes, plain.peak_bytes, ALLOWANCE, True, "bytes")


def _files(records: Path, out: Path) -> Row:
    ours = best_time(lambda: write(load(records), out))
    theirs = best_time(lambda: pl.read_csv(records, infer_schema=False).write_csv(out))
    return Row("Check, read and write 1M rows of CSV", "polars, told the dialect", ours, theirs, at_most=True)


def _kept_share(last: Path, out: Path) -> float:
    before, after = (
        pl.read_csv(path, infer_schema=False).drop("cluster_size", "confidence") for path in (last, out)
    )
    return len(before.join(after, on=before.columns, how="semi", nulls_equal=True)) / len(before)
