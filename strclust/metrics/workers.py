"""Run a slow Python function of two strings on all cores, which takes processes."""

import time
from collections.abc import Callable, Sequence
from itertools import chain

lazy import cloudpickle
lazy from joblib.externals.loky import get_reusable_executor

from strclust.runtime.forks import is_forked
from strclust.runtime.threads import thread_count

type Distance = Callable[[str, str], float]

PATIENCE = 2.0  # seconds of calls before workers start, which itself takes about one
WORTH_SENDING = 0.01  # seconds that a batch must take to repay its journey
LARGEST_FUNCTION = 1 << 20  # bytes; it travels with every batch
PROOF = 64  # pairs on which a worker must give this process's answers


def _call(distance: Distance, left: Sequence[str], right: Sequence[str]) -> list[float]:
    return list(map(distance, left, right, strict=False))


class Caller:
    """Calls the function here until it proves slow, and then in workers, if it works the same there."""

    def __init__(self, distance: Distance) -> None:
        self._distance, self._workers = distance, 1 if is_forked() else thread_count()
        self._seconds, self._calls, self._proven = 0.0, 0, False

    def __call__(self, left: Sequence[str], right: Sequence[str]) -> list[float]:
        slow = self._seconds > PATIENCE and len(left) * self._seconds > WORTH_SENDING * self._calls
        if slow and self._workers > 1:
            self._proven = self._proven or self._travels(left[:PROOF], right[:PROOF])
            if self._proven:
                return self._send(left, right)
            self._workers = 1
        start = time.perf_counter()
        distances = _call(self._distance, left, right)
        self._seconds += time.perf_counter() - start
        self._calls += len(left)
        return distances

    def _travels(self, left: Sequence[str], right: Sequence[str]) -> bool:
        expected = _call(self._distance, left, right)
        try:
            small = len(cloudpickle.dumps(self._distance)) <= LARGEST_FUNCTION
            return small and self._send(left, right) == expected
        except Exception:  # It holds something of this process, such as an open file.
            return False

    def _send(self, left: Sequence[str], right: Sequence[str]) -> list[float]:
        pool, step = get_reusable_executor(self._workers), len(left) // self._workers + 1
        parts = [slice(start, start + step) for start in range(0, len(left), step)]
        futures = [pool.submit(_call, self._distance, left[part], right[part]) for part in parts]
        return list(chain.from_iterable(future.result() for future in futures))
