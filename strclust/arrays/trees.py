"""Boosted decision trees as plain arrays, so that a trained model needs no pickle and no learning library."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from strclust.runtime.jit import kernel

Features = Mapping[str, NDArray[Any]]  # each feature's value for every item
ITEMS_AT_ONCE = 256  # that go down a tree side by side, so that no step waits for the one before


@kernel
def _add_leaves(values: Any, splits: Any, limits: Any, leaves: Any, nodes: Any, totals: Any) -> None:
    for start in range(0, len(totals), len(nodes)):
        count = min(len(nodes), len(totals) - start)
        for tree in range(len(splits)):
            for item in range(count):
                nodes[item] = 1
            while nodes[0] < splits.shape[1]:
                for item in range(count):
                    node = nodes[item]
                    above = values[np.uint64(start + item), splits[tree, node]] > limits[tree, node]
                    nodes[item] = 2 * node + above
            for item in range(count):
                totals[start + item] += leaves[tree, nodes[item] - splits.shape[1]]


class Trees(NamedTuple):
    """Full binary trees of one depth. Node 1 is the root, and the children of n are 2n and 2n + 1."""

    names: NDArray[np.str_]  # of the features
    splits: NDArray[np.uint8]  # by tree and node, the feature that is tested
    limits: NDArray[np.float32]  # a greater value goes to the second child
    leaves: NDArray[np.float32]

    def log_odds(self, features: Features) -> NDArray[np.float64]:
        """Return the sum of the leaves that each item reaches.

        >>> stump = Trees(np.array(["x"]), np.uint8([[0, 0]]), np.float32([[0, 5]]), np.float32([[-1, 2]]))
        >>> stump.log_odds({"x": np.array([5, 6])}).tolist()
        [-1.0, 2.0]
        """
        values = np.array([features[name] for name in self.names], np.float32).T.copy()
        totals = np.zeros(len(values))
        _add_leaves(values, self.splits, self.limits, self.leaves, np.empty(ITEMS_AT_ONCE, np.uint32), totals)
        return totals
