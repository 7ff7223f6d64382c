"""Run strclust with no options on labelled sets, and print its accuracy as Markdown tables.

    python -m benchmarks.accuracy SETS_FOLDER [NAME...] [--nameless | --damage | --guard]

The folder holds peers.csv (from run_peer.py) and one folder a set; see labelled.py. By default the tables are
pairwise F1 beside the best peer's, the calibration of `confidence`, and households.
"""

import argparse
import sys
import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
import polars as pl

from benchmarks.damage import DAMAGES, nameless
from benchmarks.labelled import LabelledSet, Outcome, read_sets
from strclust import StrclustError

FLOORS = Path(__file__).with_name("accuracy_floors.toml")
BANDS = (0, 0.1, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99)  # where each band of confidence starts


def print_table(header: Sequence[str], rows: Iterable[Sequence[str | float | None]]) -> None:
    def spelt(cell: str | float | None) -> str:
        return (
            f"{cell:.3f}" if isinstance(cell, float) else f"{cell:,}" if isinstance(cell, int) else cell or ""
        )

    print(f"| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(spelt, row))} |")
    print()


def with_family_means(figures: dict[LabelledSet, list[float | None]]) -> Iterable[list[str | float | None]]:
    """Yield each set's figures, and after each family the mean of every column that has no gap."""
    for family in dict.fromkeys(labelled.family for labelled in figures):
        rows = {labelled.name: row for labelled, row in figures.items() if labelled.family == family}
        yield from ([name, *row] for name, row in rows.items())
        columns = zip(*rows.values(), strict=True)
        yield [f"**{family}, mean**", *(None if None in column else fmean(column) for column in columns)]


def print_scores(outcomes: dict[LabelledSet, Outcome], peers: Path) -> None:
    table = pl.read_csv(peers).group_by("dataset")
    best = table.agg(pl.max("f1"), tuned=pl.max_horizontal("f1", "best_f1").max())
    by_set = {name: figures for name, *figures in best.rows()}
    figures = {
        labelled: [pairs.precision, pairs.recall, pairs.f1, *by_set.get(labelled.name, [None, None])]
        for labelled, outcome in outcomes.items()
        if (pairs := outcome.pairs).true
    }
    header = ["Set", "Precision", "Recall", "F1", "Best peer", "Best peer, tuned on the truth"]
    print_table(header, with_family_means(figures))


def print_calibration(outcomes: dict[LabelledSet, Outcome]) -> None:
    """Print how often the rows and links in each band of confidence are right, pooled over the sets."""
    stated = np.concatenate([outcome.confidence for outcome in outcomes.values()])
    right = np.concatenate([outcome.right for outcome in outcomes.values()])
    bands, rows = np.searchsorted(BANDS, stated, side="right") - 1, []
    for band in np.unique(bands):
        inside, end = bands == band, (*BANDS, 1)[band + 1]
        said, seen = stated[inside].mean(), right[inside].mean()
        rows.append([f"{BANDS[band]} to {end}", int(inside.sum()), said, seen, f"{seen - said:+.3f}"])
    print_table(["Confidence", "Rows or links", "Stated", "Observed", "Gap"], rows)


def print_households(outcomes: dict[LabelledSet, Outcome]) -> None:
    rows = [
        [labelled.name, outcome.pairs.found - outcome.pairs.right, outcome.households.f1]
        for labelled, outcome in outcomes.items()
        if outcome.households
    ]
    if rows:
        print_table(["Set", "False pairs", "Household F1"], rows)


def f1_or_zero(labelled: LabelledSet | None) -> float | None:
    """Return a damaged set's F1, or None if the damage does not apply. A refusal scores 0."""
    try:
        return labelled.run().pairs.f1 if labelled else None
    except StrclustError:
        return 0.0


def guard(sets: Sequence[LabelledSet], floors: dict[str, float]) -> int:
    """Return 1 if a set with a floor is absent or scores below it."""
    scores = {labelled.name: labelled.run().pairs.f1 for labelled in sets}
    failed = [name for name, floor in floors.items() if scores.get(name, 0) < floor]
    rows = ([name, scores.get(name), floor, "FAILED" * (name in failed)] for name, floor in floors.items())
    print_table(["Set", "F1", "Floor", ""], rows)
    return int(bool(failed))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", type=Path, help="the folder of labelled sets")
    parser.add_argument("names", nargs="*", help="sets or families to run; default all")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--nameless", action="store_true", help="F1 with the columns renamed c1, c2...")
    mode.add_argument("--damage", action="store_true", help="F1 after each kind of damage")
    mode.add_argument("--guard", action="store_true", help=f"exit 1 if F1 is below {FLOORS.name}")
    args = parser.parse_args()

    floors = tomllib.loads(FLOORS.read_text(encoding="utf-8"))
    if args.guard and args.names:
        parser.error(f"--guard runs the sets that {FLOORS.name} names")
    sets = read_sets(args.sets, list(floors) if args.guard else args.names)
    if args.guard:
        return guard(sets, floors)
    if unknown := set(args.names) - {name for labelled in sets for name in (labelled.name, labelled.family)}:
        parser.error(f"{args.sets} has no set or family called {', '.join(sorted(unknown))}")
    if not sets:
        parser.error(f"{args.sets} holds no labelled set")
    outcomes = {labelled: labelled.run() for labelled in sets}
    if args.nameless or args.damage:
        damages = DAMAGES if args.damage else {"Nameless": nameless}
        figures = {
            labelled: [outcome.pairs.f1, *(f1_or_zero(damage(labelled)) for damage in damages.values())]
            for labelled, outcome in outcomes.items()
            if outcome.pairs.true
        }
        print_table(["Set", "Intact", *damages], with_family_means(figures))
    else:
        print_scores(outcomes, args.sets / "peers.csv")
        print_calibration(outcomes)
        print_households(outcomes)
    return 0


if __name__ == "__main__":
    sys.exit(main())
