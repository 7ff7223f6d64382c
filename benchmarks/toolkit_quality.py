"""How well the toolkit clusters: `python -m benchmarks.toolkit_quality methods|tabu|zones [SETS]`.

SETS holds one folder a labelled set, and those of the single-column family are used. The two
lists of a linking set are clustered as one. Methods that take a k are given the true one.
"""

import argparse
import csv
import json
import sys
import time
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn import datasets
from sklearn.cluster import KMeans

from benchmarks.make_maps import u_shape
from strclust import evaluate, fold, hierarchy, partition, tabu
from strclust.clustering.methods import HIERARCHIES, PARTITIONS
from strclust.evaluation import intra
from strclust.metrics import MongeElkan
from strclust.runtime.kernels.tiers import Process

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


def print_row(*cells: object, header: bool = False) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    if header:
        print("|---" * len(cells) + "|")


def methods(root: Path) -> None:
    abouts = sorted(root.glob("*/about.json"))
    folders = [path.parent for path in abouts if json.loads(path.read_text())["family"] == "single-column"]
    sets = {folder.name: load(folder) for folder in folders}
    if not sets:
        sys.exit(f"{root} holds no set of the single-column family.")
    print_row(
        "Method",
        *(f"{name} ({len(strings):,})" for name, (strings, _) in sets.items()),
        "Mean Jaccard",
        header=True,
    )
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


def print_scores(title, data, truth):
    k = len(set(truth))
    front = tabu.cluster(data, k)
    on_front = [evaluate(labels, truth) for labels in front.labels]
    others = [partition(data, method=method, k=k).labels for method in ("kmeans", "kmedoids")]
    others.append(hierarchy(data, method="average").cut(k=k))
    scores = [on_front[front.default], max(on_front, key=lambda score: score.jaccard)]
    scores += [evaluate(labels, truth) for labels in others]
    print_row(title, f"{len(truth):,}", k, *(f"{score.rand:.3f} / {score.jaccard:.3f}" for score in scores))


def tabu_search(root: Path) -> None:
    names = "Tabu, default choice", "Tabu, best on the front", "k-means", "k-medoids", "Average link"
    print_row("Set", "Items", "k", *names, header=True)
    for name in ("iris", "wine", "breast_cancer"):
        points, classes = getattr(datasets, f"load_{name}")(return_X_y=True)
        if name != "iris":  # The units differ.
            points = (points - points.mean(axis=0)) / points.std(axis=0)
        print_scores(name.replace("_", " ").title(), points, classes)
    for folder in filter(Path.exists, (root / "stoxx50", root / "patstat_names")):
        strings, truth = load(folder)
        print_scores(folder.name, list(map(fold, strings)), truth)


def span(values, style):
    low, high = format(min(values), style), format(max(values), style)
    return low if low == high else f"{low} to {high}"


def zones(_root: Path):
    print_row("U-shaped map, 8 zones", "Imbalance", "Spread, times k-means'", header=True)
    for title, weighted in (("Equal counts", False), ("Equal population", True)):
        gaps, spreads = [], []
        for seed in range(5):
            points, population, adjacency = u_shape(seed)
            weights = population if weighted else None
            labels = tabu.zone(points, 8, weights, adjacency, seed=seed).choose()
            loads = np.bincount(labels, weights)
            gaps.append(np.abs(loads / loads.mean() - 1).max())
            spreads.append(
                intra(points, labels) / KMeans(8, n_init=10, random_state=seed).fit(points).inertia_
            )
        print_row(title, span(gaps, ".2%"), span(spreads, ".3f"))


if __name__ == "__main__":
    tables = {"methods": methods, "tabu": tabu_search, "zones": zones}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("sets", nargs="?", type=Path, default=Path())
    options, Process.compiles_all = parser.parse_args(), True
    tables[options.table](options.sets)
