"""Monge-Elkan: match each token with the best in the other text, and take the mean."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from strclust.errors import StrclustError, check_type
from strclust.metrics.base import Metric, Scorer, is_number
from strclust.metrics.gotoh.metric import Gotoh
from strclust.metrics.lookup import as_metric
from strclust.metrics.tokens import Tokenizer
lazy from strclust.metrics.monge_elkan.batch import MeanRule, MongeElkanScorer
lazy from strclust.metrics.monge_elkan.pair import matcher

WEIGHTLESS = 1e-200  # stands for 0, so that a text of nothing but weightless tokens still has a mean


@dataclass(frozen=True)
class MongeElkan(Metric):
    """The mean, over one text's tokens, of the best `base` similarity to any token of the other.

    If `symmetric`, it is the mean of both directions. A `power` above 1 favours the good matches.
    `weights` maps a token to how much it counts (1 if it is left out), or is a function that does.

    >>> MongeElkan().similarity("john smith", "smith john")
    1.0
    >>> MongeElkan("levenshtein", symmetric=False).similarity("john smith", "john")
    0.5
    >>> MongeElkan(weights={"ltd": 0}).similarity("acme ltd", "acme")
    1.0
    """

    base: Metric = field(default_factory=Gotoh)
    symmetric: bool = True
    power: float = 1
    weights: Mapping[str, float] | Callable[[str], float] | None = field(default=None, repr=False, hash=False)
    tokenizer: Tokenizer = field(default=str.split, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_type("tokenizer", self.tokenizer, Callable, "a function of a string")
        check_type("weights", self.weights, Mapping | Callable | None, "a dict or a function")
        check_type("symmetric", self.symmetric, int | np.bool_, "True or False")
        object.__setattr__(self, "base", as_metric(self.base))
        if not (is_number(self.power) and self.power > 0):
            raise StrclustError(f"Monge-Elkan's power must be a number above 0, not {self.power!r}.")

    @property
    def one_way(self) -> bool:
        return not self.symmetric or self.base.one_way

    def weight(self, token: str) -> float:
        """Return how much a token counts."""
        if self.weights is None:
            return 1.0
        weight = self.weights(token) if callable(self.weights) else self.weights.get(token, 1.0)
        if not (is_number(weight) and weight >= 0):
            raise StrclustError(f"The weight of {token!r} must be a number, 0 or more, not {weight!r}.")
        return max(float(weight), WEIGHTLESS)

    def scorer(self, texts: Sequence[str]) -> Scorer:
        return MongeElkanScorer(self._rule, texts)

    @cached_property
    def _similarity(self) -> Callable[[str, str], float]:
        return matcher(self._rule)

    @property
    def _rule(self) -> MeanRule:
        weight = None if self.weights is None else self.weight
        return MeanRule(self.base, self.tokenizer, weight, float(self.power), bool(self.symmetric))
