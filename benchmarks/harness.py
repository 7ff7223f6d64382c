"""What the speed benchmarks share: the table, clocks, peers' environments and generated lists."""

import argparse
import atexit
import getpass
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

BENCHMARKS = Path(__file__).parent
LISTS = Path(tempfile.gettempdir()) / f"strclust-speed-{getpass.getuser()}"  # holds a folder a seed
HEADER = "| Work | Ours | Peer | Theirs | Ratio | Target | Met |\n|---|--:|---|--:|--:|---|---|"
SCALES = {
    "s": (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)),
    "bytes": (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)),
}

# A child's peak memory starts from its parent's, so a small process stands between the two.
LAUNCHER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
done = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE)
seconds = time.perf_counter() - start
used = resource.getrusage(resource.RUSAGE_CHILDREN)
peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps([seconds, peak, done.stdout.decode(errors="replace"), used.ru_utime + used.ru_stime]))
sys.exit(done.returncode)
"""


@dataclass(frozen=True)
class Row:
    """Our cost beside a peer's, in seconds ("s"), "bytes" or another unit of which less is better.

    The ratio is theirs over ours, and must reach `target`; with `at_most` it is ours over theirs, and
    must not pass it. `holds` is any further condition, such as an F1, which `note` should state.
    """

    work: str
    peer: str
    ours: float
    theirs: float
    target: float | None = None
    at_most: bool = False
    unit: str = "s"
    note: str = ""
    holds: bool = True

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs if self.at_most else self.theirs / self.ours

    @property
    def met(self) -> bool:
        if self.target is None:
            return self.holds
        return self.holds and (self.ratio <= self.target if self.at_most else self.ratio >= self.target)


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    stdout: str
    cpu_seconds: float


def best_time(
    work: Callable[[], object],
    repeats: int = 3,
    warm: bool = True,
    clock: Callable[[], float] = time.perf_counter,
) -> float:
    """Return the least seconds of `repeats` calls, after one to `warm` up.

    For work on one thread, `clock=time.process_time` is the steadier.
    """
    if warm:
        work()
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def run_process(command: Sequence[object]) -> Run:
    """Run a whole process, and return its wall time and peak memory."""
    done = subprocess.run(
        [sys.executable, "-c", LAUNCHER, *map(str, command)],
        capture_output=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": ""},  # Installed programs keep their bytecode.
        text=True,
    )
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stderr[-2000:]}")
    return Run(*json.loads(done.stdout))


def run_in_turn(commands: Sequence[Sequence[object]], rounds: int = 3) -> list[Run]:
    """Return each command's fastest run. They take turns, so that a slow minute falls on all alike."""
    runs = [[run_process(command) for command in commands] for _ in range(rounds)]
    return [min(own, key=lambda run: run.seconds) for own in zip(*runs, strict=True)]


def strclust_command(*arguments: object) -> list[object]:
    """Return the command that runs our command line."""
    return [sys.executable, "-m", "strclust", *arguments]


@cache
def _interpreter(path: Path) -> str:
    subprocess.run(["uv", "sync", "--quiet", "--script", path], check=True)
    return subprocess.check_output(["uv", "python", "find", "--script", path], text=True).strip()


def script(name: str, *arguments: object) -> list[object]:
    """Return the command that runs `benchmarks/NAME` in the environment that its inline metadata asks for.

    uv installs that now, so that no timing includes it.
    """
    return [_interpreter(BENCHMARKS / name), BENCHMARKS / name, *arguments]


def kept(name: str, seed: int, make: Callable[[Path], object]) -> Path:
    """Return the seed's folder of this name, which `make` fills if no earlier run has. Do not write in it."""
    folder = LISTS / str(seed) / name
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            (draft := Path(scratch) / name).mkdir()
            make(draft)
            draft.rename(folder)
    return folder


def _generated(name: str, generator: str, rows: int, seed: int, *options: str) -> Path:
    def make(folder: Path) -> None:
        run_process(script(generator, rows, folder, "--seed", seed, *options))

    return kept(f"{name}_{rows}", seed, make)


def people(rows: int, seed: int, layout: str = "full") -> Path:
    """Return a folder with records.csv and truth.csv of generated people, named as run_peer.py expects."""
    name = "people" if layout == "full" else layout
    return _generated(name, "make_people.py", rows, seed, "--layout", layout)


def organisations(rows: int, seed: int) -> Path:
    """Return a folder with records.csv and truth.csv of generated organisations' names."""
    return _generated("organisations", "make_organisations.py", rows, seed)


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def amount(value: float, unit: str) -> str:
    scales = SCALES.get(unit, ((unit, 1),))
    name, size = next((scale for scale in scales if value >= scale[1]), scales[-1])
    return f"{number(value / size)} {name}".strip()


def line(row: Row) -> str:
    target = "" if row.target is None else f"at {'most' if row.at_most else 'least'} {row.target:.3g}"
    cells = (
        f"{row.work} ({row.note})" if row.note else row.work,
        amount(row.ours, row.unit),
        row.peer,
        amount(row.theirs, row.unit),
        number(row.ratio)
        + (" times the cost" if row.at_most else " times as fast" if row.unit == "s" else ""),
        target,
        "**no**" if not row.met else "yes" if target else "",
    )
    return f"| {' | '.join(cells)} |"


def main(description: str, measures: Mapping[str, Callable[[int], Iterable[Row]]]) -> int:
    """Run the measures that the command line names, print their table, and return 1 if a target is missed."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("names", nargs="*", choices=list(measures), help="default: all")
    parser.add_argument(
        "--seed", type=int, help=f"default: a fresh one. A given seed's lists stay in {LISTS}"
    )
    options = parser.parse_args()
    if (seed := options.seed) is None:
        seed = random.randrange(10**6)
        atexit.register(shutil.rmtree, LISTS / str(seed), ignore_errors=True)
    print(f"Seed {seed}.\n\n{HEADER}", flush=True)
    all_met = True
    for name in options.names or measures:
        try:
            for row in measures[name](seed):
                print(line(row), flush=True)
                all_met &= row.met
        except Exception:  # One broken peer should not cost the others their run.
            traceback.print_exc()
            print(f"| {name}: failed to run | | | | | | **no** |", flush=True)
            all_met = False
    return 0 if all_met else 1
