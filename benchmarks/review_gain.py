"""Print pairwise F1 before and after answering the review file from the truth, on the weakest sets.

    python -m benchmarks.review_gain SETS_FOLDER [NAME...]

Each set is a folder with records.csv (or left.csv and right.csv) and truth.csv.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

import polars as pl

import strclust

ANSWERS = (20, 100)
WEAKEST = 5


def scorer(folder: Path) -> tuple[Callable[..., float], Callable[[int, int], bool]]:
    """Return a function that runs a set and gives its F1, and one that answers for two rows."""
    truth = pl.read_csv(folder / "truth.csv", infer_schema_length=None)
    if (folder / "records.csv").exists():
        entities = truth["entity"].to_list()

        def dedupe(**options: Path) -> float:
            return strclust.evaluate(strclust.dedupe(folder / "records.csv", **options).labels, entities).f1

        return dedupe, lambda a, b: entities[a - 1] == entities[b - 1]
    true = set(truth["left_row", "right_row"].rows())

    def link(**options: Path) -> float:
        pairs = strclust.link(folder / "left.csv", folder / "right.csv", **options).pairs + 1
        return 2 * len(true.intersection(map(tuple, pairs.tolist()))) / (len(true) + len(pairs))

    return link, lambda a, b: (a, b) in true


def gains(folder: Path) -> list[float]:
    """Return F1 with no answers, then with each count of them, given from the top of the file down."""
    run, same = scorer(folder)
    with tempfile.TemporaryDirectory() as scratch:
        review = Path(scratch, "review.csv")
        scores = [run(review=review)]
        for count in ANSWERS:
            lines = pl.read_csv(review, infer_schema=False)
            pairs = lines["left_row", "right_row"].head(count).cast(pl.Int64).rows()
            marks = ["yes" if same(*pair) else "no" for pair in pairs]
            lines.with_columns(same=pl.Series(marks + [None] * (len(lines) - len(marks)))).write_csv(review)
            scores.append(run(review=review))
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", type=Path)
    parser.add_argument("names", nargs="*", help=f"default: the {WEAKEST} with the lowest F1")
    args = parser.parse_args()

    folders = [args.sets / name for name in args.names]
    if not folders:
        scores = {truth.parent: scorer(truth.parent)[0]() for truth in args.sets.glob("*/truth.csv")}
        # A set with no duplicates has an F1 of 0 or 1, which says nothing.
        folders = sorted(filter(scores.get, scores), key=scores.get)[:WEAKEST]
    print("| Set | No answers | " + " | ".join(f"{count} answers" for count in ANSWERS) + " |")
    print("|---|" + "--:|" * (1 + len(ANSWERS)))
    for folder in folders:
        print(f"| {folder.name} | " + " | ".join(f"{f1:.3f}" for f1 in gains(folder)) + " |", flush=True)


if __name__ == "__main__":
    main()
