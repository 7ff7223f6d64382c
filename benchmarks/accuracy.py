"""Run strclust with no options on labelled sets, and print its accuracy as Markdown tables.

    python -m benchmarks.accuracy SETS [NAME...] [--without NAME...] [--nameless] [--damage | --guard]

SETS is a collection (peers.csv and one folder a set; see labelled.py) or a folder of collections. The
tables are pairwise F1 beside the best peer's, the calibration of `confidence`, and households.
"""

import argparse
import sys
import tomllib
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from statistics import fmean

import numpy as np
import polars as pl

from benchmarks.damage import DAMAGES, nameless
from benchmarks.labelled import SURE, LabelledSet, Outcome, PairCounts, read_sets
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


def with_means(figures: dict[LabelledSet, list[float | None]]) -> Iterable[list[str | float | None]]:
    """Yield each set's figures, and their means after each family and each collection."""

    def means(name: str, sets: Sequence[LabelledSet]) -> list[str | float | None]:
        columns = zip(*(figures[labelled] for labelled in sets), strict=True)
        known = ([figure for figure in column if figure is not None] for column in columns)
        return [f"**{name}, mean**", *(fmean(column) if column else None for column in known)]

    for collection, collected in groupby(figures, attrgetter("collection")):
        families = {name: list(sets) for name, sets in groupby(collected, attrgetter("family"))}
        for family, sets in families.items():
            yield from ([labelled.name, *figures[labelled]] for labelled in sets)
            yield means(family, sets)
        if len(families) > 1:
            yield means(collection, [labelled for sets in families.values() for labelled in sets])


def best_f1(parent: Path, file: str) -> dict[str, float]:
    """Return each set's greatest F1 in the collections' files of this name."""
    paths = [*parent.glob(file), *parent.glob(f"*/{file}")]
    rows = (row for path in paths for row in pl.read_csv(path)["dataset", "f1"].drop_nulls().rows())
    return dict(sorted(rows))


def print_scores(outcomes: dict[LabelledSet, Outcome], parent: Path) -> None:
    others = [best_f1(parent, file) for file in ("peers.csv", "with_labels.csv")]
    figures = {
        labelled: [
            *(pairs.precision, pairs.recall, pairs.f1),
            *(scores.get(labelled.name) for scores in others),
            outcome.sure_and_right,
        ]
        for labelled, outcome in outcomes.items()
        if (pairs := outcome.pairs).true
    }
    header = ["Set", "Precision", "Recall", "F1", "Best peer", "With labels", f"Right at {SURE} or more"]
    print_table(header, with_means(figures))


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


def outcome_of(labelled: LabelledSet) -> Outcome:
    """Run a set. A refusal counts as finding nothing."""
    try:
        return labelled.run()
    except StrclustError as error:
        print(f"{labelled.name} was refused: {error}", file=sys.stderr)
        return Outcome(PairCounts(0, 0, 1), np.zeros(0), np.zeros(0, bool), np.zeros(0, bool))


def print_damage(outcomes: dict[LabelledSet, Outcome]) -> None:
    figures = {
        labelled: [
            outcome.pairs.f1,
            *((spoilt := damage(labelled)) and outcome_of(spoilt).pairs.f1 for damage in DAMAGES.values()),
        ]
        for labelled, outcome in outcomes.items()
        if outcome.pairs.true
    }
    print_table(["Set", "Intact", *DAMAGES], with_means(figures))


def guard(sets: Sequence[LabelledSet], floors: dict[str, float]) -> int:
    """Return 1 if a set, or the mean of a family, is absent or scores below its floor.

    A set without duplicates has no F1: its figure is the most false pairs that it may have.
    """
    counts, rows = {labelled: labelled.run().pairs for labelled in sets}, []
    for name, floor in floors.items():
        own = [pairs for labelled, pairs in counts.items() if name in (labelled.name, labelled.family)]
        if scores := [pairs.f1 for pairs in own if pairs.true]:
            rows.append([name, fmean(scores), floor, "FAILED" * (fmean(scores) < floor)])
        else:
            false = sum(pairs.found for pairs in own)
            rows.append([name, false, floor, "FAILED" * (not own or false > floor)])
    print_table(["Set or family", "F1, or false pairs", "Limit", ""], rows)
    return int(any(row[-1] for row in rows))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", type=Path, help="a collection of labelled sets, or a folder of collections")
    parser.add_argument("names", nargs="*", help="sets, families or collections to run; default all")
    parser.add_argument("--without", nargs="+", default=[], metavar="NAME", help="those to leave out")
    parser.add_argument("--nameless", action="store_true", help="rename the columns c1, c2...")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--damage", action="store_true", help="F1 after each kind of damage")
    mode.add_argument("--guard", action="store_true", help=f"exit 1 if F1 is below {FLOORS.name}")
    args = parser.parse_args()

    if args.guard:
        if args.names or args.without or args.nameless:
            parser.error(f"--guard runs the sets that {FLOORS.name} names, as they are")
        floors = tomllib.loads(FLOORS.read_text(encoding="utf-8"))
        return guard(read_sets(args.sets, floors), floors)
    sets = read_sets(args.sets, args.names, args.without)
    outcomes = {
        labelled: outcome_of(labelled) for labelled in (map(nameless, sets) if args.nameless else sets)
    }
    if args.damage:
        print_damage(outcomes)
    else:
        print_scores(outcomes, args.sets)
        print_calibration(outcomes)
        print_households(outcomes)
    return 0


if __name__ == "__main__":
    sys.exit(main())
