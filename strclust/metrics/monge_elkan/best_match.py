"""Monge and Elkan's reduction: from the similarities of tokens to that of two texts. Kernels call it."""

from typing import Any

from numpy.typing import NDArray

from strclust.runtime.jit import subkernel


@subkernel
def _mean_of_best(block: NDArray[Any], weights: NDArray[Any], others: int, power: float) -> float:
    total = mass = 0.0
    for i in range(len(weights)):
        best = 0.0
        for j in range(others):
            best = max(best, block[i, j])
        total += weights[i] * (best if power == 1 else best**power)
        mass += weights[i]
    mean = total / mass if mass > 0 else 0.0
    return mean if power == 1 else mean ** (1 / power)


@subkernel
def monge_elkan_means(
    block: NDArray[Any], left_weights: NDArray[Any], right_weights: NDArray[Any], power: float
) -> tuple[float, float]:
    """Return the weighted mean of each token's best similarity: left to right, and right to left.

    `block[i, j]` is the similarity of left token i and right token j; the weights say how many tokens
    there are, and the block may be larger. A side without tokens, or without weight, scores 0.

    >>> import numpy as np
    >>> means = monge_elkan_means(np.array([[1.0], [0.0]]), np.array([3.0, 1.0]), np.ones(1), 1.0)
    >>> [float(mean) for mean in means]
    [0.75, 1.0]
    """
    return (
        _mean_of_best(block, left_weights, len(right_weights), power),
        _mean_of_best(block.T, right_weights, len(left_weights), power),
    )
