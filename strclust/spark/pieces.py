"""A table as the executors read it, before it is cut into even shards."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from strclust.engine.listing import Layout
from strclust.engine.shards import Frame

PIECES = "number long, size long, piece binary"


@dataclass(frozen=True, eq=False)
class RawTable:
    layout: Layout
    frame: Any  # a Spark frame of PIECES, which may be of any size
    sizes: dict[int, int]  # by number, in order
    unpack: Callable[[int, bytes], Frame] = lambda _, piece: pickle.loads(piece)

    def __len__(self) -> int:
        return sum(self.sizes.values())
