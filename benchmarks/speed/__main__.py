"""Run each piece of work beside its peer, and print a Markdown table. Exit 1 if a target is missed."""

import argparse
import pkgutil
import random
import sys
import traceback
from importlib import import_module
from pathlib import Path

from benchmarks.speed.harness import Row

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
    target = "" if row.target is None else f"at {'most' if row.at_most else 'least'} {row.target:g}"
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


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"default: all of {', '.join(topics())}")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="default: a fresh one")
    options = parser.parse_args()
    if unknown := sorted(set(options.topics) - set(topics())):
        parser.error(f"no topic {unknown[0]}; choose from {', '.join(topics())}")
    print(f"Seed {options.seed}.\n\n{HEADER}", flush=True)
    all_met = True
    for topic in options.topics or topics():
        try:
            for row in import_module(f"benchmarks.speed.{topic}").rows(options.seed):
                print(line(row), flush=True)
                all_met &= row.met
        except Exception:  # One broken peer should not cost the other topics their run.
            traceback.print_exc()
            print(f"| {topic}: failed to run | | | | | | **no** |", flush=True)
            all_met = False
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
