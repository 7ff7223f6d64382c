"""All that a job asks of the place where it runs."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, NamedTuple

from strclust.engine.listing import Listing, Output
from strclust.tables import Reading
from strclust.tables.atomic import AnyPath


class Input(NamedTuple):
    """Whatever the user gives as a table, and what messages call it if it is no file."""

    data: Any
    reading: Reading
    name: str = "the table"
    like_first: str | None = None  # for a file that we wrote for the first input: one of its headers


class Engine(ABC):
    @abstractmethod
    def check_outputs(self, outputs: Iterable[AnyPath | None], inputs: Iterable[AnyPath | None]) -> None:
        """Refuse, before any work, an output that cannot be written or would overwrite an input."""

    @abstractmethod
    def read(self, *inputs: Input) -> list[Listing]:
        """Read the tables of one job, each into the same number of shards."""

    @abstractmethod
    def write(self, output: Output, path: AnyPath | None) -> None:
        """Write a result whole or not at all; with no path or `-`, to standard output."""

    @abstractmethod
    def restore(self, output: Output) -> Any:
        """Return a result in the type of table that came in."""
