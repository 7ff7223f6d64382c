"""Our front beside NSGA-II's, which has ten times our CPU time: `python -m benchmarks.tabu_nsga2 [SEED]`."""

import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.make_maps import u_shape
from benchmarks.speed import run_process, script
from benchmarks.tabu_common import classic, imbalance, print_row, volume_shares
from strclust import evaluation, tabu
from strclust.evaluation.checks import as_items

HANDICAP = 10
ENCODINGS = ("labels", "centres")


def compare(title, points, k, second, seed, weights=()):
    def search(**limits):
        if second == "imbalance":
            return tabu.zone(points, k, weights, seed=seed, jobs=1, **limits)
        return tabu.cluster(points, k, ("intra", second), seed=seed, jobs=1, **limits)

    def costs(labels):
        if second == "imbalance":
            return evaluation.intra(points, labels), imbalance(labels, weights)
        sign = -1 if second == "inter" else 1
        return evaluation.intra(points, labels), sign * getattr(evaluation, second)(points, labels)

    search(iterations=20)
    start = time.process_time()
    front = search()
    seconds, found = time.process_time() - start, [front.labels]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "problem.npz"
        np.savez(
            path, points=points, nearest=as_items(points).nearest(10), weights=weights, k=k, second=second
        )
        for encoding in ENCODINGS:
            run = run_process(script("peers/nsga2.py", path, encoding, HANDICAP * seconds, seed))
            found.append(np.array(json.loads(run.stdout)))
    shares = volume_shares([np.array([costs(labels) for labels in rows]) for rows in found], front.names)
    print_row(f"{title}, k = {k}", ", ".join(front.names), *(f"{share:.4f}" for share in shares))


def main(seed):
    print_row("Problem", "Objectives", "Tabu", *(f"NSGA-II, {name}" for name in ENCODINGS), header=True)
    compare("Iris", classic("iris")[0], 3, "inter", seed)
    compare("Iris", classic("iris")[0], 7, "inter", seed)
    compare("Wine", classic("wine")[0], 5, "connectivity", seed)
    points, population, _ = u_shape(seed)
    compare("U-shaped map, no adjacency", points, 8, "imbalance", seed, population)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 0)
