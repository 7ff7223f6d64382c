"""What a user may tell the matcher. None of it is needed."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from strclust.errors import StrclustError, suggest

HOWS = ("one-to-one", "many-to-one", "one-to-many", "many-to-many")
WHOLE_LIST = 30_000  # records; up to so many go to one task whole, so a method may see them all at once


def check_top(top: object) -> None:
    if top is not None and (isinstance(top, bool) or not isinstance(top, int | np.integer) or top < 1):
        raise StrclustError(f"--top takes a whole number from 1, not {top!r}.")


@dataclass(frozen=True)
class Settings:
    columns: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    kinds: Mapping[str, str] = field(default_factory=dict)
    threshold: float = 0.5
    within: tuple[str, ...] = ()
    distinct: tuple[str, ...] = ()
    known: str | None = None  # the column of true ids
    households: bool = False
    how: str | None = None
    top: int | None = None  # so many candidates of each left row are wanted, however faint

    @property
    def ruled(self) -> tuple[str, ...]:
        """The columns that bind rows, rather than being compared."""
        return (*self.within, *self.distinct, *([] if self.known is None else [self.known]))

    def __post_init__(self) -> None:
        if not 0 < self.threshold <= 1:
            raise StrclustError(f"The threshold is a probability above 0 and up to 1, not {self.threshold}.")
        check_top(self.top)
        if self.how is not None and self.how not in HOWS:
            raise StrclustError(f'There is no way of linking "{self.how}". {suggest(self.how, HOWS)}')


@dataclass(frozen=True)
class Marks:
    """A person's answers on pairs of rows. They bind absolutely, and teach the model."""

    left: NDArray[np.integer]
    right: NDArray[np.integer]
    same: NDArray[np.bool_]


NO_MARKS = Marks(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, np.bool_))
