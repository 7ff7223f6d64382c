"""Zoning beside k-means, spopt and pygeoda: `python -m benchmarks.zoning_quality`."""

import json

import numpy as np
from sklearn.cluster import KMeans

from benchmarks.make_maps import u_shape
from benchmarks.speed import run_process, script
from benchmarks.tabu_common import imbalance, print_row
from strclust import tabu
from strclust.evaluation import intra

SEEDS = range(5)


def span(values, style):
    low, high = format(min(values), style), format(max(values), style)
    return low if low == high else f"{low} to {high}"


def balance():
    print_row("U-shaped map, 8 zones", "Imbalance", "Spread, times k-means'", header=True)
    for title, weighted in (("Equal counts", False), ("Equal population", True)):
        gaps, spreads = [], []
        for seed in SEEDS:
            points, population, adjacency = u_shape(seed)
            weights = population if weighted else None
            labels = tabu.zone(points, 8, weights, adjacency, seed=seed).choose()
            gaps.append(imbalance(labels, weights))
            spreads.append(
                intra(points, labels) / KMeans(8, n_init=10, random_state=seed).fit(points).inertia_
            )
        print_row(title, span(gaps, ".2%"), span(spreads, ".3f"))


def likeness():
    maps = json.loads(run_process(script("peers/regions.py")).stdout)
    print_row("Map", "Tabu, default choice", *next(iter(maps.values()))["runs"], header=True)
    for name, area in maps.items():
        attributes, adjacency = np.array(area["attributes"]), np.array(area["adjacency"])
        fronts = (
            tabu.zone(area["points"], area["k"], None, adjacency, attributes=attributes, seed=s)
            for s in SEEDS
        )
        runs = [[front.choose() for front in fronts], *area["runs"].values()]
        print_row(
            f"{name}, {area['k']} zones", *(span([intra(attributes, r) for r in run], ".2f") for run in runs)
        )


if __name__ == "__main__":
    balance()
    print()
    likeness()
