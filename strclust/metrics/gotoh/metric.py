"""Gotoh's alignment with affine gaps, as a metric."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from strclust.errors import StrclustError, check_type
from strclust.metrics.base import Metric, Scorer, is_number
lazy from strclust.metrics.gotoh.alignment import Scoring
lazy from strclust.metrics.gotoh.batch import GotohScorer
lazy from strclust.metrics.gotoh.pair import aligner

SIMILAR_LETTERS = ("dt", "gj", "lr", "mn", "bpv", "aeiou", ",.")  # Monge and Elkan's classes


@dataclass(frozen=True)
class Gotoh(Metric):
    """The best alignment of two strings, where a gap of length k costs `gap_open + (k - 1) * gap_extend`.

    A `local` alignment scores the best-matching parts, and a global one the whole of both. Two letters
    of one of the `classes` score `near`, which is by default halfway from `mismatch` to `match`.

    >>> Gotoh().score("smith", "smyth"), Gotoh().similarity("smith", "smyth")
    (7.0, 0.7)
    >>> Gotoh(local=True).similarity("smith", "blacksmiths")
    1.0
    >>> Gotoh(classes=["iy"], near=1.5).score("smith", "smyth")
    9.5
    """

    match: float = 2
    mismatch: float = -1
    gap_open: float = 2
    gap_extend: float = 1
    local: bool = False
    classes: Sequence[str] = ()
    near: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_type("local", self.local, int | np.bool_, "True or False")
        for name in ("match", "mismatch", "gap_open", "gap_extend", "near"):
            if not is_number(value := getattr(self, name)) and not (name == "near" and value is None):
                raise StrclustError(f"Gotoh's {name} must be a finite number, not {value!r}.")
        if self.match <= 0 or max(self.mismatch, self.near or 0) > self.match:
            raise StrclustError("Gotoh's match must be above 0, and no less than mismatch and near.")
        if min(self.gap_open, self.gap_extend) < 0:
            raise StrclustError("Gotoh's gap_open and gap_extend are costs: give them without a minus sign.")
        try:
            classes = tuple(
                self.classes.split() if isinstance(self.classes, str) else map("".join, self.classes)
            )
        except TypeError:
            raise StrclustError(f"Gotoh's classes are a list of strings, not {self.classes!r}.") from None
        object.__setattr__(self, "classes", classes)
        letters = [letter for group in self.classes for letter in set(group)]
        if twice := sorted({letter for letter in letters if letters.count(letter) > 1}):
            raise StrclustError(f'"{twice[0]}" is in two of Gotoh\'s classes. Keep it in one.')

    def score(self, left: str, right: str) -> float:
        """Return the raw score of the best alignment."""
        if self.processor or type(left) is not str or type(right) is not str:
            left, right = self.processed(left), self.processed(right)
        return self._score(left, right)

    def scorer(self, texts: Sequence[str]) -> Scorer:
        return GotohScorer(texts, self._scoring, self._kin)

    @cached_property
    def _score(self) -> Callable[[str, str], float]:
        return aligner(self._scoring, self._kin, normalised=False)

    @cached_property
    def _similarity(self) -> Callable[[str, str], float]:
        return aligner(self._scoring, self._kin, normalised=True)

    @property
    def _scoring(self) -> Scoring:
        near = (self.match + self.mismatch) / 2 if self.near is None else self.near
        gains = float(self.match), float(self.mismatch)
        gaps = float(self.gap_open), float(self.gap_extend)
        return Scoring(*gains, *gaps, float(near) if self.classes else gains[1], bool(self.local))

    @property
    def _kin(self) -> NDArray[np.int32]:
        kin = np.arange(max(map(ord, "".join(self.classes)), default=-1) + 1, dtype=np.int32)
        for letters in filter(None, self.classes):
            kin[list(map(ord, letters))] = ord(letters[0])
        return kin
