"""Rand and Jaccard beside other methods: `python -m benchmarks.tabu_quality [SET_FOLDER...]`.

A folder holds records.csv, with one column of strings, and truth.csv. k is the true number of classes.
"""

import sys
from pathlib import Path

import polars as pl

import strclust
from benchmarks.tabu_common import classic, print_row
from strclust import tabu


def print_scores(title, data, truth):
    k = len(set(truth))
    front = tabu.cluster(data, k)
    on_front = [strclust.evaluate(labels, truth) for labels in front.labels]
    others = [strclust.partition(data, method=method, k=k).labels for method in ("kmeans", "kmedoids")]
    others.append(strclust.hierarchy(data, method="average").cut(k=k))
    scores = [on_front[front.default], max(on_front, key=lambda score: score.jaccard)]
    scores += [strclust.evaluate(labels, truth) for labels in others]
    print_row(title, f"{len(truth):,}", k, *(f"{score.rand:.3f} / {score.jaccard:.3f}" for score in scores))


def main(folders):
    methods = "Tabu, default choice", "Tabu, best on the front", "k-means", "k-medoids", "Average link"
    print_row("Set", "Items", "k", *methods, header=True)
    for name in ("iris", "wine", "breast_cancer"):
        print_scores(name.replace("_", " ").title(), *classic(name))
    for folder in map(Path, folders):
        strings = pl.read_csv(folder / "records.csv", infer_schema=False).to_series().fill_null("")
        truth = pl.read_csv(folder / "truth.csv").to_series().to_list()
        print_scores(folder.name, [strclust.fold(text) for text in strings], truth)


if __name__ == "__main__":
    main(sys.argv[1:])
