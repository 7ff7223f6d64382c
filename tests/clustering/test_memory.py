"""Whatever can outgrow its input is refused, with an estimate, on a machine with little free memory."""

import numpy as np
import pytest

from strclust import StrclustError, distance_matrix, hierarchy, neighbours, partition
from strclust.clustering.methods import HIERARCHIES
from strclust.evaluation import connectivity
from strclust.matrix import embed
from strclust.runtime import memory

NAMES = [f"name {number}" for number in range(100_000)]
POINTS = np.random.default_rng(0).random((100_000, 2))
WIDE = np.random.default_rng(0).random((20_000, 8))
CALLS = {
    "condensed": lambda: distance_matrix(NAMES),
    "two lists": lambda: distance_matrix(NAMES, NAMES),
    "k nearest": lambda: neighbours(NAMES, k=1000),
    "k nearest in reach": lambda: neighbours(NAMES[:9000], metric="levenshtein", k=5000, max_distance=1),
    "k nearest copies in reach": lambda: neighbours(["ann"] * 100_000, k=5000, max_distance=0.1),
    "embed": lambda: embed(NAMES, dimensions=500),
    "embed, landmarks": lambda: embed(NAMES, landmarks=20_000),
    "embed, copies": lambda: embed(NAMES[:600] * 1000, "levenshtein", dimensions=100),
    "place": lambda: embed(NAMES[:100], "levenshtein").place(NAMES * 10),
    "kmeans": lambda: partition(NAMES, "kmeans", 100),
    "kmedoids": lambda: partition(POINTS, "kmedoids", 5000),
    "mixture": lambda: partition(NAMES, "mixture", 5000),
    "mixture, shapes": lambda: partition(POINTS.reshape(100, -1), "mixture", 50, covariance="full"),
    "density": lambda: partition(POINTS, "density", radius=0.03),
    "density, choosing": lambda: partition(POINTS, "density"),
    "threshold": lambda: partition(POINTS, "threshold", radius=0.03),
    "grid": lambda: partition(WIDE, "grid", cell_size=0.3),
    "relations": lambda: partition(POINTS, "grid", cell_size=0.1).relation_matrix(),
    "relations of a tree": lambda: hierarchy(POINTS[:4000]).relation_matrix(),
    "connectivity": lambda: connectivity(POINTS, np.zeros(100_000, int), neighbours=1000),
    "tree of strings": lambda: hierarchy(NAMES),
    "Lance-Williams": lambda: hierarchy(POINTS, (0.5, 0.5, 0, 0)),
} | {method: lambda method=method: hierarchy(POINTS, method) for method in HIERARCHIES}


@pytest.mark.parametrize("name", CALLS)
def test_what_cannot_fit_is_refused(name, monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 10**8)
    with pytest.raises(StrclustError, match=r"needs about [\d,.]+ GB of memory, and 0.1 GB is free\. \w"):
        CALLS[name]()
