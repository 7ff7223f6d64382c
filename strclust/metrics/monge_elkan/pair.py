"""Monge-Elkan for one pair of Python strings, where the calls cost more than the arithmetic."""

from collections.abc import Callable
from itertools import product, starmap
from struct import pack
from typing import TYPE_CHECKING

import numpy as np

from strclust.metrics.monge_elkan.best_match import monge_elkan_means
from strclust.runtime.jit import kernel

if TYPE_CHECKING:
    from strclust.metrics.monge_elkan.metric import MongeElkan

FEW_TOKEN_PAIRS = 1000  # beyond this, scoring in bulk repays its set-up


@kernel(allocates=True)
def _reduce(packed: bytes, rows: int, columns: int, power: float, symmetric: bool) -> float:
    numbers, cells = np.frombuffer(packed, np.float64), rows * columns
    block = numbers[:cells].reshape(rows, columns)
    forward, backward = monge_elkan_means(
        block, numbers[cells : cells + rows], numbers[cells + rows :], power
    )
    return (forward + backward) / 2 if symmetric else forward


def matcher(metric: MongeElkan) -> Callable[[str, str], float]:
    """Return the function that gives the similarity of two processed texts."""
    tokenizer, power, symmetric = metric.tokenizer, float(metric.power), bool(metric.symmetric)
    base = metric.base.similarity if metric.base.processor else metric.base._similarity
    weighted = metric.weights is not None

    def similarity(left: str, right: str) -> float:
        lefts, rights = [*tokenizer(left)], [*tokenizer(right)]
        if not (lefts and rights):
            return float(lefts == rights)
        if len(lefts) * len(rights) > FEW_TOKEN_PAIRS:
            return 1.0 - float(metric.scorer([left, right]).block(np.array([0]), np.array([1]))[0, 0])
        numbers = [*starmap(base, product(lefts, rights))]
        numbers += map(metric.weight, lefts + rights) if weighted else [1.0] * (len(lefts) + len(rights))
        return _reduce(pack(f"{len(numbers)}d", *numbers), len(lefts), len(rights), power, symmetric)

    return similarity
