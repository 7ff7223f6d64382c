"""A user's own function of two strings, as a metric."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from strclust.errors import StrclustError, check_type
from strclust.metrics.base import Metric, PairByPair, Scorer

_SIMILARITY_SCALES = (1.0, 100.0)


@dataclass(frozen=True)
class Function(Metric):
    """Wraps a function that `returns` a "distance" or a "similarity".

    Left unsaid, that is read from what it gives a text against itself: 1 or 100 marks a similarity on
    that scale, and anything else a distance. A matrix keeps a distance above 1 as it is.

    >>> same_initial = Function(lambda a, b: a[0] == b[0])
    >>> same_initial.distance("ann", "amy"), same_initial.distance("ann", "bob")
    (0.0, 1.0)
    """

    function: Callable[[str, str], float]
    returns: Literal["distance", "similarity"] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_type("function", self.function, Callable, "a function of two strings")
        check_type("returns", self.returns, str | None, "a string")
        if self.returns not in (None, "distance", "similarity"):
            raise StrclustError(f'returns must be "distance" or "similarity", not {self.returns!r}.')

    def distance(self, left: str, right: str) -> float:
        return self._distance(self.processed(left), self.processed(right))

    def scorer(self, texts: Sequence[str]) -> Scorer:
        return PairByPair(self._distance, texts)

    def _similarity(self, left: str, right: str) -> float:
        distance = self._distance(left, right)
        if distance > 1:
            raise StrclustError(
                f"The metric gave a distance of {distance:g} for {left!r} and {right!r}, which has no "
                "similarity. Scale it to lie from 0 to 1."
            )
        return 1.0 - distance

    def _distance(self, left: str, right: str) -> float:
        scale = self._known_scale[0] if self._known_scale else self._find_scale(left or right)
        answer = self.function(left, right)
        try:
            distance = 1.0 - float(answer) / scale if scale else float(answer)
        except TypeError, ValueError:
            distance = math.nan
        if not -1e-6 < distance < math.inf or (scale and distance > 1):
            kind = "NaN" if answer != answer else repr(answer)
            raise StrclustError(
                f"The metric gave {kind} for {left!r} and {right!r}. It must return a distance that is "
                f"finite and not negative, or a similarity from 0 to {scale or 1:g}."
            )
        return max(distance, 0.0)

    @cached_property
    def _known_scale(self) -> list[float]:
        """The similarity of equal texts, or 0 for a distance; empty until it is known."""
        return [float(self.returns == "similarity")] if self.returns else []

    def _find_scale(self, text: str) -> float:
        own = self.function(text, text)
        try:
            scale = next((top for top in _SIMILARITY_SCALES if math.isclose(own, top, rel_tol=1e-6)), 0.0)
        except TypeError:
            scale = 0.0
        if text:  # Functions differ on whether "" is like itself.
            self._known_scale.append(scale)
        return scale
