"""What every topic needs: a row of the table, clocks, peers' environments and generated lists."""

import getpass
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

BENCHMARKS = Path(__file__).parent.parent
LISTS = Path(tempfile.gettempdir()) / f"strclust-speed-{getpass.getuser()}"  # holds a folder a seed

# A child's peak memory starts from its parent's, so a small process stands between the two.
LAUNCHER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
try:
    done = subprocess.run(sys.argv[2:], stdout=subprocess.PIPE, timeout=json.loads(sys.argv[1]))
    code, out, finished = done.returncode, done.stdout.decode(errors="replace"), True
except subprocess.TimeoutExpired:
    code, out, finished = 0, "", False
seconds = time.perf_counter() - start
used = resource.getrusage(resource.RUSAGE_CHILDREN)
peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps([seconds, peak, out, used.ru_utime + used.ru_stime, finished]))
sys.exit(code)
"""


@dataclass(frozen=True)
class Row:
    """Our cost beside a peer's, in seconds ("s"), "bytes" or another unit of which less is better.

    The ratio is theirs over ours, and must reach `target`; with `at_most` it is ours over theirs, and
    must not pass it. `holds` is any further condition, such as an F1, which `note` should state.
    A peer that was `stopped` at its time limit would have taken longer than `theirs`.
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
    stopped: bool = False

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
    """A process that finished, or was stopped at its time limit."""

    seconds: float
    peak_bytes: int
    stdout: str
    cpu_seconds: float
    finished: bool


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


def run_process(command: Sequence[object], repeats: int = 1, limit: float | None = None) -> Run:
    """Run a whole process, and return its wall time and peak memory: those of the fastest of `repeats`."""
    runs = []
    for _ in range(repeats):
        done = subprocess.run(
            [sys.executable, "-c", LAUNCHER, json.dumps(limit), *map(str, command)],
            capture_output=True,
            env=os.environ | {"PYTHONDONTWRITEBYTECODE": ""},  # Installed programs keep their bytecode.
            text=True,
        )
        if done.returncode:
            raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stderr[-2000:]}")
        runs.append(Run(*json.loads(done.stdout)))
    return min(runs, key=lambda run: run.seconds)


def run_in_turn(commands: Sequence[Sequence[object]], rounds: int) -> list[Run]:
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
