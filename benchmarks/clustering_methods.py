"""Print the table of clustering methods: python -m benchmarks.clustering_methods FOLDER.

FOLDER holds one folder a labelled set, and those of the single-column family are used. The two
lists of a linking set are clustered as one. Methods that take a k are given the true one.
"""

import csv
import json
import sys
import time
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from strclust import evaluate, fold, hierarchy, partition
from strclust.clustering.methods import HIERARCHIES, PARTITIONS
from strclust.metrics import MongeElkan

METRIC = MongeElkan(processor=fold)  # what the command line uses
WITHOUT_K = ("density", "grid", "threshold")
CHOOSING_K = ("kmedoids", "average", "ward")


def rows_of(path: Path) -> list[list[str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))[1:]


def load(folder: Path) -> tuple[list[str], np.ndarray]:
    """Return a set's strings and their true clusters."""
    truth = np.array(rows_of(folder / "truth.csv"), int)
    if (folder / "records.csv").exists():
        return [row[0] for row in rows_of(folder / "records.csv")], truth[:, 0]
    left, right = rows_of(folder / "left.csv"), rows_of(folder / "right.csv")
    size = len(left) + len(right)
    links = coo_array((np.ones(len(truth)), (truth[:, 0] - 1, truth[:, 1] - 1 + len(left))), (size, size))
    return [row[0] for row in left + right], connected_components(links, directed=False)[1]


def labels_by(method: str, strings: list[str], k: int | None) -> np.ndarray:
    if method in HIERARCHIES:
        return hierarchy(strings, method, metric=METRIC).cut(k)
    return partition(strings, method, k, metric=METRIC).labels


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main(root: Path) -> None:
    abouts = sorted(root.glob("*/about.json"))
    folders = [path.parent for path in abouts if json.loads(path.read_text())["family"] == "single-column"]
    sets = {folder.name: load(folder) for folder in folders}
    if not sets:
        sys.exit(f"{root} holds no set of the single-column family.")
    print_row(
        "Method", *(f"{name} ({len(strings):,})" for name, (strings, _) in sets.items()), "Mean Jaccard"
    )
    print_row(*["---"] * (len(sets) + 2))
    runs = [(method, method not in WITHOUT_K) for method in (*PARTITIONS, *HIERARCHIES)]
    for method, told in runs + [(method, False) for method in CHOOSING_K]:
        labels_by(method, ["ann lee", "anne lee", "otto", "otto b", "zoe"], 2 if told else None)  # warm up
        cells, jaccards = [], []
        for strings, truth in sets.values():
            start = time.process_time()
            labels = labels_by(method, strings, len(set(truth)) if told else None)
            seconds, scores = time.process_time() - start, evaluate(labels, truth)
            cells.append(f"{scores.rand:.4f} / {scores.jaccard:.2f} / {seconds:.2f}")
            jaccards.append(scores.jaccard)
        print_row(f"`{method}`{'' if told else ' †'}", *cells, f"{np.mean(jaccards):.2f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
