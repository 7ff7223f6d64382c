# /// script
# requires-python = ">=3.11"
# dependencies = ["pymoo==0.6.2", "scikit-learn"]
# ///
"""Run pymoo's NSGA-II on a partition problem for so many CPU seconds, and print its last population's labels.

    nsga2.py PROBLEM.npz labels|centres SECONDS SEED

A whole population is scored at once in NumPy, and a fifth of the first one comes from k-means, off the clock.
"""

import json
import sys
import time

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.mutation import Mutation
from pymoo.core.problem import Problem
from pymoo.operators.crossover.ux import UniformCrossover
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

POPULATION, FROM_KMEANS = 100, 20


class Partitions(Problem):
    """Intra-class sum against one more objective. Genes are labels, or centres with a head start each."""

    def __init__(self, given, encoding):
        self.points, self.nearest, self.weights = given["points"], given["nearest"], given["weights"]
        self.k, self.second, self.encoding = int(given["k"]), str(given["second"]), encoding
        self.slack = self.points.var(axis=0).sum() / self.k
        if encoding == "labels":
            low, high = np.zeros(len(self.points)), np.full(len(self.points), self.k - 1)
        else:
            low = np.tile(np.r_[self.points.min(axis=0), -self.slack], self.k)
            high = np.tile(np.r_[self.points.max(axis=0), self.slack], self.k)
        super().__init__(n_var=len(low), n_obj=2, n_ieq_constr=1, xl=low, xu=high)

    def labels(self, genes, encoding=None):
        if (encoding or self.encoding) == "labels":
            return genes.astype(int)
        genes = genes.reshape(len(genes), self.k, -1)
        centres, head_starts = genes[..., :-1], genes[..., -1]
        offsets = (centres**2).sum(axis=2) - head_starts
        return (offsets[:, None] - 2 * self.points @ centres.transpose(0, 2, 1)).argmin(axis=2)

    def first_population(self, random):
        centres = self.points[random.integers(len(self.points), size=(POPULATION, self.k))]
        for row in range(FROM_KMEANS):
            centres[row] = (
                KMeans(self.k, n_init=1, random_state=random.integers(1 << 30))
                .fit(self.points)
                .cluster_centers_
            )
        genes = np.pad(centres, ((0, 0), (0, 0), (0, 1))).reshape(POPULATION, -1)
        if self.encoding == "centres":
            return genes
        labels = self.labels(genes, "centres")  # Groups are numbered along one axis, so that parents agree.
        return np.take_along_axis(centres[..., 0].argsort().argsort(), labels, axis=1)

    def _evaluate(self, genes, out, *_, **__):
        labels = self.labels(genes)
        inside = (labels[:, None] == np.arange(self.k)[:, None]).astype(float)
        sizes = inside.sum(axis=2)
        centres = inside @ self.points / np.maximum(sizes, 1)[..., None]
        intra = (self.points**2).sum() - (sizes * (centres**2).sum(axis=2)).sum(axis=1)
        if self.second == "inter":
            second = -np.linalg.norm(centres[:, :, None] - centres[:, None], axis=3).sum(axis=(1, 2)) / 2
        elif self.second == "connectivity":
            second = (labels[:, self.nearest] != labels[..., None]).sum(axis=1) @ (1 / np.arange(1, 11))
        else:
            second = np.log(
                np.abs(inside @ self.weights * self.k / self.weights.sum() - 1).max(axis=1) + 0.005
            )
        out["F"], out["G"] = np.c_[intra, second], (sizes == 0).sum(axis=1)


class TakeANeighboursLabel(Mutation):
    def _do(self, problem, genes, random_state=None, **_):
        rows, genes = np.arange(len(genes)), genes.copy()
        for reach in (problem.nearest, np.broadcast_to(np.arange(genes.shape[1]), (genes.shape[1],) * 2)):
            for _ in range(8 if reach is problem.nearest else random_state.integers(2)):
                units = random_state.integers(genes.shape[1], size=len(genes))
                genes[rows, units] = genes[
                    rows, reach[units, random_state.integers(reach.shape[1], size=len(genes))]
                ]
        return genes


def main(path, encoding, seconds, seed):
    problem = Partitions(np.load(path), encoding)
    operators = (
        {"crossover": UniformCrossover(), "mutation": TakeANeighboursLabel()} if encoding == "labels" else {}
    )
    first = problem.first_population(np.random.default_rng(int(seed)))
    algorithm = NSGA2(POPULATION, sampling=first, **operators).setup(
        problem, seed=int(seed), termination=("n_gen", 10**9)
    )
    start = time.process_time()
    while time.process_time() - start < float(seconds) and algorithm.has_next():
        algorithm.next()
    print(json.dumps(problem.labels(algorithm.opt.get("X")).tolist()))


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*sys.argv[1:])
