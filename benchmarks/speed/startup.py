"""What a small call costs beside importing NumPy, and what the first run spends on compiling."""

import sys
import tempfile
from collections.abc import Iterator

from benchmarks.speed.harness import Row, people, run_process, strclust_command

REPEATS = 7


def _small_dedupe(seed: int) -> list[object]:
    return strclust_command("dedupe", people(1_000, seed) / "records.csv")


def _warm(seed: int) -> Iterator[Row]:
    numpy = run_process([sys.executable, "-c", "import numpy"], REPEATS).seconds
    for work, command, target in (
        ("`strclust --help`", strclust_command("--help"), 2),
        ("`import strclust`", [sys.executable, "-c", "import strclust"], 2),
        ("`dedupe`, 1,000 people", _small_dedupe(seed), 15),
    ):
        yield Row(work, "`import numpy`", run_process(command, REPEATS).seconds, numpy, target, at_most=True)


def _first_run(seed: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as empty:
        command = ["env", f"NUMBA_CACHE_DIR={empty}", *_small_dedupe(seed)]
        first, second = run_process(command), run_process(command)
    work = "`dedupe`, 1,000 people, with nothing compiled yet"
    yield Row(work, "the second run", first.seconds, second.seconds, at_most=True)


PARTS = {"warm": _warm, "first_run": _first_run}


def rows(seed: int) -> Iterator[Row]:
    for part in PARTS.values():
        yield from part(seed)
