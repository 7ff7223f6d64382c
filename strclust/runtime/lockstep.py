"""Let a second thread share steps that last microseconds, which is less than it takes to wake one.

The leader issues each step as `PARTS` parts, and both threads claim them from a board. The helper spins
between steps, but the leader never needs it: it waits only for a part that the helper has begun. A helper
that misses many steps has no core to itself, and is dismissed.

Numba's `prange` would do this too, but its default layers are unsafe after a fork or from several threads.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from strclust.runtime.atomics import add, load, swap
from strclust.runtime.jit import subkernel
from strclust.runtime.threads import thread_count

Board = NDArray[np.int64]

PARTS = 8
NO_PART = -1
_ISSUED, _CLAIMED, _FINISHED, _CREDIT, _DISMISSED = range(0, 80, 16)  # a cache line to each
# The helper earns one credit for a step that it shares, and pays more for one that it misses.
MOST_CREDIT, COST_OF_MISSING = 4000, 4


def with_helper(lead: Callable[[Board], None], assist: Callable[[Board], None] | None) -> None:
    """Run `lead`, and beside it any `assist`, which must return once it is no longer `wanted`."""
    board = np.zeros(_DISMISSED + 1, np.int64)
    board[_CREDIT] = MOST_CREDIT
    with ThreadPoolExecutor(1) as pool:
        try:
            # Inside the `try`, so that no Ctrl-C can leave the helper spinning.
            helper = pool.submit(assist, board) if assist and thread_count() > 1 else None
            lead(board)
        finally:
            board[_DISMISSED] = True
    if helper:
        helper.result()


@subkernel
def wanted(board: Board) -> bool:
    return not load(board, _DISMISSED)


@subkernel
def issue(board: Board) -> None:
    """Begin a step, once all that its parts will read is written."""
    add(board, _ISSUED, PARTS)


@subkernel
def claim(board: Board) -> int:
    """Return a part of the step, which the caller must then `finish`, or else NO_PART."""
    while True:
        ticket = load(board, _CLAIMED)
        if ticket >= load(board, _ISSUED):
            return NO_PART
        if swap(board, _CLAIMED, ticket, ticket + 1):
            part: int = ticket % PARTS
            return part


@subkernel
def finish(board: Board) -> None:
    add(board, _FINISHED, 1)


@subkernel
def await_step(board: Board, own_parts: int) -> None:
    """Return when every part is finished. The leader has done so many itself."""
    while load(board, _FINISHED) < board[_ISSUED]:
        pass
    board[_CREDIT] = min(board[_CREDIT] + (1 if own_parts < PARTS else -COST_OF_MISSING), MOST_CREDIT)
    if board[_CREDIT] < 0:
        add(board, _DISMISSED, 1)
