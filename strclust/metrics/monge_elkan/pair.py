"""Monge-Elkan for one pair of Python strings, where the calls cost more than the arithmetic."""

from collections.abc import Callable
from itertools import product, starmap
from struct import pack

import numpy as np

from strclust.metrics.monge_elkan.batch import MeanRule, MongeElkanScorer
from strclust.metrics.monge_elkan.best_match import monge_elkan_means
from strclust.runtime.jit import kernel

FEW_TOKEN_PAIRS = 1000  # beyond this, scoring in bulk repays its set-up


@kernel(allocates=True)
def _reduce(packed: bytes, rows: int, columns: int, power: float, symmetric: bool) -> float:
    numbers, cells = np.frombuffer(packed, np.float64), rows * columns
    block = np.reshape(numbers[:cells], (rows, columns))
    forward, backward = monge_elkan_means(
        block, numbers[cells : cells + rows], numbers[cells + rows :], power
    )
    return (forward + backward) / 2 if symmetric else forward


def matcher(rule: MeanRule) -> Callable[[str, str], float]:
    """Return the function that gives the similarity of two processed texts."""
    _, tokenizer, weight, power, symmetric = rule
    base = rule.base.similarity if rule.base.processor else rule.base._similarity

    def similarity(left: str, right: str) -> float:
        lefts, rights = [*tokenizer(left)], [*tokenizer(right)]
        if not (lefts and rights):
            return float(lefts == rights)
        if len(lefts) * len(rights) > FEW_TOKEN_PAIRS:
            return 1.0 - float(
                MongeElkanScorer(rule, [left, right]).block(np.array([0]), np.array([1]))[0, 0]
            )
        numbers = [*starmap(base, product(lefts, rights))]
        numbers += map(weight, lefts + rights) if weight else [1.0] * (len(lefts) + len(rights))
        return _reduce(pack(f"{len(numbers)}d", *numbers), len(lefts), len(rights), power, symmetric)

    return similarity
