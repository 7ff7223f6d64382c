"""Run each piece of work beside its peer, and print a Markdown table. Exit 1 if a target is missed."""

import argparse
import atexit
import pkgutil
import random
import shutil
import sys
import traceback
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path

from benchmarks.speed.harness import LISTS, Row

HEADER = "| Work | Ours | Peer | Theirs | Ratio | Target | Met |\n|---|--:|---|--:|--:|---|---|"
SCALES = {
    "s": (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)),
    "bytes": (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)),
}


def topics() -> list[str]:
    folder = Path(__file__).parent
    names = [module.name for module in pkgutil.iter_modules([str(folder)]) if not module.ispkg]
    return [name for name in names if "\ndef rows(" in (folder / f"{name}.py").read_text("utf-8")]


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def amount(value: float, unit: str) -> str:
    scales = SCALES.get(unit, ((unit, 1),))
    name, size = next((scale for scale in scales if value >= scale[1]), scales[-1])
    return f"{number(value / size)} {name}".strip()


def line(row: Row) -> str:
    target = "" if row.target is None else f"at {'most' if row.at_most else 'least'} {row.target:.3g}"
    over = "over " if row.stopped else ""
    cells = (
        f"{row.work} ({row.note})" if row.note else row.work,
        amount(row.ours, row.unit),
        row.peer,
        over + amount(row.theirs, row.unit),
        over
        + number(row.ratio)
        + (" times the cost" if row.at_most else " times as fast" if row.unit == "s" else ""),
        target,
        "**no**" if not row.met else "yes" if target else "",
    )
    return f"| {' | '.join(cells)} |"


def measures(choice: str) -> list[Callable[[int], Iterator[Row]]]:
    """Return what measures the rows of `TOPIC` or `TOPIC:PART,PART`."""
    topic, _, wanted = choice.partition(":")
    if topic not in topics():
        raise LookupError(f"no topic {topic}; choose from {', '.join(topics())}")
    module = import_module(f"benchmarks.speed.{topic}")
    parts = getattr(module, "PARTS", {})
    if not wanted:
        return [module.rows]
    if unknown := [name for name in wanted.split(",") if name not in parts]:
        raise LookupError(f"{topic} has no part {unknown[0]}; it has {', '.join(parts) or 'none'}")
    return [parts[name] for name in wanted.split(",")]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument(
        "topics", nargs="*", metavar="TOPIC[:PART,PART]", help=f"default: all of {', '.join(topics())}"
    )
    parser.add_argument(
        "--seed", type=int, help=f"default: a fresh one. The lists of a given seed are kept in {LISTS}"
    )
    options = parser.parse_args()
    try:
        chosen = [(choice, measure) for choice in options.topics or topics() for measure in measures(choice)]
    except LookupError as error:
        parser.error(str(error))
    if (seed := options.seed) is None:
        seed = random.randrange(10**6)
        atexit.register(shutil.rmtree, LISTS / str(seed), ignore_errors=True)
    print(f"Seed {seed}.\n\n{HEADER}", flush=True)
    all_met = True
    for choice, measure in chosen:
        try:
            for row in measure(seed):
                print(line(row), flush=True)
                all_met &= row.met
        except Exception:  # One broken peer should not cost the other topics their run.
            traceback.print_exc()
            print(f"| {choice}: failed to run | | | | | | **no** |", flush=True)
            all_met = False
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
