"""Print what answers from the truth add to pairwise F1: in a review file, or as a column of known ids.

    python -m benchmarks.review_gain SETS [NAME...] [--known]

SETS and the names are as for accuracy.py. Of those sets, the five weakest under 5,000 rows get answers;
with --known, each set to deduplicate gets the ids of half of its entities, and the other half is scored.
"""

import argparse
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
import polars as pl

import strclust
from benchmarks.accuracy import print_table
from benchmarks.labelled import LabelledSet, PairCounts, read_sets

BATCHES = (20, 80)  # answers that are given before each further run
WEAKEST, MOST_ROWS = 5, 5000
SEED = 0


def _runner(labelled: LabelledSet) -> tuple[Callable[[Path], float], Callable[[int, int], bool]]:
    """Return a function that gives the set's F1 under a review file, and one that answers for two rows."""
    if not labelled.linking:
        entities = labelled.truth["entity"].to_numpy()
        return (
            lambda review: (
                PairCounts.of(strclust.dedupe(*labelled.tables, review=review).labels, entities).f1
            ),
            lambda a, b: entities[a - 1] == entities[b - 1],
        )
    true = set(labelled.truth["left_row", "right_row"].rows())

    def link(review: Path) -> float:
        pairs = strclust.link(*labelled.tables, review=review).pairs + 1
        return PairCounts(len(true.intersection(map(tuple, pairs.tolist()))), len(pairs), len(true)).f1

    return link, lambda a, b: (a, b) in true


def with_answers(labelled: LabelledSet) -> list[float]:
    """Return F1 with no answers, and after each batch of them, given from the top of the file down."""
    run, same = _runner(labelled)
    with tempfile.TemporaryDirectory() as scratch:
        review = Path(scratch, "review.csv")
        scores = [run(review)]
        for count in np.cumsum(BATCHES):
            lines = pl.read_csv(review, infer_schema=False)
            pairs = lines["left_row", "right_row"].head(count).cast(pl.Int64).rows()
            marks = ["yes" if same(*pair) else "no" for pair in pairs]
            lines.with_columns(same=pl.Series(marks + [None] * (len(lines) - len(marks)))).write_csv(review)
            scores.append(run(review))
    return scores


def with_known_half(labelled: LabelledSet) -> list[float]:
    """Return F1 among the rows of half of the entities: as they are, and with the ids of the other half."""
    (table,), entities = labelled.tables, np.unique(labelled.truth["entity"], return_inverse=True)[1]
    blank = (np.random.default_rng(SEED).random(entities.max() + 1) < 0.5)[entities]
    with_ids = table.with_columns(true_id=pl.Series(entities).cast(pl.String).set(pl.Series(blank), ""))
    results = strclust.dedupe(table), strclust.dedupe(with_ids, known="true_id")
    return [PairCounts.of(result.labels[blank], entities[blank]).f1 for result in results]


def _print(header: Sequence[str], figures: dict[str, list[float]]) -> None:
    means = [fmean(column) for column in zip(*figures.values(), strict=True)]
    print_table(["Set", *header], [[name, *own] for name, own in (figures | {"**Mean**": means}).items()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", type=Path)
    parser.add_argument("names", nargs="*", help="sets, families or collections; default all")
    parser.add_argument("--known", action="store_true", help="give ids, in place of answers")
    args = parser.parse_args()

    # A set with no duplicates has an F1 of 0 or 1, which says nothing.
    sets = [
        s for s in read_sets(args.sets, args.names) if s.linking or s.truth["entity"].is_duplicated().any()
    ]
    if args.known:
        halves = {s.name: with_known_half(s) for s in sets if not s.linking}
        _print(["No ids", "Half known", "Gain"], {name: [a, b, b - a] for name, (a, b) in halves.items()})
        return
    sets = [s for s in sets if sum(map(len, s.tables)) < MOST_ROWS]
    weakest = sorted(sets, key=lambda s: s.run().pairs.f1)[:WEAKEST] if len(sets) > WEAKEST else sets
    scores = {s.name: with_answers(s) for s in weakest}
    _print(
        ["No answers", *(f"{count} answers" for count in np.cumsum(BATCHES)), "Errors removed"],
        {name: [*own, (own[-1] - own[0]) / max(1 - own[0], 1e-9)] for name, own in scores.items()},
    )


if __name__ == "__main__":
    main()
