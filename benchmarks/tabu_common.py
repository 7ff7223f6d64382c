"""What the benchmarks of the tabu search share."""

import numpy as np
from sklearn import datasets

from strclust import tabu
from strclust.tabu.search.problem import EVEN_ENOUGH


def classic(name: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the points and classes of one of scikit-learn's sets; z-scores where the units differ."""
    points, classes = getattr(datasets, f"load_{name}")(return_X_y=True)
    return points if name == "iris" else (points - points.mean(axis=0)) / points.std(axis=0), classes


def imbalance(labels: np.ndarray, weights: np.ndarray | None) -> float:
    loads = np.bincount(labels, weights)
    return float(np.abs(loads / loads.mean() - 1).max())


def volume_shares(fronts: list[np.ndarray], names: tuple[str, ...]) -> np.ndarray:
    """Return each front's hypervolume as a share of that of all together.

    The reference point is a tenth of each range beyond the joint nadir. Imbalance is on a log scale.
    """
    if names[1] == "imbalance":
        fronts = [np.c_[front[:, 0], np.log(front[:, 1] + EVEN_ENOUGH)] for front in fronts]
    joint = np.vstack(fronts)
    joint = joint[tabu.nondominated(joint)]
    reference = joint.max(axis=0) + np.ptp(joint, axis=0) / 10
    return np.array([tabu.hypervolume(front, reference) for front in fronts]) / tabu.hypervolume(
        joint, reference
    )


def print_row(*cells: object, header: bool = False) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    if header:
        print("|---" * len(cells) + "|")
