"""Multi-objective tabu search: the whole trade-off between several objectives, for clusters and zones."""

from strclust.tabu.clustering import cluster
from strclust.tabu.front import Front
from strclust.tabu.pareto import convergence, dominates, hypervolume, nondominated, uniformity
from strclust.tabu.zoning import zone

__all__ = [
    "Front",
    "cluster",
    "convergence",
    "dominates",
    "hypervolume",
    "nondominated",
    "uniformity",
    "zone",
]
