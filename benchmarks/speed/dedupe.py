"""`dedupe` and `link` as whole processes, from CSV to CSV, beside Splink and string_grouper."""

import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import polars as pl

from benchmarks.labelled import PairCounts
from benchmarks.speed.harness import (
    Row,
    Run,
    kept,
    organisations,
    people,
    run_in_turn,
    run_process,
    script,
    strclust_command,
)

MILLION = 1_000_000
LEAST_F1 = 0.95  # on a million people
PATIENCE_SECONDS, PATIENCE_TIMES = 60, 6  # string_grouper is stopped once it has passed both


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


@cache
def ours(folder: Path) -> tuple[Run, float]:
    """Run strclust on a set, and return the run with its F1. Of two runs, the first may have to compile."""
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) / "out.csv"
        return run_process(_our_command(folder, out), repeats=2), f1(out, folder)


def theirs(peer: str, folder: Path, limit: float) -> tuple[Run, float | None]:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) / "out.csv"
        run = run_process(script("run_peer.py", peer, folder, out), limit=limit)
        return run, f1(out, folder) if run.finished else None


def _memory(work: str, peer: str, our: Run, their: Run, target: float | None = None) -> Row:
    return Row(f"{work}, memory", peer, our.peak_bytes, their.peak_bytes, target, True, "bytes")


def _beside_splink(work: str, folder: Path, headline: bool = False) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        outs = Path(scratch, "ours.csv"), Path(scratch, "theirs.csv")
        commands = _our_command(folder, outs[0]), script("run_peer.py", "splink", folder, outs[1])
        our, their = run_in_turn(commands, rounds=3)
        our_f1, their_f1 = (f1(out, folder) for out in outs)
    note, holds = f"F1 {our_f1:.3f} against {their_f1:.3f}", not headline or our_f1 >= LEAST_F1
    yield Row(work, "Splink", our.seconds, their.seconds, 3, note=note, holds=holds)
    yield _memory(work, "Splink", our, their, 1 if headline else None)


def _beside_string_grouper(work: str, folder: Path) -> Iterator[Row]:
    peer, (our, our_f1) = "string_grouper", ours(folder)
    their, their_f1 = theirs(peer, folder, limit=max(PATIENCE_SECONDS, PATIENCE_TIMES * our.seconds))
    if their_f1 is None:
        note = f"F1 {our_f1:.3f}; the peer was stopped, and has no F1"
        yield Row(work, peer, our.seconds, their.seconds, 5, note=note, stopped=True)
    else:
        note = f"F1 {our_f1:.3f} against {their_f1:.3f}"
        yield Row(work, peer, our.seconds, their.seconds, 5, note=note, holds=our_f1 > their_f1)
        yield _memory(work, peer, our, their)


def _cores(seed: int) -> Iterator[Row]:
    for work, make in (
        ("`dedupe`, 1M people", people),
        ("`link`, 500,000 people against 500,000", halves),
        ("`dedupe`, 1M organisation names", organisations),
    ):
        with tempfile.TemporaryDirectory() as scratch:
            job = _our_command(make(MILLION, seed), Path(scratch, "out.csv"))
            two, one = run_in_turn([[*job, "--jobs", jobs] for jobs in (2, 1)], rounds=4)
        yield Row(f"{work}, two cores", "one core", two.seconds, one.seconds, 1.6)


PARTS = {
    "people": lambda seed: _beside_splink("`dedupe`, 1M people", people(MILLION, seed), headline=True),
    "small": lambda seed: _beside_splink("`dedupe`, 20,000 people", people(20_000, seed)),
    "mailing": lambda seed: _beside_splink(
        "`dedupe`, 1M names and addresses", people(MILLION, seed, "mailing")
    ),
    "link": lambda seed: _beside_splink("`link`, 500,000 people against 500,000", halves(MILLION, seed)),
    "organisations": lambda seed: _beside_string_grouper(
        "`dedupe`, 100,000 organisation names", organisations(100_000, seed)
    ),
    "organisations_1m": lambda seed: _beside_string_grouper(
        "`dedupe`, 1M organisation names", organisations(MILLION, seed)
    ),
    "cores": _cores,
}


def rows(seed: int) -> Iterator[Row]:
    for part in PARTS.values():
        yield from part(seed)
